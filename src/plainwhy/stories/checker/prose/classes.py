"""Map a phrase to a side: 1 for the record's outcome, -1 for its opposite, 0 for neither."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from plainwhy.stories.checker.prose.numbers import parse_numbers
from plainwhy.stories.checker.prose.tagger import Span, TaggedText, tag_texts
from plainwhy.stories.checker.prose.text import NEGATION, compile_pattern, get_content_stems, mask_parentheses
from plainwhy.stories.checker.types import CheckInput

_IMPLICIT_NEGATION = compile_pattern(r"""
    \b(?:avoid\w*|miss(?:ing|es|ed)? out|absence of|free(?: of| from|$)|fail\w* to
    |low(?:er)?[- ](?:risk|chance|probability|likelihood))\b
""")
_POLAR_CLASS = compile_pattern(
    r"\b(?:(?P<positive>positive)|negative) (?:class\w*|diagnos|predict|outcome|result|decision)"
)
_CLASS_NUMBER = compile_pattern(r"\b(?:class|outcome|label) (?:of |is |as )?[\"']?(\d+)\b(?![.,]\d|%)")
_SUBJECT = compile_pattern(r"^(?:the|this|your) \w+ (?=\w)")
_RISK = compile_pattern(r"\brisks?\b")
_NAMED_RISK = compile_pattern(r"\brisks? of (?P<after>[\w'-]+(?: [\w'-]+){0,2})|(?P<before>[\w-]+) risks?\b(?! of)")
_MIN_VALENCE = 0.4


def get_negation_sign(text: str) -> int:
    return -1 if (len(NEGATION.findall(text)) + len(_IMPLICIT_NEGATION.findall(text))) % 2 else 1


def _round_valence(valence: float) -> int:
    return 0 if abs(valence) < _MIN_VALENCE else 1 if valence > 0 else -1


@lru_cache(maxsize=256)
def _estimate_valence(wording: str) -> float:
    """Return the valence of a class name, from -1 to 1."""
    predicate = _SUBJECT.sub("", wording)[:200]
    if not get_content_stems(predicate):
        return 0
    prefix = "the probability of" if predicate == wording else f"the probability that {wording.removesuffix(predicate)}"
    text = f"This raised {prefix.strip()[:200]} {predicate}."
    return tag_texts([text])[0].get_valence(len(text) - len(predicate) - 1, len(text) - 1) * get_negation_sign(wording)


class ClassResolver:
    """The wordings of one record's outcome, opposite and decision."""

    def __init__(self, case: CheckInput, sentences: Sequence[TaggedText]) -> None:
        self.case = case
        self.is_regression = case.units == "target"
        self._is_second_person = bool(re.search(r"\b[Yy]our?\b", case.story))
        self._sentences = sentences
        self._verdicts = case.vocabulary.voice.verdicts if case.vocabulary else {}
        labels = {str(label) for label in (case.opposite, case.decision, *self._verdicts) if label is not None}
        self._other_labels = [] if self.is_regression else sorted(labels - {str(case.outcome)})
        self._outcome = self._get_wording(str(case.outcome))
        self._opposite = " ".join(map(self._get_wording, self._other_labels))
        self.stems = get_content_stems(f"{self._outcome} {self._opposite}")

    def _get_wording(self, label: str) -> str:
        verdict = self._verdicts.get(label)
        return f"{label} {verdict.says if verdict else ''}".replace("_", " ").strip()

    @cached_property
    def recorded_decision(self) -> int:
        """The side that was decided according to the evidence, or 0 if it does not say."""
        case = self.case
        if self.is_regression:
            return 0
        if case.decision is not None:
            return 1 if str(case.decision) == str(case.outcome) else -1
        if case.score is None or not 0 <= case.score <= 1:
            return 0
        if case.threshold is not None:
            return 1 if case.score >= case.threshold else -1
        return 1 if case.score > 0.8 else -1 if case.score < 0.1 else 0  # beyond any usual threshold

    @cached_property
    def decision(self) -> int:
        """The side that "this prediction" refers to."""
        if self.recorded_decision:
            return self.recorded_decision
        stated: float = sum(self.resolve_span(tags, span) for tags, span in self._list_verdicts())
        if self.case.score is not None and not self.is_regression:
            return 1 if stated + 5 * (self.case.score - 0.5) >= 0 else -1  # near 0.5, the story's word decides
        total = sum(item.contribution for item in self.case.contributions)
        return 1 if (stated or total) >= 0 else -1

    @property
    def positive_side(self) -> int:
        """The side that "positive" means: the outcome, or good news if the story addresses the person."""
        return (self.favorable_side or 1) if self._is_second_person else 1

    def _list_verdicts(self) -> list[tuple[TaggedText, Span]]:
        pairs = ((tags, span) for tags in self._sentences for span in tags.find_roles("verdict"))
        return [(tags, span) for tags, span in pairs if tags.get_modality(span.start, span.end) == "asserted"]

    @property
    def is_favorable_side_known(self) -> bool:
        return self.is_regression or str(self.case.outcome) in self._verdicts

    @cached_property
    def favorable_side(self) -> int:
        """The side that is good news, or 0 if unknown. `directions.infer_favorable_side` may overrule an estimate."""
        if verdict := self._verdicts.get(str(self.case.outcome)):
            return 1 if verdict.welcome else -1
        if self.is_regression:
            return 1
        if get_content_stems(self._outcome) - get_content_stems("true false"):
            side = _round_valence(_estimate_valence(self._outcome) - _estimate_valence(self._opposite))
        else:  # a bare label such as 1 means what the story's decision says
            verdicts = (self._get_valence(tags, span) for tags, span in self._list_verdicts())
            side = next(verdicts, 0) * (self.recorded_decision or int(self.case.score is None))
        return side or (-get_negation_sign(self._outcome) if _RISK.search(self.case.story) else 0)

    def count_risk_cues(self) -> int:
        """Count the story's signs that the outcome is the risk, as in "claim risk", less those for its opposite."""
        if _RISK.search(f"{self._outcome} {self._opposite}"):
            return 0
        count, outcome = 0, get_content_stems(_SUBJECT.sub("", self._outcome))
        for tags in self._sentences:
            for match in _NAMED_RISK.finditer(tags.text):
                if get_content_stems(phrase := match["before"] or match["after"]) & outcome:
                    count += get_negation_sign(phrase) * get_negation_sign(self._outcome)
            score, spans = self.case.score, tags.find_roles("target")
            if score is not None and len(spans) == 1 and tags.text.endswith("risk", 0, spans[0].end):
                numbers = [each for each in parse_numbers(tags.text) if each.is_percent and not each.bound]
                count += sum(each.matches(score) - each.matches(1 - score) for each in numbers)
        return count

    def _get_valence(self, tags: TaggedText, span: Span) -> int:
        phrase = tags.text[span.start : span.end]
        if _RISK.fullmatch(phrase):  # in "the low-risk prediction", the tagger puts "low" in the direction
            return -1
        return get_negation_sign(phrase) * _round_valence(tags.get_valence(span.start, span.end))

    def resolve_span(self, tags: TaggedText, span: Span) -> int:
        """Return the side that a target or a verdict names."""
        if self.is_regression:
            return int(span.label == "target")
        phrase = mask_parentheses(tags.text[span.start : span.end]).partition("(")[0]
        sign = get_negation_sign(phrase)
        if polar := _POLAR_CLASS.search(tags.text, max(0, span.start - 9), span.end + 10):
            return sign * (1 if polar["positive"] else -1) * self.positive_side
        if number := _CLASS_NUMBER.search(mask_parentheses(tags.text)[span.start : span.end + 3]):
            return sign * (1 if number[1] == (self._outcome if self._outcome.isdigit() else "1") else -1)
        stems = get_content_stems(phrase)
        outcome, opposite = (get_content_stems(_SUBJECT.sub("", text)) for text in (self._outcome, self._opposite))
        outcome_side = sign * get_negation_sign(self._outcome)
        by_valence = self._get_valence(tags, span) * self.favorable_side
        names_outcome, names_opposite = stems & (outcome - opposite), stems & (opposite - outcome)
        if names_opposite and not names_outcome:
            return -sign * get_negation_sign(self._opposite)
        # Sharing some words is not enough: "a bad risk" and "the risk" are the opposite of "a good risk".
        if outcome and (outcome <= stems or (names_outcome and opposite and not names_opposite)):
            return outcome_side
        return by_valence or (outcome_side if stems & outcome else 0)
