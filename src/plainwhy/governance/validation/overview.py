"""A general explanation of the model for lay readers. Every statement is computed from the validation's findings."""

from collections.abc import Iterator
from operator import attrgetter

from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.governance.validation.curves import EffectCurve
from plainwhy.governance.validation.quality import get_scored_class
from plainwhy.governance.validation.types import Findings
from plainwhy.governance.validation.wording import Wording, format_share
from plainwhy.models.predictor import Predictor
from plainwhy.stories.text import capitalize_first, join_with_and

MAX_LISTED_INPUTS = 30
MAIN_FEATURE_COUNT = 4
MIN_MAIN_SHARE = 0.03  # of all influence
MIN_RANGE_SHARE = 0.2  # of a curve's range of scores, for a difference to be stated


def build_overview(findings: Findings, predictor: Predictor, wording: Wording, *, max_changes: int) -> list[str]:
    paragraphs = [
        " ".join(_describe_procedure(findings, predictor, wording)),
        *_describe_influences(findings, wording),
        " ".join(_describe_record(findings, predictor, wording, max_changes)),
    ]
    if len(findings.model.inputs) <= MAX_LISTED_INPUTS:
        names = [wording.describe_feature(name) for name in findings.model.inputs]
        paragraphs.append(f"All the information that the model is given: {_join_names(names)}.")
    return paragraphs


def _join_names(names: list[str]) -> str:
    return "; ".join(names) if any("," in name or " and " in name for name in names) else join_with_and(names)


def _describe_procedure(findings: Findings, predictor: Predictor, wording: Wording) -> Iterator[str]:
    subject = wording.voice.about if predictor.classes and wording.voice.about else "case"
    count = f"{len(findings.model.inputs):,} pieces" if len(findings.model.inputs) > 1 else "one piece"
    yield f"For each {subject}, a computer model is given {count} of information."
    if not predictor.classes:
        yield f"From this it works out the {wording.voice.estimate}."
    elif predictor.outcome is None or predictor.threshold is None:
        yield "From this it scores each possible result, and gives the one with the highest score."
    else:
        label, limit = wording.get_class_label(predictor.outcome), f"{100 * predictor.threshold:.6g}"
        # A threshold wrapper may give a tie to the other class.
        is_inclusive = predictor.cutoff is None or predictor.cutoff.index == predictor.outcome
        yield "From this it works out a score between 0 and 100."
        yield f"If the score is {f'{limit} or more' if is_inclusive else f'over {limit}'}, the result is “{label}”."
    rates = [
        f"“{decision.label}” for {format_share(decision.row_count / findings.samples.rows)}"
        for decision in findings.decisions
        if decision.row_count >= MIN_GROUP_ROWS
    ]
    if predictor.classes and rates:
        yield f"Of the {findings.samples.rows:,} {wording.voice.cases} checked, the result was {join_with_and(rates)}."


def _describe_influences(findings: Findings, wording: Wording) -> Iterator[str]:
    main = [item for item in findings.importances[:MAIN_FEATURE_COUNT] if item.share >= MIN_MAIN_SHARE]
    if not main:
        yield "No single piece of information stands out." if findings.importances else "No input changes the score."
        return
    names, share = _join_names([item.description for item in main]), format_share(round(sum(i.share for i in main), 9))
    yield (
        f"What matters most: {names}. {'Together these make' if len(main) > 1 else 'It makes'} up {share} of the "
        "influence on the results. What follows holds on average, and the reasons in a single case can differ."
    )
    for curve in findings.curves:
        if curve.feature in {item.feature for item in main} and (
            sentence := "; ".join(_describe_curve(curve, wording))
        ):
            yield f"{capitalize_first(curve.description)}: {sentence}."


def _describe_curve(curve: EffectCurve, wording: Wording) -> Iterator[str]:
    """Yield clauses, starting with the numbers. A missing value or a code may matter more than all of them."""
    score_name = f"the score for “{curve.class_label}”" if curve.class_label else f"the {wording.voice.estimate}"
    numbers = sorted((point for point in curve.points if point.value is not None), key=attrgetter("score"))
    lowest, highest = (select(curve.points, key=attrgetter("score")) for select in (min, max))
    if lowest.score == highest.score:
        return
    if len(numbers) < 2:
        scope = "of the common values, " if len(curve.points) > 2 else ""
        high, low = ("highest", "and lowest") if scope else ("higher", "than")
        yield f"{scope}{score_name} is {high} for “{highest.label}” {low} for “{lowest.label}”"
        return
    if numbers[-1].score - numbers[0].score >= MIN_RANGE_SHARE * (highest.score - lowest.score):
        first, last = (select(numbers, key=attrgetter("value")).label for select in (min, max))
        if curve.trend:
            yield f"as it goes up from {first} to {last}, {score_name} tends to {curve.trend.removesuffix('s')}"
        else:
            high, low = numbers[-1].label, numbers[0].label
            yield f"there is no one direction, but {score_name} is higher at {high} than at {low}"
    for point, extreme, comparison in ((highest, numbers[-1], "higher"), (lowest, numbers[0], "lower")):
        if abs(point.score - extreme.score) >= MIN_RANGE_SHARE * (highest.score - lowest.score):
            yield f"with “{point.label}”, {score_name} is {comparison} than with any usual value"


def _describe_record(findings: Findings, predictor: Predictor, wording: Wording, max_changes: int) -> Iterator[str]:
    metrics, cases = {} if findings.quality.caveat else findings.quality.metrics, wording.voice.cases
    test = f"In a test on {findings.quality.holdout_rows:,} {cases} whose outcome is known"
    scored_class = get_scored_class(predictor)
    if scored_class is not None and metrics.keys() >= {"recall", "false_positive_rate"}:
        # Accuracy misleads when one outcome is rare, or when the threshold accepts some errors to avoid others.
        recall, false_positive_rate = (format_share(metrics[key].value) for key in ("recall", "false_positive_rate"))
        yield (
            f"{test}, the result was “{wording.get_class_label(scored_class)}” for {recall} of those whose outcome "
            f"called for it, and for {false_positive_rate} of the others."
        )
    elif accuracy := metrics.get("accuracy"):
        yield f"{test}, the result matched the outcome for {format_share(accuracy.value)}."
        majority = format_share(metrics["majority_accuracy"].value)
        yield f"Giving everyone the result that fits most often would have matched for {majority}."
    elif error := metrics.get("mae"):
        yield f"{test}, the model was off by {wording.format_estimate(error.value)} on average."
    else:
        yield "How often the model is right on new cases has not been established."
    if (recourse := findings.properties["recourse"].estimate) and predictor.classes:
        changes = f"up to {max_changes} things" if max_changes > 1 else "one thing"
        yield (
            f"For {format_share(recourse.value)} of {recourse.row_count:,} {cases} with an unfavourable result, "
            f"we found a change to {changes} that would have given a better one."
        )
