"""Record released explanations in an audit store, from the command line or as the last stage."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from plainwhy.actor import get_actor
from plainwhy.audit.data_locations import register_locations
from plainwhy.audit.types import DataLocation
from plainwhy.errors import ConfigError, FileAccessError, FormatError, PlainwhyError
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.row_identity import has_row_number_id
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.files import read_json, read_jsonl, write_json
from plainwhy.gates import GateVerdict, decide_release
from plainwhy.models.sources import SOURCE_KEY, UNREPLAYABLE_CAUSES, open_model
from plainwhy.stages.artifacts import LLM_CACHE, ORIGIN_FILE, RELEASED
from plainwhy.stages.dvc_state import is_experiment
from plainwhy.stages.params import RecordSettings
from plainwhy.stages.project_release import require_released
from plainwhy.stages.run_manifest import RunManifest, RunSource, list_output_locations
from plainwhy.stories.explanation import Explanation

if TYPE_CHECKING:
    from plainwhy.audit.decision_history import RecordOptions
    from plainwhy.audit.ingest import IngestBatch
    from plainwhy.audit.prepared import PreparedDecision
    from plainwhy.audit.snapshots import ModelSnapshot
    from plainwhy.audit.store import Store
    from plainwhy.audit.types import RecordReceipt


logger = logging.getLogger(__name__)
_FLAGS_BY_HASH_KEY = {"model_sha256": "model", "background_sha256": "background", "schema_sha256": "schema"}


def record_released(
    *,
    stories: Path,
    verdict: Path,
    model: Path,
    background: Path,
    schema: Path,
    erased: Path,
    receipt: Path,
    record: RecordSettings,
    columns: ColumnSettings,
    decision: DecisionRule,
    trust_pickle: bool,
    dictionary: Path | None = None,
) -> None:
    from plainwhy.audit.decision_history import RecordOptions
    from plainwhy.audit.types import RecordReceipt

    if is_experiment():
        logger.info("This run is a DVC experiment, so its results are not recorded as decisions.")
        write_json(receipt, RecordReceipt())
        return
    release = decide_release(stories, read_json(verdict, GateVerdict))
    release.raise_if_withheld()
    if stories == Path(RELEASED.path):  # under DVC, which may have restored a failed study since
        require_released(stories)
    source = RunSource(
        model=model,
        background=background,
        schema_file=schema,
        dictionary=dictionary,
        columns=columns,
        decision=decision,
    )
    project = Path.cwd() if Path("params.yaml").is_file() and not Path(ORIGIN_FILE).exists() else None
    manifest = RunManifest(source=source, project=project, trust_pickle=trust_pickle)
    options = RecordOptions(decided_on=record.decided_on, second_result="skip" if record.only_new else "refuse")
    locations = [DataLocation(kind="project", path=project)] if project else _list_cluster_locations()
    result = _record_stories(
        stories, record.store, manifest, options, verdict=release.verdict, erased=erased, locations=locations
    )
    write_json(receipt, result)


def _list_cluster_locations() -> list[DataLocation]:
    """Return what outlives a cluster's task: the LLM cache on its volume, and the project that was packed."""
    locations = [DataLocation(kind="cache", path=LLM_CACHE)] if LLM_CACHE.is_dir() else []
    if Path(ORIGIN_FILE).is_file():
        project = Path(os.fsdecode(Path(ORIGIN_FILE).read_bytes()))
        locations += [DataLocation(kind="project", path=project), DataLocation(kind="cluster", path=project)]
    return locations


def record_file(file: Path, location: str, manifest: RunManifest, options: "RecordOptions") -> "RecordReceipt":
    """Record a file of explanations in the store at `location`, unless a project withholds them."""
    if is_experiment():
        raise ConfigError("This run is a DVC experiment, whose results are not decisions. Record after dvc repro.")
    if not file.is_file():
        raise FileAccessError(f"{file} is not a file. Name the JSON Lines file that contains the explanations.")
    verdict = require_released(file, manifest.project)
    project_locations = [DataLocation(kind="project", path=manifest.project)] if manifest.project else []
    locations = list_output_locations(file) + (project_locations or manifest.source.list_locations())
    return _record_stories(
        file, location, manifest, options, verdict=verdict, erased=manifest.erased, locations=locations
    )


