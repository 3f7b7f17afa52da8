"""`plainwhy record`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plainwhy.cli.options import split_names
from plainwhy.cli.store_options import StoreOption, TrustPickleOption, build_date_option, to_date
from plainwhy.errors import ConfigError


def record_explanations(
    file: Annotated[Path, Argument(metavar="FILE.jsonl", help="Explanations, as explain or a pipeline released them.")],
    store: StoreOption,
    decided_on: Annotated[datetime | None, build_date_option("When the decisions were made.")] = None,
    project: Annotated[
        Path | None, Option(metavar="DIR", help="The project that made them. Default: detected.")
    ] = None,
    model: Annotated[Path | None, Option(metavar="SOURCE", help="The model that made them. Default: detected.")] = None,
    background: Annotated[Path | None, Option(metavar="TABLE", help="Their background. Default: detected.")] = None,
    schema: Annotated[Path | None, Option(metavar="FILE", help="Their schema. Default: detected, or inferred.")] = None,
    target: Annotated[str | None, Option(metavar="COL", help="As given to explain.")] = None,
    id: Annotated[str | None, Option(metavar="COL", help="As given to explain.")] = None,
    subject: Annotated[str | None, Option(metavar="COL", help="As given to explain.")] = None,
    immutable: Annotated[str, Option(metavar="COL,COL", help="As given to explain.")] = "",
    classes: Annotated[str, Option(metavar="A,B", help="As given to explain.")] = "",
    trust_pickle: TrustPickleOption = False,
    new_decision: Annotated[
        bool, Option("--new-decision", help="Rows with a result on record were decided again.")
    ] = False,
    correction: Annotated[
        str | None, Option(metavar="REASON", help="These results supersede the recorded ones.")
    ] = None,
    only_new: Annotated[bool, Option("--only-new", help="Leave out rows with another result on record.")] = False,
) -> None:
    """Record decisions in an audit store, with the model and the other inputs that a replay needs."""
    from plainwhy.audit.decision_history import RecordOptions
    from plainwhy.stages.record import record_file
    from plainwhy.stages.run_manifest import find_manifest, read_project_manifest

    def drop_unset(**flags: object) -> dict[str, object]:
        return {name: value for name, value in flags.items() if value}

    if new_decision + (correction is not None) + only_new > 1:
        raise ConfigError("--new-decision, --correction and --only-new exclude each other. Give one.")
    manifest = read_project_manifest(project) if project else find_manifest(file)
    options = RecordOptions(
        decided_on=to_date(decided_on) or manifest.get_decision_date(file),
        second_result="new decision"
        if new_decision
        else "skip"
        if only_new
        else "refuse"
        if correction is None
        else "correction",
        reason=correction or "",
    )
    columns = manifest.source.columns.model_copy(
        update=drop_unset(target=target, id=id, subject=subject, immutable=tuple(split_names(immutable)))
    )
    decision = manifest.source.decision.model_copy(update=drop_unset(classes=tuple(split_names(classes))))
    paths = drop_unset(model=model, background=background, schema_file=schema)
    source = manifest.source.model_copy(update=paths | {"columns": columns, "decision": decision})
    manifest = manifest.model_copy(update=drop_unset(source=source, trust_pickle=trust_pickle))
    record_file(file, store, manifest, options)
