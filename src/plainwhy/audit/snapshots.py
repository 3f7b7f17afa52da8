"""Model snapshots for replay: the model, schema, settings and sampled background at the time of a decision."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import zstandard
from sqlalchemy import insert, select

from plainwhy.audit.crypto import compute_sha256
from plainwhy.audit.decisions import (
    ANY_INPUTS,
    SNAPSHOT_PROVENANCE_KEYS,
    SNAPSHOT_SAVED,
    get_snapshot_id,
    match_tombstones,
    read_decision_payloads,
)
from plainwhy.audit.tables import blobs, events
from plainwhy.audit.trail import ROW_PREFIX, ROW_SUBJECT, ReadTransaction, WriteTransaction
from plainwhy.audit.types import BrokenTrailError
from plainwhy.canonical import dump_canonical
from plainwhy.data.schema import SCHEMA_LAYOUT, FeatureValue, Schema
from plainwhy.errors import ModelError
from plainwhy.evidence.erasure_list import list_row_forms, normalize_row, serialize_row
from plainwhy.evidence.row_identity import has_row_number_id

if TYPE_CHECKING:
    from plainwhy.evidence.attributions.settings import AttributionSettings
    from plainwhy.evidence.model_context import ModelContext

BACKGROUND_ROW_SAVED = "background.kept"
MAX_MODEL_BYTES = 900 * 2**20  # both databases limit a value to 1 GB


@dataclass(frozen=True)
class ModelSnapshot:
    provenance: dict[str, str]
    model: bytes
    schema: bytes
    settings: dict[str, Any]
    background: list[tuple[str, dict[str, FeatureValue | None]]]  # (subject or "", row values)

    @classmethod
    def from_model_context(cls, model_context: "ModelContext", attributions: "AttributionSettings") -> "ModelSnapshot":
        from plainwhy.data.types import to_python_rows
        from plainwhy.evidence.attributions.explainer import sample_background
        from plainwhy.evidence.builder import build_provenance

        content = model_context.opened_model.content
        if content is None or len(content) > MAX_MODEL_BYTES:
            raise ModelError(f"Only a model file of at most {MAX_MODEL_BYTES >> 20} MB can be kept.")
        frame, schema = model_context.background.frame, model_context.schema
        sampled_rows = to_python_rows(sample_background(frame, attributions), schema)
        # Sampling is by content, so identical rows are interchangeable.
        subjects_by_row: dict[str, list[str]] = {}
        for row, subject_id in zip(to_python_rows(frame, schema), model_context.background_subjects, strict=True):
            subjects_by_row.setdefault(serialize_row(row), []).append(subject_id)
        return cls(
            provenance=build_provenance(model_context, attributions),
            model=content,
            schema=dump_canonical(schema, SCHEMA_LAYOUT),
            settings={"attributions": attributions.model_dump(), "classes": list(model_context.predictor.classes)},
            background=[(subjects_by_row[serialize_row(row)].pop(), row) for row in sampled_rows],
        )


def compute_row_lookup(transaction: ReadTransaction, inputs: str) -> bytes:
    """Return the lookup of a background row without an id, which is a subject identified by its values."""
    return transaction.compute_lookup(f"\0{inputs}")


def save_snapshot(transaction: WriteTransaction, snapshot: ModelSnapshot) -> bool:
    """Save `snapshot`; return False if it exists. Each row is encrypted with its subject's key, for erasure."""
    snapshot_id = get_snapshot_id(snapshot.provenance)
    if transaction.find_latest_event(SNAPSHOT_SAVED, snapshot_id):
        return False
    for content in (snapshot.model, snapshot.schema):
        if not transaction.connection.scalar(select(blobs.c.sha256).where(blobs.c.sha256 == compute_sha256(content))):
            transaction.connection.execute(
                insert(blobs).values(sha256=compute_sha256(content), content=zstandard.compress(content))
            )
    schema = Schema.model_validate_json(snapshot.schema)

    def list_forms(subject_id: str, row: dict[str, FeatureValue | None]) -> set[str]:
        forms = list_row_forms(serialize_row(row)) | list_row_forms(serialize_row(schema.encode_row(row)))
        return forms | {ANY_INPUTS} if subject_id else forms

    is_erased = match_tombstones(
        transaction, ([(name, form) for form in list_forms(name, row)] for name, row in snapshot.background)
    )
    taken_ids = _find_row_number_subjects(transaction, {subject_id for subject_id, _ in snapshot.background})
    rows = [
        (
            transaction.compute_lookup(subject_id)
            if subject_id
            else compute_row_lookup(transaction, normalize_row(serialize_row(row))),
            {"place": index, "values": row},  # "place" is the stored key of the index in the sample
        )
        for index, (subject_id, row) in enumerate(snapshot.background)
        if not is_erased[index] and subject_id not in taken_ids
    ]
    subjects = transaction.ensure_subjects(lookup for lookup, _ in rows)
    for lookup, payload in sorted(rows, key=lambda row: subjects[row[0]].pseudonym):
        transaction.append(
            BACKGROUND_ROW_SAVED, subject=subjects[lookup], ref=snapshot_id, payload=json.dumps(payload).encode()
        )
    hashes: dict[str, Any] = {part: snapshot.provenance[part] for part in SNAPSHOT_PROVENANCE_KEYS}
    transaction.append(
        SNAPSHOT_SAVED, ref=snapshot_id, **hashes, settings=snapshot.settings, background_rows=len(snapshot.background)
    )
    return True


def _find_row_number_subjects(transaction: ReadTransaction, names: set[str]) -> set[str]:
    """Return the `names` that stand for row numbers. A row kept under one would share a stranger's key."""
    reserved_names = set(filter(ROW_SUBJECT.fullmatch, names))
    if not transaction.find_latest_event("store.migrated", transaction.store_id):
        return reserved_names
    # Store format 1 recorded row numbers without ROW_PREFIX.
    lookups = [transaction.compute_lookup(name) for name in names if ROW_SUBJECT.fullmatch(ROW_PREFIX + name)]
    pseudonyms = [keys.pseudonym for keys in transaction.read_subjects(lookups).values()]
    payloads = read_decision_payloads(transaction, events.c.subject.in_(pseudonyms)).values()
    return reserved_names | {payload.subject for payload in payloads if has_row_number_id(payload.explanation)}


def read_blob(transaction: ReadTransaction, sha256: str) -> bytes:
    compressed = transaction.connection.scalar(select(blobs.c.content).where(blobs.c.sha256 == sha256))
    try:
        content = zstandard.decompress(compressed)
    except (zstandard.ZstdError, TypeError, MemoryError):
        content = b""
    if compute_sha256(content) != sha256:
        raise BrokenTrailError(f"The kept model or schema {sha256[:12]} is missing or was changed.")
    return content
