"""The comprehension questionnaire, which compares stories with plots.

Each correct answer comes from the evidence. A decision is used only if both its story and its plot show it.
"""

from collections.abc import Callable, Sequence
from random import Random

from plainwhy.data.formatting import format_value
from plainwhy.data.schema import Feature
from plainwhy.errors import DataError
from plainwhy.evidence.types import Contribution
from plainwhy.stories.explanation import Explanation
from plainwhy.stories.margins import is_supported
from plainwhy.stories.text import join_with_and
from plainwhy.survey.opinions import (
    build_plot,
    describe_decision,
    format_class,
    get_feature_name,
    get_mentioned_contributions,
    get_value_label,
)
from plainwhy.survey.questions import CONFIDENCE_SCALE, build_attention_check, build_likert_step
from plainwhy.survey.types import Questionnaire, SurveyQuestion, SurveyStep

_MIN_LEAD_RATIO = 1.25  # the main reason must exceed the second largest by this factor
# The question, its correct answer and the incorrect ones; None if the decision is unsuitable.
GeneratedQuestion = tuple[str, str, list[str]] | None


def build_comprehension_questionnaire(explanations: Sequence[Explanation], rng: Random) -> Questionnaire:
    if any(item.units == "target" for item in explanations):
        raise DataError("Its questions are about classes, and these stories explain a regression.")
    candidates = [item for item in explanations if item.opposite and item.decision in (item.outcome, item.opposite)]
    rng.shuffle(candidates)
    draws = []
    # Assign decisions to the most restrictive questions first.
    for number in (2, 1, 3, 4):
        generate, requirement = _QUESTIONS[number]
        selection = [(explanation, question) for explanation in candidates if (question := generate(explanation, rng))][
            :2
        ]
        if len(selection) < 2:
            raise DataError(f"Question {number} needs two more two-class decisions {requirement}. Explain more rows.")
        candidates = [
            explanation for explanation in candidates if all(explanation is not used for used, _ in selection)
        ]
        # Counterbalance: half the respondents see each decision as a story, and half as a plot.
        draws.append(
            [
                [
                    _build_step(*selection[index], number, f"{number}.{index} {aid}", aid)
                    for index, aid in enumerate(aids)
                ]
                for aids in (("story", "plot"), ("plot", "story"))
            ]
        )
    return Questionnaire(
        name="comprehension",
        title="Checking a model's decisions",
        introduction="Imagine that it is your job to check the decisions of a computer model. You will see eight, each "
        "explained by a story or by a plot, and answer a question on each. In a plot, a longer bar mattered more.",
        draws=[*draws, build_attention_check()],
        closing=[build_likert_step("comprehension, stories"), build_likert_step("comprehension, plots", aids="plots")],
    )


def _build_step(
    explanation: Explanation, question: tuple[str, str, list[str]], number: int, id: str, aid: str
) -> SurveyStep:
    text, correct, incorrect = question
    options, item = sorted([correct, *incorrect]), f"Question {number}"
    # Omit the story's counterfactual: it answers the second question, and the plot has no equivalent.
    story = " ".join(sentence.text for sentence in explanation.sentences if sentence.role != "counterfactual")
    return SurveyStep(
        id=id,
        text=describe_decision(explanation),
        story=story if aid == "story" else "",
        plot=build_plot(explanation) if aid == "plot" else None,
        questions=[
            SurveyQuestion(
                text=text, options=options, shuffled=True, measure="accuracy", group=aid, item=item, right=[correct]
            ),
            SurveyQuestion(
                text="How sure are you?", options=CONFIDENCE_SCALE, measure="confidence", group=aid, item=item
            ),
        ],
    )


def _get_signed_support(explanation: Explanation, item: Contribution) -> float:
    return item.contribution if explanation.decision == explanation.outcome else -item.contribution


def _has_distinct_names(items: Sequence[Contribution]) -> bool:
    return len({get_feature_name(item) for item in items}) == len(items)


