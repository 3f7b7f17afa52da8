"""Erasure. Files are cleaned before keys are destroyed, so an interrupted erasure can be run again."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from more_itertools import chunked
from sqlalchemy import delete, insert, select, update

from plainwhy.audit.crypto import DESTROYED_KEY
from plainwhy.audit.data_locations import COPY_WRITTEN, SubjectCopy, read_locations, unregister_locations
from plainwhy.audit.decisions import (
    ANY_INPUTS,
    BATCH_SIZE,
    RECORDED,
    compute_tombstone,
    find_tombstones,
    get_model_marker,
    match_tombstones,
    read_decision_payloads,
    serialize_cells,
    serialize_inputs,
)
from plainwhy.audit.erasure_targets import ErasureTargets
from plainwhy.audit.file_erasure import ErasureReport, FileEraser, ProjectLocator
from plainwhy.audit.idempotency import erase_keys
from plainwhy.audit.requests import find_pending_requests
from plainwhy.audit.retention import find_expired_subjects, read_holds
from plainwhy.audit.snapshots import BACKGROUND_ROW_SAVED, compute_row_lookup
from plainwhy.audit.tables import events, payloads, subjects, tombstones
from plainwhy.audit.trail import ROW_PREFIX, ROW_SUBJECT, AuditTrail, ReadTransaction, WriteTransaction
from plainwhy.audit.types import ConflictError, DataLocation, NotFoundError
from plainwhy.errors import ConfigError
from plainwhy.evidence.erasure_list import list_row_forms, serialize_row
from plainwhy.evidence.row_identity import has_row_number_id

_ALWAYS_OUT_OF_REACH = (
    "backups and snapshots of the store and of these files, git history, DVC remotes, and inputs that DVC tracks",
    "the artifacts of pipeline runs on a cluster",
    "their background row in a release archive or a running server, until you release and start it again",
    "copies that you made, outputs that were never recorded (name them with --also), and letters or bundles sent out",
    "a model that was trained on their row, kept ones included: some kinds, such as nearest neighbours, hold rows",
)


class _Plan(NamedTuple):
    """What the store knows about the people to erase."""

    pseudonyms: list[str] = []
    targets: ErasureTargets = ErasureTargets()
    copies: list[SubjectCopy] = []
    locations: list[DataLocation] = []


def erase_subject(
    trail: AuditTrail | None,
    subject: str,
    *,
    actor: str,
    locate_project_files: ProjectLocator,
    extra_locations: Sequence[DataLocation] = (),
) -> ErasureReport:
    """Erase `subject` from the store and from the files that it knows. Without a `trail`, only `extra_locations`."""
    if not subject.strip():
        raise ConfigError("The subject is blank. Give their id.")
    return _erase(trail, subject, actor, locate_project_files, extra_locations)


def readmit_subject(trail: AuditTrail, subject: str, *, actor: str) -> bool:
    """Let the store record an erased subject's new rows with any model. Return False if it does not bar them."""
    with trail.begin_write(actor) as transaction:
        lookup = transaction.compute_lookup(subject)
        if transaction.read_subjects([lookup]) or not match_tombstones(transaction, [[(subject, ANY_INPUTS)]])[0]:
            return False
        transaction.append("subject.readmitted", subject=transaction.ensure_subjects([lookup])[lookup])
    return True


def erase_expired(trail: AuditTrail, *, actor: str, locate_project_files: ProjectLocator) -> ErasureReport:
    with trail.begin_read() as transaction:
        has_expired = bool(find_expired_subjects(transaction))
    return _erase(trail, None, actor, locate_project_files, ()) if has_expired else ErasureReport()


def _erase(
    trail: AuditTrail | None,
    name: str | None,
    actor: str,
    locate_project_files: ProjectLocator,
    extra_locations: Sequence[DataLocation],
) -> ErasureReport:
    """Erase the subject `name`, or the expired subjects if `name` is None."""
    report, is_found = ErasureReport(), False
    plan = _Plan(targets=ErasureTargets(names={name or ""}))
    if trail:
        with trail.begin_read() as reader:
            plan = _build_plan(reader, name)
    targets = ErasureTargets()
    while True:
        targets.update(plan.targets)
        eraser = FileEraser(targets, report, locate_project_files)
        is_found |= eraser.erase([*plan.locations, *extra_locations], plan.copies, is_in_store=bool(plan.pseudonyms))
        # After a failure the keys stay: only the records say which rows a second attempt must look for.
        if not trail or report.failed or not is_found:
            break
        with trail.begin_write(actor) as transaction:
            # Another process may have recorded a row or written a file since the plan was made.
            previous_plan, plan = plan, _build_plan(transaction, name)
            if plan == previous_plan:
                _destroy_keys(transaction, plan.pseudonyms, targets, report, cause="request" if name else "retention")
                unregister_locations(transaction, eraser.emptied_files)
                break
    # Purge even if nothing was found: an earlier erasure may have been interrupted at this step.
    if trail and not trail.database.purge():
        report.failed.append(
            f"{trail.database.name}: old bytes of the key remain while a long transaction is open, or while anyone "
            "but the tables' owner erases"
        )
    if name and not (is_found or report.failed):
        raise NotFoundError(
            "Neither the store nor the files that it knows hold this subject. Unless they were erased before, check "
            f"the id: case and leading zeros count, and row 5 of a table without ids is {ROW_PREFIX}5."
        )
    report.out_of_reach = [*dict.fromkeys(report.out_of_reach), *_ALWAYS_OUT_OF_REACH]
    if trail and not trail.database.file:
        report.out_of_reach.append("PostgreSQL's write-ahead log and its archives, until they are recycled")
    return report


