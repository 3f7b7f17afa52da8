"""Evaluate one LLM on one task, in both roles."""

from collections.abc import Mapping
from pathlib import Path

from plainwhy.llm.base import PromptTooLongError
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.models.predictor import Predictor
from plainwhy.stories.settings import StorySettings
from plainwhy.study.explainer import evaluate_explainer
from plainwhy.study.properties import StudyRole
from plainwhy.study.settings import StudyProfile
from plainwhy.study.translator import ProductionWording, RecordingClient, Translator, evaluate_translator
from plainwhy.study.types import Exchange, RoleScores, StudyTask, Trial

_ROWS_WITHHELD = "This would send people's rows to a hosted LLM. To allow that, set send_rows: true for it."


def run_trial(
    task: StudyTask,
    predictors: Mapping[str, Predictor],
    client: RecordingClient | None,
    *,
    prompts: Path,
    stories: StorySettings,
    profile: StudyProfile,
    production: ProductionWording | None = None,
    skipped_roles: Mapping[StudyRole, str] | None = None,
) -> tuple[Trial, list[Exchange]]:
    """Run each role that has no reason in `skipped_roles`. A `client` of None is the template writer."""
    skipped_roles = skipped_roles or {}
    rows_withheld = client is not None and not client.may_send_rows
    explainer_result: tuple[RoleScores, list[Exchange]]
    if "explainer" in skipped_roles:
        explainer_result = _build_skipped_result(skipped_roles["explainer"])
    elif client is None:
        explainer_result = _build_skipped_result("The template writer is no LLM.")
    elif rows_withheld:
        explainer_result = _build_skipped_result(_ROWS_WITHHELD)
    elif len(task.columns) > profile.max_columns:
        explainer_result = _build_skipped_result(
            f"The model has more than {profile.max_columns} columns. Raise study.profile.max_columns."
        )
    else:
        try:
            explainer_result = evaluate_explainer(task, predictors, client, PromptLibrary(prompts / "study"), profile)
        except PromptTooLongError:
            explainer_result = _build_skipped_result(
                "The rows do not fit this LLM's context. Lower study.profile.batch_rows."
            )
    if "translator" in skipped_roles:
        translator_result = _build_skipped_result(skipped_roles["translator"])
    elif rows_withheld and stories.type != "claims":
        translator_result = _build_skipped_result(_ROWS_WITHHELD)
    else:
        translator = Translator(task, client, PromptLibrary(prompts), stories, profile.max_phrases)
        translator_result = evaluate_translator(translator, predictors, profile, production)
    trial = Trial(
        spec=client.name if client else "template",
        roles={"explainer": explainer_result[0], "translator": translator_result[0]},
    )
    if client:
        trial.usage = client.usage
    exchanges = explainer_result[1] + translator_result[1]
    return trial, [exchange.model_copy(update={"llm": trial.spec}) for exchange in exchanges]


def _build_skipped_result(reason: str) -> tuple[RoleScores, list[Exchange]]:
    return RoleScores(skipped=reason), []
