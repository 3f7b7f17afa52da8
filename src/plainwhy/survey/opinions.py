"""The opinion questionnaires for lay readers and for data scientists."""

from collections.abc import Sequence
from random import Random

from plainwhy.data.formatting import NO_RECORD, format_number
from plainwhy.data.schema import Voice
from plainwhy.errors import DataError
from plainwhy.evidence.types import Contribution
from plainwhy.report.class_labels import build_class_labels
from plainwhy.stories.explanation import Explanation
from plainwhy.stories.values import ESTIMATE_DIGITS
from plainwhy.survey.questions import build_attention_check, build_likert_step, build_yes_no_question
from plainwhy.survey.types import Bar, Plot, Questionnaire, SurveyQuestion, SurveyStep

LAY, OWN_USE, FOR_OTHERS = "lay readers", "data scientists, own use", "data scientists, for lay readers"
_POOL_SIZE = 6  # decisions that each round samples from
_MIN_BARS = 9


def build_opinion_questionnaire(explanations: Sequence[Explanation], rng: Random, *, scientists: bool) -> Questionnaire:
    """Build two rounds: one correct and one incorrect decision, if the true outcomes are known."""
    candidates = rng.sample(explanations, len(explanations))
    misclassified = [
        candidate
        for candidate in candidates
        if candidate.units != "target" and candidate.truth not in (None, candidate.decision)
    ]
    correct = [candidate for candidate in candidates if candidate.truth == candidate.decision]
    rounds = (correct, misclassified) if correct and misclassified else (candidates[::2], candidates[1::2])
    if not all(rounds):
        raise DataError("At least two stories with reasons are required. Explain more rows.")
    draws = [
        [
            [_build_rating_step(item, f"{number}.{index}", scientists=scientists)]
            for index, item in enumerate(pool[:_POOL_SIZE])
        ]
        for number, pool in enumerate(rounds, start=1)
    ]
    return Questionnaire(
        name="scientists" if scientists else "lay",
        title="Stories about a model's decisions",
        introduction="You will see two cases that a computer model has decided, each with a story about why"
        + (" and a plot of its SHAP values" if scientists else "")
        + ". We would like your opinion of the stories. There are no right answers.",
        draws=[*draws, build_attention_check()],
        closing=[build_likert_step(OWN_USE), build_likert_step(FOR_OTHERS, for_others=True)]
        if scientists
        else [build_likert_step(LAY)],
    )


def _build_rating_step(explanation: Explanation, id: str, *, scientists: bool) -> SurveyStep:
    group = OWN_USE if scientists else LAY
    questions = [
        build_yes_no_question("Is this story a convincing account of the model's decision?", "Convincingness", group),
        SurveyQuestion(text="If not, why not?", optional=True, measure="comment"),
    ]
    if scientists:
        questions.append(
            build_yes_no_question("Does the story add something of value to the plot?", "Adds to the plot", group)
        )
    has_truth = explanation.truth is not None and explanation.units != "target"
    truth = build_class_labels(_get_voice(explanation)).format_truth(explanation.truth)
    return SurveyStep(
        id=id,
        text=describe_decision(explanation) + (f" The true outcome was “{truth}”." if has_truth else ""),
        facts=sorted((get_feature_name(item), get_value_label(item)) for item in explanation.contributions[:30]),
        plot=build_plot(explanation) if scientists else None,
        story=explanation.story,
        questions=questions,
    )


def _get_voice(explanation: Explanation) -> Voice:
    return explanation.vocabulary.voice if explanation.vocabulary else Voice()


def format_class(explanation: Explanation, name: object) -> str:
    """Return the class `name` as the story calls it."""
    labels = build_class_labels(_get_voice(explanation))
    if name == f"not {explanation.outcome}" and name not in labels.decisions:  # the opposite of one of several classes
        return f"not {labels.format_decision(explanation.outcome)}"
    return labels.format_decision(name)


def _format_output(explanation: Explanation, output: float) -> str:
    if explanation.units == "target":
        return format_number(output, _get_voice(explanation).unit, digits=ESTIMATE_DIGITS)
    return format_number(output, digits=3)


def describe_decision(explanation: Explanation) -> str:
    if explanation.units == "target":
        return f"The model's estimate of {explanation.outcome} is {_format_output(explanation, explanation.score)}."
    return f"The model's decision is “{format_class(explanation, explanation.decision)}”."


def get_feature_name(item: Contribution) -> str:
    return item.description or item.feature


def get_value_label(item: Contribution) -> str:
    return item.label or (NO_RECORD if item.value is None else str(item.value))


def build_plot(explanation: Explanation) -> Plot:
    bar_count = max(
        [
            _MIN_BARS,
            *(
                index + 1
                for index, item in enumerate(explanation.contributions)
                if item in get_mentioned_contributions(explanation)
            ),
        ]
    )
    top_items, other_items = explanation.contributions[:bar_count], explanation.contributions[bar_count:]
    bars = [
        Bar(text=f"{get_feature_name(item)}: {get_value_label(item)}", value=item.contribution) for item in top_items
    ]
    bars += (
        [Bar(text=f"{len(other_items)} others together", value=sum(item.contribution for item in other_items))]
        if other_items
        else []
    )
    is_regression, unit = explanation.units == "target", _get_voice(explanation).unit
    outcome = f"“{format_class(explanation, explanation.outcome)}”"
    scale = "estimate" if is_regression else f"{explanation.units} of {outcome}"
    base, output = (_format_output(explanation, value) for value in (explanation.base, explanation.output))
    unit_note = f"They are in {unit}. " if is_regression and unit else ""
    return Plot(
        towards="a higher estimate" if is_regression else outcome,
        note=f"{unit_note}Together they move the {scale} from its average, {base}, to {output}.",
        bars=bars,
    )


def get_mentioned_contributions(explanation: Explanation) -> list[Contribution]:
    """Return the contributions that the story mentions, largest first."""
    roles = ("reason", "counterweight", "free")
    feature_names = {name for sentence in explanation.sentences if sentence.role in roles for name in sentence.features}
    return [item for item in explanation.contributions if item.feature in feature_names]
