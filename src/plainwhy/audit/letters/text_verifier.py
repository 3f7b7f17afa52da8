"""Parse a letter's sentences back to values with the story grammar. This shares no code with the renderer."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, cached_property

from plainwhy.audit.letters.wording import LetterWording
from plainwhy.data.schema import Feature, FeatureValue
from plainwhy.evidence.types import Contribution
from plainwhy.stories.catalog import load_catalog
from plainwhy.stories.checker.grammar import Grammar, Node
from plainwhy.stories.checker.productions import create_grammar
from plainwhy.stories.checker.sentence_checks import SentenceChecker
from plainwhy.stories.checker.value_checks import ValueChecker
from plainwhy.stories.checker.verifier import get_sign
from plainwhy.stories.explanation import Explanation, Finding, FindingKind
from plainwhy.stories.explanation_builder import to_check_input

SlotCheck = Callable[[str], bool]

_DATE_FEATURE = Feature(kind="text", description="date")
# Half a unit of the last displayed digit, plus a margin for floating-point error.
PERCENT_TOLERANCE = 0.501  # a percentage rounded to an integer


def _split_template(template: str) -> list[str]:
    """Return literal text at the even indices and slot names at the odd ones."""
    return re.split(r"\{(\w+)\}", template)


@cache
def _compile_template(template: str) -> re.Pattern[str]:
    parts = _split_template(template)
    return re.compile(
        "".join(f"(?P<{part}>.+)" if n % 2 else re.escape(part) for n, part in enumerate(parts)), re.DOTALL
    )


def match_slots(template: str, text: str) -> dict[str, str] | None:
    match = _compile_template(template).fullmatch(text)
    return match.groupdict() if match else None


def matches_template(template: str, text: str, /, **checks: SlotCheck) -> bool:
    """Return whether `text` is `template` with a value in each slot that passes the slot's check.

    Every split is tried, because a label may contain the text between two slots, as in "from 100 to 500 DM to none".
    """

    def matches_from(parts: Sequence[str], rest: str) -> bool:
        if len(parts) == 1 or not rest.startswith(parts[0]):
            return len(parts) == 1 and rest == parts[0]
        rest = rest.removeprefix(parts[0])
        if len(parts) == 3:  # the last slot has only one possible end
            return rest.endswith(parts[2]) and checks[parts[1]](rest.removesuffix(parts[2]))
        return any(
            rest.startswith(parts[2], end) and checks[parts[1]](rest[:end]) and matches_from(parts[2:], rest[end:])
            for end in range(len(rest) + 1)
        )

    return matches_from(_split_template(template), text)


class TextVerifier:
    def __init__(self, evidence: Explanation, wording: LetterWording) -> None:
        self.evidence, self.wording, self.messages = evidence, wording, wording.messages
        self.findings: list[Finding] = []
        self._case, self._values = to_check_input(evidence), ValueChecker(wording.vocabulary, wording.language)

    @cached_property
    def _grammar(self) -> Grammar:
        return create_grammar(self.wording.vocabulary, self.wording.language)

    def _parse(self, group: str, text: str) -> list[Node]:
        """Return each reading of the whole of `text` as a message of `group`."""
        return [node for node, end in self._grammar.parse(group, text) if end == len(text)]

    def require(self, is_valid: object, kind: FindingKind, quote: str, detail: str, feature: str | None = None) -> None:
        if not is_valid:
            self.findings.append(Finding(kind=kind, feature=feature, quote=quote, detail=detail))

    def parse_number(self, text: str) -> float:
        """Parse `text` in the letter's locale. Return NaN if it is not a number without a unit."""
        nodes = (node for node in self._parse("amount", text) if node.key == "plain")
        return next((self._values.parse_number(node)[0] for node in nodes), math.nan)

    def matches_value(self, text: str, name: str, value: FeatureValue | None, *, exact: bool = False) -> bool:
        feature, values = self.wording.vocabulary.features[name], self._values
        if value is None:
            return text == self.messages.no_record
        if label := next((level.label for level in feature.levels if level.value == value), ""):
            return text == label
        return any(
            values.matches_value(node, feature, value, exact=exact)
            # A story may truncate a text, but a letter must give all of it.
            and not (node.key == "quoted" and isinstance(value, str) and not values.matches_label(text, value))
            for node in self._parse("value", text)
        )

    def matches_result(self, text: str, result: str | float) -> bool:
        """Return whether `text` states the class or the estimate `result`."""
        if isinstance(result, str):
            return any(self._values.matches_class(node, result) for node in self._parse("result", text))
        return any(self._values.matches_estimate(node, result) for node in self._parse("amount", text))

    def matches_effect(self, text: str, item: Contribution, *, is_slight: bool = False) -> bool:
        nodes = self._parse("slight_effect" if is_slight else "effect", text)
        return any(self._values.get_effect_sign(node, self._case) == get_sign(item) for node in nodes)

    def matches_context(self, text: str, item: Contribution, kind: str | None) -> bool:
        return any(
            node.key == kind and not SentenceChecker(node, self._case, self._values, [], item).check().findings
            for node in self._parse("sentence", text)
        )

    def matches_change(self, line: str, name: str, old: FeatureValue | None, new: FeatureValue | None) -> bool:
        return matches_template(
            self.messages.change,
            line,
            feature=lambda text: text == self.wording.feature_labels[name],
            value=lambda text: self.matches_value(text, name, new, exact=True),
            old=lambda text: self.matches_value(text, name, old),
        )

    def matches_date(self, text: str, day: date) -> bool:
        nodes = self._parse("value", text)
        return any(self._values.matches_value(node, _DATE_FEATURE, day.isoformat()) for node in nodes)

    def matches_quotation(self, text: str, quotation: str) -> bool:
        template = load_catalog(self.wording.language).quote
        return matches_template(template, text, text=lambda quoted: quoted == quotation.strip())

    def build_fact_checks(self, item: Contribution) -> dict[str, SlotCheck]:
        return {
            "feature": lambda text: text == self.wording.feature_labels[item.feature],
            "value": lambda text: self.matches_value(text, item.feature, item.value),
        }
