"""The options that `explain`, `init`, `validate` and `compare` share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from plainwhy.errors import ConfigError

if TYPE_CHECKING:
    from plainwhy.api import Explainer
    from plainwhy.stages.params import TabularParams


def build_params(
    model: Annotated[
        str, Option(metavar="SOURCE", help="A model file, an MLflow directory or models:/ URI, or a scoring URL.")
    ],
    background: Annotated[Path, Option(metavar="TABLE", help="Typical rows to compare with, such as training data.")],
    rows: Annotated[Path, Option(metavar="TABLE", help="The rows to explain.")],
    target: Annotated[str | None, Option(metavar="COL", help="The column with the true outcome.")] = None,
    id: Annotated[str | None, Option(metavar="COL", help="The column of row ids.")] = None,
    subject: Annotated[str | None, Option(metavar="COL", help="The column of subject ids. Default: id.")] = None,
    outcome: Annotated[
        str | None, Option(metavar="LABEL", help="The class to explain, such as the adverse one.")
    ] = None,
    threshold: Annotated[
        float | None, Option(metavar="T", help="The decision threshold on the outcome's probability.")
    ] = None,
    classes: Annotated[str, Option(metavar="A,B", help="Class names for a native booster or a callable.")] = "",
    immutable: Annotated[str, Option(metavar="COL,COL", help="Columns that no counterfactual may change.")] = "",
    groups: Annotated[
        str, Option(metavar="COL,COL", help="Columns to compare groups by. The model need not read them.")
    ] = "",
    schema: Annotated[
        Path | None, Option(metavar="FILE", help="Names, labels and constraints. Default: inferred.")
    ] = None,
    dictionary: Annotated[
        Path | None, Option(metavar="TABLE", help="A data dictionary: column, description and optionally unit.")
    ] = None,
    about: Annotated[str, Option(metavar="TEXT", help='What is decided, such as "loan application".')] = "",
    class_labels: Annotated[str, Option(metavar="CLASS=LABEL,...", help="Such as 1=declined,0=approved.")] = "",
    recorded_decision: Annotated[str | None, Option(metavar="COL", help="The column of production decisions.")] = None,
    recorded_score: Annotated[str | None, Option(metavar="COL", help="The column of production scores.")] = None,
    recorded_labels: Annotated[str, Option(metavar="WORD=CLASS,...", help="Maps recorded decisions to classes.")] = "",
    counterfactuals: Annotated[
        Literal["search", "dice", "none"], Option(help="The counterfactual search method.")
    ] = "search",
    goal: Annotated[str | None, Option(metavar="LABEL", help="The class that counterfactuals should reach.")] = None,
    goal_range: Annotated[
        str | None, Option(metavar="LOW:HIGH", help="The prediction range to reach; one bound is optional.")
    ] = None,
    writer: Annotated[
        str | None,
        Option(metavar="SPEC", help="template (the default), local, local:MODEL, openai:MODEL or groq:MODEL."),
    ] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    budget_tokens: Annotated[int | None, Option(metavar="N", help="Maximum total tokens for a hosted writer.")] = None,
    send_rows: Annotated[bool, Option("--send-rows", help="Allow sending rows to a hosted writer.")] = False,
    public: Annotated[bool, Option("--public", help="The rows are not personal data.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Print what a hosted writer would be sent, and stop.")] = False,
    story: Annotated[Literal["claims", "whole", "counterfactual"], Option(help="The story type.")] = "claims",
    audience: Annotated[Literal["person", "caseworker", "scientist"], Option(help="The stories' audience.")] = "person",
    length: Annotated[Literal["short", "standard", "long"], Option(help="One, three or four reasons.")] = "standard",
    language: Annotated[str, Option(metavar="CODE", help="The stories' language: en, de or fr.")] = "en",
    approved_only: Annotated[bool, Option("--approved-only", help="Release only wording that was approved.")] = False,
    diagnose: Annotated[bool, Option("--diagnose", help="Misclassified rows only, with their true label.")] = False,
    trust_pickle: Annotated[bool, Option("--trust-pickle", help="Load a model file that can run code.")] = False,
    model_batch_rows: Annotated[int | None, Option(metavar="N", help="Rows per request to a scoring URL.")] = None,
    model_timeout: Annotated[float | None, Option(metavar="SECONDS", help="The timeout of each request.")] = None,
) -> "TabularParams":
    from plainwhy.files import validate_model
    from plainwhy.models.locations import is_remote
    from plainwhy.stages.params import TabularParams

    if goal_range and goal_range.count(":") != 1:
        raise ConfigError(f'--goal-range is "{goal_range}". Write it as LOW:HIGH, LOW: or :HIGH.')
    endpoint_settings = {"batch_rows": model_batch_rows, "timeout_seconds": model_timeout}
    content = {
        "data": {
            "background": background,
            "rows": rows,
            "schema": schema,
            "dictionary": dictionary,
            "personal": not public,
        },
        "model": {"uri" if is_remote(model) else "file": model, "trust_pickle": trust_pickle}
        | {name: value for name, value in endpoint_settings.items() if value is not None},
        "columns": {
            "target": target,
            "id": id,
            "subject": subject,
            "groups": split_names(groups),
            "immutable": split_names(immutable),
            "recorded_decision": recorded_decision,
            "recorded_score": recorded_score,
            "recorded_labels": split_pairs(recorded_labels),
        },
        "decision": {
            "outcome": outcome,
            "threshold": threshold,
            "classes": split_names(classes),
            "about": about.strip(),
            "class_labels": split_pairs(class_labels),
        },
        "counterfactuals": {
            "method": counterfactuals,
            "target": goal,
            "range": [bound or None for bound in goal_range.split(":")] if goal_range else None,
        },
        "writer": {
            "base_url": base_url,
            "send_rows": send_rows,
            "dry_run": dry_run,
            "budget": {"tokens": budget_tokens},
        }
        | ({"spec": writer} if writer else {}),
        "stories": {
            "type": story,
            "audience": audience,
            "length": length,
            "language": language,
            "approved_only": approved_only,
            "diagnose": diagnose,
        },
    }
    return validate_model(TabularParams, content, source="These flags cannot be used")


def split_names(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def split_pairs(pairs: str) -> dict[str, str]:
    return {key.strip(): value.strip() for key, _, value in (pair.partition("=") for pair in split_names(pairs))}


def add_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Decorate `command` to accept the shared options, which it receives as params in its first argument."""
    shared_parameters = inspect.signature(build_params).parameters
    command_parameters = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def run_command(**flags: Any) -> None:
        command(build_params(**{name: flags.pop(name) for name in shared_parameters}), **flags)

    parameters = [
        item.replace(kind=inspect.Parameter.KEYWORD_ONLY) for item in (*command_parameters, *shared_parameters.values())
    ]
    run_command.__dict__["__signature__"] = inspect.Signature(parameters)
    run_command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    del run_command.__wrapped__
    return run_command


def build_explainer(
    params: "TabularParams", *, review: Path | None = None, cache: Path | None = None, prompts: Path | None = None
) -> "Explainer":
    from plainwhy.api import Explainer

    return Explainer(
        params.model.get_source(),
        params.data.background,
        **dict(params.columns),
        **dict(params.decision),
        schema=params.data.schema_file,
        dictionary=params.data.dictionary,
        writer=params.writer,
        stories=params.stories,
        attributions=params.attributions,
        counterfactuals=params.counterfactuals,
        prompts=prompts,
        review=review,
        cache=cache,
        personal=params.data.personal,
        trust_pickle=params.model.trust_pickle,
    )