def _build_summary_question(explanation: Explanation, _: Random) -> GeneratedQuestion:
    main_item, *others = sorted(explanation.contributions, key=lambda item: -_get_signed_support(explanation, item))
    distractors = [item for item in explanation.contributions if item is not main_item][:3]
    if (
        len(distractors) < 2
        or not is_supported(explanation)  # the baseline decided, so the story names no main reason
        or main_item not in get_mentioned_contributions(explanation)
        or not _has_distinct_names([main_item, *distractors])
    ):
        return None
    if (
        _get_signed_support(explanation, main_item) - main_item.noise
        <= _MIN_LEAD_RATIO * max(0, _get_signed_support(explanation, others[0])) + others[0].noise
    ):
        return None
    correct, *incorrect = (f"Mainly because of this: {get_feature_name(item)}." for item in (main_item, *distractors))
    return (
        f"Which line best sums up why the decision was “{format_class(explanation, explanation.decision)}”?",
        correct,
        incorrect,
    )


def _build_counterfactual_question(explanation: Explanation, _: Random) -> GeneratedQuestion:
    """Ask about a change. The answer comes from a counterfactual, since SHAP values do not predict its effect."""
    if not explanation.counterfactuals:
        return None
    counterfactual = explanation.counterfactuals[0]
    changed_items = [
        item
        for item in get_mentioned_contributions(explanation)
        if item.feature in counterfactual.feature_changes and _get_signed_support(explanation, item) > 0
    ]
    if len(changed_items) < len(counterfactual.feature_changes) or counterfactual.score == explanation.score:
        return None
    changes = []
    for item in changed_items:
        value = counterfactual.feature_changes[item.feature]
        feature = explanation.vocabulary.features.get(item.feature) if explanation.vocabulary else None
        new_label = format_value(feature or Feature(kind="text", description=""), value, digits=12)
        changes.append(f"the {get_feature_name(item)} were “{new_label}” rather than “{get_value_label(item)}”")
    outcome = format_class(explanation, explanation.outcome)
    more, less = (f"“{outcome}” would become {comparative} likely." for comparative in ("more", "less"))
    correct, incorrect = (more, less) if counterfactual.score > explanation.score else (less, more)
    text = f"Suppose that {join_with_and(changes)}. What would that do to the decision?"
    return text, correct, [incorrect, "It would make no difference."]


def _build_statement_question(explanation: Explanation, rng: Random) -> GeneratedQuestion:
    mentioned = [item for item in get_mentioned_contributions(explanation) if abs(item.contribution) > item.noise][:4]
    # With reasons of only one sign, the true statement would stand out.
    if (
        len(mentioned) < 3
        or len({item.contribution > 0 for item in mentioned}) < 2
        or not _has_distinct_names(mentioned)
    ):
        return None
    true_item, *false_items = rng.sample(mentioned, len(mentioned))

    def format_statement(item: Contribution, *, is_true: bool) -> str:
        class_name = explanation.outcome if (item.contribution > 0) == is_true else explanation.opposite
        return f"This pushed towards “{format_class(explanation, class_name)}”: {get_feature_name(item)}."

    return (
        "Which statement is true?",
        format_statement(true_item, is_true=True),
        [format_statement(item, is_true=False) for item in false_items],
    )


def _build_agreement_question(explanation: Explanation, _: Random) -> GeneratedQuestion:
    """Ask for the respondent's own decision. This measures agreement with the model, not correctness."""
    other_class = explanation.opposite if explanation.decision == explanation.outcome else explanation.outcome
    decided, other = (f"“{format_class(explanation, name)}”" for name in (explanation.decision, other_class))
    return "If the decision were yours, what would it be?", decided, [other]


_QUESTIONS: dict[int, tuple[Callable[[Explanation, Random], GeneratedQuestion], str]] = {
    1: (_build_summary_question, "with one clear main reason"),
    2: (_build_counterfactual_question, "with a counterfactual that changes only reasons in the story"),
    3: (_build_statement_question, "whose story gives three reasons, on both sides"),
    4: (_build_agreement_question, "of any kind"),
}
