"""`plainwhy validate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from plainwhy.cli.options import add_shared_options, build_explainer, split_pairs
from plainwhy.cli.store_options import escape_control_characters
from plainwhy.errors import ConfigError

if TYPE_CHECKING:
    from plainwhy.stages.params import TabularParams


@add_shared_options
def run_validation(
    params: "TabularParams",
    out: Annotated[Path, Option(metavar="DIR", help="The directory for validation.html and validation.json.")],
    champion: Annotated[
        str | None, Option(metavar="SOURCE", help="The model that --model would replace, in any form that it takes.")
    ] = None,
    settings: Annotated[
        str,
        Option(metavar="NAME=VALUE,...", help="Limits and sample sizes, such as min_roc_auc=0.7,min_recourse=null."),
    ] = "",
    store: Annotated[
        str | None, Option(metavar="S", help="Record the verdict in this audit store: a directory or a database URL.")
    ] = None,
    mlflow_experiment: Annotated[
        str | None, Option(metavar="NAME", help="Log the validation to this experiment at MLFLOW_TRACKING_URI.")
    ] = None,
) -> None:
    """Validate a model on holdout rows. Exits 0 if it passes, 1 on alerts, 2 on unusable input."""
    from plainwhy.files import validate_model
    from plainwhy.governance.validation.settings import PAGE_FILE, ValidationSettings
    from plainwhy.llm.settings import WriterSettings
    from plainwhy.stories.settings import StorySettings

    if params.model.file.is_dir() and out.resolve().is_relative_to(params.model.file.resolve()):
        raise ConfigError(f"--out is {out}, inside the model's directory, which would change its hash. Name another.")
    values = {name: None if value == "null" else value for name, value in split_pairs(settings).items()}
    validation_settings = validate_model(ValidationSettings, values, source="--settings")
    # No story is written, so the writer's flags must not call for an API key or a download.
    without_writer = {"writer": WriterSettings(), "stories": StorySettings(length=params.stories.length)}
    explainer = build_explainer(params.model_copy(update=without_writer))
    validation = explainer.validate(
        params.data.rows,
        champion=None if champion is None else _resolve_champion(champion, params),
        settings=validation_settings,
        out=out,
        store=store,
        mlflow_experiment=mlflow_experiment,
    )
    for alert in validation.alerts:
        print(escape_control_characters(alert.message))
    if validation.quality.caveat:
        print(validation.quality.caveat)
    if validation.quality.not_measured:
        print(f"Quality was not judged: {validation.quality.not_measured}.")
    if validation.champion and (promotion := validation.champion.promotion).verdict != "reject":
        print(escape_control_characters(f"Promotion: {promotion.verdict}. {promotion.reason}"))
    print(f"The model {'passed' if validation.passed else 'did not pass'}. The report is {out / PAGE_FILE}.")
    if not validation.passed:
        raise Exit(1)


def _resolve_champion(source: str, params: "TabularParams") -> object:
    """Return `source` as `open_model` takes it. A scoring URL gets the model's batch size and timeout."""
    from plainwhy.files import validate_model
    from plainwhy.models.locations import is_remote
    from plainwhy.stages.params import ModelParams

    content = params.model.model_dump(include={"batch_rows", "timeout_seconds"})
    return validate_model(
        ModelParams, content | {"uri" if is_remote(source) else "file": source}, source="--champion"
    ).get_source()
