"""The criteria on a model's quality and on the properties of its explanations."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.governance.validation.properties import Property
from plainwhy.governance.validation.quality import QualityReport
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.governance.verdict import AlertKind, Criterion, Measurement


class PropertyDefinition(NamedTuple):
    name: str
    kind: AlertKind
    meaning: str
    alert: str


PROPERTIES = {
    "faithfulness": PropertyDefinition(
        "Faithfulness",
        "faithfulness",
        "Decisions that weaken when the stated reasons are removed, and by more than when as many other inputs are.",
        "The stated reasons are not what moves the score: removing them matters more than removing other inputs in "
        "only {share} of decisions",
    ),
    "stability": PropertyDefinition(
        "Stability",
        "stability",
        "Decisions whose top reason stays first, or about equal to the first, when each number moves by up to two "
        "percentiles.",
        "The top reason is unstable: it survives a small change to the numbers in only {share} of decisions",
    ),
    "lime_agreement": PropertyDefinition(
        "Agreement with LIME",
        "faithfulness",
        "Decisions whose top reason, from SHAP, is among LIME's three strongest in the same direction.",
        "SHAP and LIME disagree: the top reason is among LIME's three strongest in only {share} of decisions",
    ),
    "coverage": PropertyDefinition(
        "Coverage",
        "faithfulness",
        "The stated reasons' share of everything that pushed the score towards the decision, on average.",
        "The stories leave most of the score untold: the stated reasons cover only {share} of what supports a decision",
    ),
    "recourse": PropertyDefinition(
        "Recourse",
        "recourse",
        "Adverse decisions for which the search found an allowed change that reverses them.",
        "Few people can be told what to change: the search found a way to reverse only {share} of adverse decisions",
    ),
}


def build_size_criterion(row_count: int) -> Criterion:
    message = f"The model cannot be validated on {row_count} rows. Give a holdout table with {MIN_GROUP_ROWS} or more."
    measurement = Measurement(row_count, None, message)
    return Criterion("rows", "Rows in the random sample", "performance", "at least", MIN_GROUP_ROWS, [measurement])


def build_quality_criteria(
    quality: QualityReport, settings: ValidationSettings, *, is_classifier: bool
) -> Iterator[Criterion]:
    key, name, chance, limit = (
        ("roc_auc", "ROC AUC", 0.5, settings.min_roc_auc) if is_classifier else ("r2", "R²", 0, settings.min_r2)
    )
    skill, measurements = [], []
    if estimate := quality.metrics.get(key):
        figure = (
            f"its {name} on {estimate.row_count:,} holdout rows is {estimate.value:.3f} (95% interval "
            f"{estimate.low:.3f} to {estimate.high:.3f}), where chance gives {chance}"
        )
        # Equality with chance must fail, as for a constant score.
        low = estimate.low if estimate.low != chance else chance - 1e-12
        skill = [Measurement(low, None, f"The model is not shown to be better than chance: {figure}.")]
        if low > chance or not settings.require_skill:  # otherwise one alert says it all
            message = f"The model's quality is too low: {figure} and the limit is {limit}."
            measurements = [Measurement(estimate.value, None, message)]
    skill_name = f"Better than chance: {name}, low end of its interval"
    yield Criterion("skill", skill_name, "performance", "at least", chance if settings.require_skill else None, skill)
    yield Criterion(key, name, "performance", "at least", limit, measurements)
    if is_classifier:
        limit, measurements = settings.max_calibration_error, []
        if estimate := quality.metrics.get("calibration_error"):
            message = (
                f"The scores are not reliable as probabilities: they differ from the observed rates by "
                f"{100 * estimate.value:.1f} points on average, and the limit is {100 * (limit or 0):g}."
            )
            measurements = [Measurement(estimate.low, None, message)]
        name = "Calibration error, low end of its interval"
        yield Criterion("calibration_error", name, "performance", "at most", limit, measurements)


def build_property_criteria(properties: Mapping[str, Property], settings: ValidationSettings) -> Iterator[Criterion]:
    for key, definition in PROPERTIES.items():
        limit, measurements = getattr(settings, f"min_{key}"), []
        if estimate := properties[key].estimate:
            message = (
                f"{definition.alert.format(share=f'{estimate.value:.0%}')} (95% interval {estimate.low:.1%} to "
                f"{estimate.high:.1%}; the limit is {100 * (limit or 0):g}%)."
            )
            measurements = [Measurement(estimate.high, None, message)]
        name = f"{definition.name}, high end of its interval"
        yield Criterion(key, name, definition.kind, "at least", limit, measurements)
