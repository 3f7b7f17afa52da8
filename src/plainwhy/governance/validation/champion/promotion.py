"""The verdict on promotion. Only what is worse than under the champion counts against the challenger."""

from collections.abc import Iterator

from plainwhy.governance.validation.champion.paired import MIN_PROMOTION_CLASS_ROWS, MIN_PROMOTION_ROWS
from plainwhy.governance.validation.champion.types import (
    ChampionComparison,
    GapChange,
    GroupChange,
    PairedFigure,
    Promotion,
)
from plainwhy.governance.validation.groups.criteria import format_column_name
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.governance.validation.wording import format_share
from plainwhy.governance.verdict import Criterion, Measurement, judge_criteria

METRIC_NAMES = {"roc_auc": "ROC AUC", "r2": "R²", "balanced_accuracy": "balanced accuracy"}
_KEY_PREFIX, _REJECTION = "champion_", "Do not promote the challenger: "


def build_promotion_criteria(comparison: ChampionComparison, settings: ValidationSettings) -> Iterator[Criterion]:
    is_worse = False
    for key, figure in comparison.quality.items():
        limit = settings.max_balanced_accuracy_loss if key == "balanced_accuracy" else settings.max_quality_loss
        measurements = [
            Measurement(-figure.difference.high, None, f"{_REJECTION}{_describe_figure(METRIC_NAMES[key], figure)}.")
        ]
        name = f"Loss of {METRIC_NAMES[key]} against the champion, low end of its interval"
        # One alert says it all.
        yield Criterion(_KEY_PREFIX + key, name, "performance", "at most", limit, [] if is_worse else measurements)
        is_worse = limit is not None and -figure.difference.high > limit

    # Unrelated scores are acceptable only if the labels speak for the challenger.
    main_figure, concordance, measurements = next(iter(comparison.quality.values()), None), comparison.concordance, []
    if main_figure is None or _is_unsettled(main_figure, settings):
        message = (
            f"{_REJECTION}its scores have little to do with the champion's (concordance {concordance.value:.2f}, 95% "
            f"interval {concordance.low:.2f} to {concordance.high:.2f}), and no holdout labels show that it is as good."
        )
        measurements = [Measurement(concordance.high, None, message)]
    name = "Concordance with the champion where labels do not decide, high end of its interval"
    yield Criterion(
        f"{_KEY_PREFIX}concordance", name, "decision_drift", "at least", settings.min_concordance, measurements
    )

    measurements = [
        Measurement(
            -gap.ratio.difference.high,
            item.column,
            f"{_REJECTION}{_describe_wider_gap(item, gap)}.",
        )
        for item in comparison.groups
        if (gap := item.gap) and gap.ratio.challenger < (settings.min_rate_ratio or 0)
    ]
    name = "Loss of a ratio between groups against the champion, low end of its interval"
    yield Criterion(f"{_KEY_PREFIX}disparity", name, "disparity", "at most", settings.max_rate_ratio_loss, measurements)

    measurements = []
    if share := comparison.advice_holds:
        message = f"{_REJECTION}only {format_share(share.value)} of the champion's advice still works under it."
        measurements = [Measurement(share.high, None, message)]
    name = "The champion's advice that still holds, high end of its interval"
    yield Criterion(f"{_KEY_PREFIX}advice", name, "recourse", "at least", settings.min_advice_holds, measurements)


def decide_promotion(comparison: ChampionComparison, settings: ValidationSettings) -> Promotion:
    if alerts := judge_criteria(list(build_promotion_criteria(comparison, settings))).alerts:
        return Promotion(verdict="reject", reason=alerts[0].message)
    if not comparison.quality:
        return Promotion(
            verdict="inconclusive",
            reason="Without enough labelled holdout rows, nothing shows which model is more accurate. The decisions, "
            "reasons, group gaps and advice were compared, and no limit on them was broken.",
        )
    key, figure = next(iter(comparison.quality.items()))
    limit, description = settings.max_quality_loss or 0, _describe_figure(METRIC_NAMES[key], figure)
    if figure.difference.low < -limit:
        reason = f"The challenger is not shown to be worse, but a loss of more than {limit:g} is not ruled out"
        if figure.difference.high < 0:
            reason = f"The challenger is worse, but not clearly by more than the limit of {limit:g}"
        return Promotion(verdict="inconclusive", reason=f"{reason}: {description}. More labelled rows would settle it.")
    if not comparison.has_enough_labels:
        class_minimum = "" if key == "r2" else f", with {MIN_PROMOTION_CLASS_ROWS} in each of two classes"
        return Promotion(
            verdict="inconclusive",
            reason=f"There are too few labelled holdout rows to show that the challenger is as good: {description}. "
            f"A promotion needs at least {MIN_PROMOTION_ROWS}{class_minimum}.",
        )
    quality = "better than" if figure.difference.low > 0 else f"at most {limit:g} worse than"
    wider_gaps = "".join(
        f" However, {_describe_wider_gap(item, item.gap)}, which breaks no limit."
        for item in comparison.groups
        if item.gap and item.gap.ratio.difference.high < 0
    )
    return Promotion(verdict="promote", reason=f"The challenger is {quality} the champion: {description}.{wider_gaps}")


def _describe_wider_gap(change: GroupChange, gap: GapChange) -> str:
    return (
        f"by {format_column_name(change.column, change.description)}, it widens the gap between "
        f"“{gap.higher_group}” and “{gap.lower_group}”: {_describe_figure('ratio', gap.ratio)}"
    )


def _is_unsettled(figure: PairedFigure, settings: ValidationSettings) -> bool:
    limit = settings.max_quality_loss
    return limit is not None and figure.difference.low < -limit <= figure.difference.high


def _describe_figure(name: str, figure: PairedFigure) -> str:
    return (
        f"its {name} is {figure.challenger:.3f} against the champion's {figure.champion:.3f} (difference "
        f"{figure.difference.low:+.3f} to {figure.difference.high:+.3f} on {figure.difference.row_count:,} rows)"
    )
