"""Compare the decision and the probability that a story states with the evidence."""

from collections.abc import Iterator

from plainwhy.stories.checker.prose.classes import ClassResolver
from plainwhy.stories.checker.prose.numbers import Number
from plainwhy.stories.checker.prose.sentence import Sentence
from plainwhy.stories.checker.prose.text import mask_parentheses
from plainwhy.stories.explanation import Finding

_MAX_DISTANCE = 60  # in characters, between a probability and its class


def check_decision(sentence: Sentence, classes: ClassResolver) -> Iterator[Finding]:
    case, expected = classes.case, classes.recorded_decision
    for span in sentence.tags.find_roles("verdict") if expected else ():
        if sentence.get_modality(span) == "asserted" and classes.resolve_span(sentence.tags, span) == -expected:
            decision = case.decision if case.decision is not None else case.outcome if expected > 0 else case.opposite
            detail = f'The decision is not "{case.outcome}".' if decision is None else f'The decision is "{decision}".'
            yield Finding(kind="outcome", quote=sentence.quote, detail=detail)


def check_score(sentence: Sentence, number: Number, classes: ClassResolver) -> Finding | None:
    """Return a finding if `number` is given as the probability or the estimate, and is wrong."""
    score = classes.case.score
    if score is None or sentence.get_number_role(number) != "score":
        return None
    if sentence.tags.get_modality(number.start, number.end) != "asserted":
        return None
    if not (classes.is_regression or number.is_percent or 0 <= number.value <= 1):
        return None
    spans = [] if classes.is_regression else sentence.tags.find_roles("target", "verdict")
    spans = [span for span in spans if max(span.start - number.end, number.start - span.end) < _MAX_DISTANCE]
    spans = [span for span in spans if mask_parentheses(sentence.text)[span.start] != " "]
    span = min(spans, key=lambda span: max(span.start - number.end, 2 * (number.start - span.end)), default=None)
    if span is None and any(mention.start < number.end for mention in sentence.mentions):
        return None  # it may be a value or the size of an effect
    side = int(classes.is_regression)
    # "With high certainty (2% probability)" may be about either class.
    if span and span.label == "target" and not sentence.text.endswith("(", 0, number.start):
        side = classes.resolve_span(sentence.tags, span)
    accepted = {1: [score], -1: [1 - score], 0: [score, 1 - score]}[side]
    if any(map(number.matches, accepted)):
        return None
    return Finding(kind="outcome", quote=sentence.quote, detail=f'"{classes.case.outcome}" scores {score:.4g}.')
