"""Write the property study's page and its section of metrics.json."""

from pathlib import Path
from typing import Any, NamedTuple

from plainwhy.files import StrictModel, read_text, read_yaml, write_text
from plainwhy.report.templating import ASSETS_DIRECTORY, build_csp, create_environment
from plainwhy.study.properties import METRICS, PROPERTIES
from plainwhy.study.types import ALL_MODELS, MetricScore, RoleScores, Study

TITLES = {
    "own": "This project's model",  # study.settings.PROJECT_TASK
    "adult": "Adult",
    "housing": "California Housing",
    "linear": "Linear model",
    "tree": "Decision tree",
    "forest": "Random forest",
    "knn": "Nearest neighbours",
    "boosting": "Gradient boosting",
}
# The metrics in the summary at the top of the page, with their headings: the most robust one for each question.
HEADLINES = {
    "completeness.sign_agreement": "Right direction, by SHAP",
    "completeness.conveyed": "Reasons conveyed at the first attempt",
    "completeness.overlap": "Right top three, by SHAP",
    "contrastness.flipped": "Goal reached by a change",
    "contrastness.on_target": "Goal reached by a change",
    "stability.beyond_habit": "Stability beyond habit",  # overlap in excess of that with other rows
}


class PublishedResults(StrictModel):
    llms: list[str]
    figures: dict[str, dict[str, list[float]]]  # by task and metric, in the order of `llms`
    models: dict[str, dict[str, dict[str, float]]]  # by task, model and metric


class Participant(NamedTuple):
    name: str
    role: str  # explainer, translator or control
    role_scores: RoleScores

    def get_score(self, model: str, key: str) -> MetricScore | None:
        return self.role_scores.scores.get(model, {}).get(key)


class MetricRow(NamedTuple):
    """One metric for every participant, with the axis bounds."""

    key: str
    scores: list[MetricScore | None]  # None if not applicable
    low: float
    high: float

    def get_offset(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.1f}%"


def list_participants(study: Study, task: str) -> list[Participant]:
    controls = study.tasks[task]
    llm_participants = [
        Participant(name, role, role_scores)
        for name, subject in study.llms.items()
        for role, role_scores in subject.trials[task].roles.items()
        if not role_scores.skipped
    ]
    return [
        Participant("Random", "control", controls.random),
        *llm_participants,
        Participant("Reference", "control", controls.reference),
    ]


def build_metric_row(key: str, model: str, participants: list[Participant]) -> MetricRow | None:
    scores = [participant.get_score(model, key) for participant in participants]
    if not any(scores):
        return None
    bounds = [
        0,
        *(bound for score in scores if score for bound in (score.low, score.value, score.high) if bound is not None),
    ]
    low, high = METRICS[key].bounds or (min(bounds), max(bounds))
    return MetricRow(key, scores, low, high if high > low else low + 1)


def write_study_page(path: Path, study: Study, *, title: str) -> None:
    style = read_text(ASSETS_DIRECTORY / "report.css") + read_text(ASSETS_DIRECTORY / "study.css")
    template = create_environment().get_template("study.html.j2")
    text = template.render(
        title=title,
        study=study,
        published=read_yaml(ASSETS_DIRECTORY / "published.yaml", PublishedResults),
        properties=PROPERTIES,
        headlines=HEADLINES,
        titles=TITLES,
        all_models=ALL_MODELS,
        list_participants=list_participants,
        build_metric_row=build_metric_row,
        style=style,
        policy=build_csp(style=style, script=""),
    )
    write_text(path, text)


def build_property_metrics(study: Study) -> dict[str, Any]:
    """Return the metrics by LLM, role, task and property. Unmeasured properties are null, not zero."""

    def nest_metrics(role_scores: RoleScores) -> dict[str, Any]:
        metrics: dict[str, Any] = dict.fromkeys(PROPERTIES)
        for key, score in role_scores.scores.get(ALL_MODELS, {}).items():
            name, _, metric = key.partition(".")
            metrics[name] = (metrics[name] or {}) | {metric: score.value}
        return metrics

    llms = {
        name: {"spec": subject.spec}
        | {
            role: {"passed": verdict.passed}
            | {
                task: nest_metrics(trial.roles[role])
                for task, trial in subject.trials.items()
                if not trial.roles[role].skipped
            }
            for role, verdict in subject.verdicts.items()
        }
        for name, subject in study.llms.items()
    }
    controls = {
        control: {task: nest_metrics(getattr(item, control)) for task, item in study.tasks.items()}
        for control in ("random", "reference")
    }
    return {"llms": llms, "controls": controls}