def _build_plan(transaction: ReadTransaction, name: str | None) -> _Plan:
    if name is None:
        pseudonyms = sorted(find_expired_subjects(transaction))
    else:
        name = transaction.resolve_name(name)
        pseudonyms = [keys.pseudonym] if (keys := transaction.find_subject(name)) else []
    _raise_if_held(transaction, pseudonyms)
    locations = sorted(read_locations(transaction).values(), key=str)
    return _Plan(pseudonyms, *_collect_targets(transaction, pseudonyms, name), locations)


def _raise_if_held(transaction: ReadTransaction, pseudonyms: list[str]) -> None:
    if read_holds(transaction).keys() & set(pseudonyms):
        raise ConflictError("This subject is under a legal hold. Once it has ended, run: plainwhy audit holds lift")


def _collect_targets(
    transaction: ReadTransaction, pseudonyms: list[str], name: str | None
) -> tuple[ErasureTargets, list[SubjectCopy]]:
    """Collect the identifiers of `pseudonyms`, and the letters and bundles written about them.

    `name` is None for retention expiry. Ids are then not targets, so that newer rows with the same id are kept.
    """
    targets, row_number_ids = ErasureTargets(), set()
    copies: list[SubjectCopy] = []
    for batch in chunked(pseudonyms, BATCH_SIZE):
        subject_filter = events.c.subject.in_(batch)
        for payload in read_decision_payloads(transaction, subject_filter).values():
            explanation = payload.explanation
            forms = {serialize_inputs(explanation), serialize_cells(explanation)}
            targets.rows |= set(product((explanation.id, payload.subject), forms))
            if name or has_row_number_id(explanation):
                targets.rows |= {("", form) for form in forms}
            if has_row_number_id(explanation):
                row_number_ids.add(payload.subject)
            elif name:
                targets.ids.add(explanation.id)
        # Expiry removes a background row only from the store; the project may keep using it.
        for row_payload in (
            transaction.read_payloads(subject_filter, events.c.kind == BACKGROUND_ROW_SAVED).values() if name else ()
        ):
            targets.rows |= {(owner, serialize_row(json.loads(row_payload)["values"])) for owner in (name or "", "")}
        copies += map(
            SubjectCopy.model_validate_json,
            transaction.read_payloads(subject_filter, events.c.kind == COPY_WRITTEN).values(),
        )
    # A subject of store format 1 may have both a row number and a real id.
    if name and not ROW_SUBJECT.fullmatch(name) and (targets.ids or name not in row_number_ids):
        targets.names.add(name)
    return targets, copies


def _destroy_keys(
    transaction: WriteTransaction, pseudonyms: list[str], targets: ErasureTargets, report: ErasureReport, *, cause: str
) -> None:
    connection = transaction.connection
    tombstone_count = 0
    rows = {(name, form) for name, inputs in targets.rows for form in list_row_forms(inputs)}
    # A row's values may differ in a later training table, so the id alone must keep it out of new snapshots.
    erased_pairs = rows | {(name, ANY_INPUTS) for name in targets.names}
    for batch in chunked(pseudonyms if cause == "request" else (), BATCH_SIZE):
        for payload in read_decision_payloads(transaction, events.c.subject.in_(batch)).values():
            erased_pairs |= {(payload.subject, ANY_INPUTS), (payload.subject, get_model_marker(payload.explanation))}
    marks = {compute_tombstone(transaction, *pair) for pair in erased_pairs}
    for batch in chunked(pseudonyms, BATCH_SIZE):
        marks |= erase_keys(transaction, batch)
    for candidates in chunked(marks, BATCH_SIZE):
        if new_tombstones := set(candidates) - find_tombstones(transaction, candidates):
            connection.execute(insert(tombstones), [{"mark": tombstone} for tombstone in new_tombstones])
            tombstone_count += len(new_tombstones)
    background_pseudonyms = [
        subject.pseudonym
        for lookups in chunked(
            {compute_row_lookup(transaction, inputs) for name, inputs in rows if not name}, BATCH_SIZE
        )
        for subject in transaction.read_subjects(lookups).values()
    ]
    for batch in chunked(sorted({*pseudonyms, *background_pseudonyms}), BATCH_SIZE):
        subject_filter = events.c.subject.in_(batch)
        for opened_event in find_pending_requests(transaction, subject_filter):
            transaction.append("request.erased", subject=opened_event.subject, ref=opened_event.ref)
            report.ended_requests.append(opened_event.ref)
        kind_counts = Counter(connection.scalars(select(events.c.kind).where(subject_filter)))
        report.decisions += kind_counts[RECORDED]
        report.background_rows += kind_counts[BACKGROUND_ROW_SAVED]
        connection.execute(delete(payloads).where(payloads.c.seq.in_(select(events.c.seq).where(subject_filter))))
        for pseudonym in batch:
            # Overwrite in place with the same length. Deleting the row could make SQLite leave copies of adjacent keys.
            pseudonym_filter = subjects.c.pseudonym == pseudonym
            connection.execute(
                update(subjects).where(pseudonym_filter).values(key=DESTROYED_KEY, lookup=os.urandom(32))
            )
            transaction.append("subject.erased", subject=pseudonym, cause=cause)
    report.subjects = len(pseudonyms)
    # Stored keys: "barred" counts the new tombstones, and "reached" the entries of `report.reached`.
    transaction.append(
        "erasure.done", cause=cause, barred=tombstone_count, reached=len(report.reached), failed=len(report.failed)
    )