def _record_stories(
    file: Path,
    location: str,
    manifest: RunManifest,
    options: "RecordOptions",
    *,
    verdict: GateVerdict | None,
    erased: Path | None,
    locations: list[DataLocation],
) -> "RecordReceipt":
    from plainwhy.audit.decisions import get_snapshot_id
    from plainwhy.audit.environment import capture_origin
    from plainwhy.audit.ingest import find_row_prefix, iter_decision_batches, iter_ingest_batches
    from plainwhy.audit.recorder import check_batches, has_decisions, record_batches
    from plainwhy.audit.store import Store

    first_explanation = next(read_jsonl(file, Explanation), None)
    if first_explanation is None:
        raise FormatError(f"{file} contains no explanation. Run plainwhy explain or dvc repro first.")
    origin, erasure_list = capture_origin(manifest.project or file.parent, verdict), ErasureList.load(erased)
    examples: dict[str, Explanation] = {}

    def track_examples(batches: Iterable["IngestBatch"]) -> Iterator[list["PreparedDecision"]]:
        for batch in batches:
            examples.update((get_snapshot_id(item.provenance), item) for item in batch.snapshot_examples)
            yield batch.decisions

    with Store(location, create=True, actor=get_actor()) as store:
        # Register first: even a file that is refused holds people whom an erasure must reach.
        with store.trail.begin_write(get_actor()) as transaction:
            register_locations(transaction, locations)
        prefix = find_row_prefix(store.trail, file)
        if options.second_result == "refuse" and has_decisions(store.trail):
            check_batches(store.trail, iter_decision_batches(file, prefix), options)
        with closing(iter_ingest_batches(file, prefix)) as batches:
            receipt = record_batches(
                store.trail,
                track_examples(batches),
                actor=get_actor(),
                options=options,
                origin=origin,
                save_snapshot=lambda id: _save_snapshot(store, examples[id], manifest, erasure_list),
            )
    _log_receipt(receipt, row_prefix=prefix if has_row_number_id(first_explanation) else None)
    return receipt


def _log_receipt(receipt: "RecordReceipt", *, row_prefix: str | None) -> None:
    erased_note = f", and {receipt.erased} of erased people were left out" if receipt.erased else ""
    logger.info(f"{receipt.recorded} decisions were recorded. {receipt.known} were there already{erased_note}.")
    if receipt.erased:
        logger.warning(
            "The file still holds those people. Remove them from your tables, and erase them again. If one has "
            "applied again, run plainwhy audit readmit, and record again."
        )
    if receipt.superseded:
        logger.info(f"{receipt.superseded} of the new ones supersede an earlier decision.")
    if receipt.skipped:
        logger.warning(f"{receipt.skipped} rows have another result on record, which stands.")
    if row_prefix is not None:
        logger.warning(
            f"Their ids are only row numbers, so the subjects are called {row_prefix}1, {row_prefix}2 and so on. "
            "Explain with --id to find people by their own id."
        )
    if receipt.unreplayable:
        logger.warning(f"{receipt.unreplayable} cannot be replayed. They can still be answered, verified and erased.")


def _save_snapshot(store: "Store", explanation: Explanation, manifest: RunManifest, erased: ErasureList) -> None:
    try:
        snapshot = _build_snapshot(explanation, manifest, erased)
    except PlainwhyError as error:
        advice = "" if str(error) in UNREPLAYABLE_CAUSES.values() else " Recording again adds it later."
        logger.warning(f"The model snapshot for replay could not be kept. {error}{advice}")
    else:
        store.save_snapshot(snapshot, actor=get_actor())


def _build_snapshot(explanation: Explanation, manifest: RunManifest, erased: ErasureList) -> "ModelSnapshot":
    source, provenance = manifest.source, explanation.provenance
    if not provenance.keys() >= {*_FLAGS_BY_HASH_KEY, "attributions"}:
        raise ConfigError(UNREPLAYABLE_CAUSES["object"])
    if cause := UNREPLAYABLE_CAUSES.get(provenance.get(SOURCE_KEY, "")):
        raise ConfigError(cause)
    model = source.model or source.model_uri
    if not source.model and "model_version" in provenance:  # an alias may have moved since
        model = f"models:/{provenance['model_name']}/{provenance['model_version']}"
    if not (model and source.background):
        raise ConfigError("The model and background of these explanations are unknown. Add --model and --background.")
    opened_model = open_model(model, trust_pickle=manifest.trust_pickle)
    if opened_model.sha256 != provenance["model_sha256"]:
        raise ConfigError(f"{model} is not the model that made them. Name that one with --model.")

    from plainwhy.audit.snapshots import ModelSnapshot

    model_context = ModelContext(
        opened_model,
        source.background,
        schema=source.schema_file,
        columns=source.columns,
        rule=source.decision,
        dictionary=source.dictionary,
        erased=erased,
    )
    snapshot = ModelSnapshot.from_model_context(
        model_context, AttributionSettings.from_provenance(provenance["attributions"])
    )
    for key, flag in _FLAGS_BY_HASH_KEY.items():
        if snapshot.provenance[key] != provenance[key]:
            hint = ", or give --target, --id and --immutable as they were" if flag == "schema" else ""
            raise ConfigError(f"The {flag} is not the one that they were made with. Name that one with --{flag}{hint}.")
    return snapshot
