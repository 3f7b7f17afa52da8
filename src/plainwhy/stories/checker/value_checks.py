"""Compare parsed numbers, labels and class names with the evidence. This shares no code with the renderer."""

import math
import re
from collections.abc import Hashable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from babel.dates import format_date
from babel.numbers import parse_decimal

from plainwhy.data.schema import Feature, FeatureValue, Schema
from plainwhy.row_caches import register_row_cache
from plainwhy.stories.catalog import MAX_QUOTE_LENGTH, load_catalog, to_third_person
from plainwhy.stories.checker.grammar import Node
from plainwhy.stories.checker.types import CheckInput
from plainwhy.stories.margins import get_outcome_welcome

# Relative errors that the stated digits allow: six for a value, four for an estimate, and all for a change.
VALUE_TOLERANCE, ESTIMATE_TOLERANCE, EXACT_TOLERANCE = 5.01e-6, 5.01e-4, 1e-12
_parse_decimal = register_row_cache(lru_cache(maxsize=8192)(parse_decimal))


@register_row_cache
@lru_cache(maxsize=8192, typed=True)
def _normalize_label(text: Hashable) -> str:
    printable = "".join(char if char.isprintable() else " " for char in re.sub('["“”„«»]', "", str(text)))
    return " ".join(printable.split()).rstrip(".!? ")


class ValueChecker:
    def __init__(self, vocabulary: Schema, language: str, *, is_third_person: bool = False) -> None:
        self.vocabulary, self.language, self.is_third_person = vocabulary, language, is_third_person
        self.locale = load_catalog(language).locale

    def parse_number(self, node: Node) -> tuple[float, float]:
        """Return the number in an amount or a percentage, and half a unit of its last digit."""
        number = _parse_decimal(node["number"].text.replace(" ", ""), locale=self.locale)
        sign = -1 if "sign" in node.children and node["sign"].key == "minus" else 1
        return sign * float(number), 0.5 * 10.0 ** int(number.as_tuple().exponent)

    def matches_amount(self, node: Node, number: float, units: tuple[str, ...] = ("",), *, tolerance: float) -> bool:
        stated, half_unit = self.parse_number(node)
        unit = node["unit"].text if "unit" in node.children else "%" if node.key == "percent" else ""
        is_unit_valid = any(_normalize_label(unit) == _normalize_label(item) for item in units) or (
            abs(stated) == 1 and f"{unit}s" in units
        )
        # The slack absorbs floating-point error.
        is_rounding = abs(stated - number) <= half_unit * (1 + 1e-9) + 1e-14 * abs(number)
        return is_unit_valid and is_rounding and math.isclose(stated, number, rel_tol=tolerance)

    def matches_estimate(self, node: Node, number: float | None) -> bool:
        units = (self.vocabulary.voice.unit,)
        return number is not None and self.matches_amount(node, number, units, tolerance=ESTIMATE_TOLERANCE)

    def matches_label(self, text: str, label: str) -> bool:
        expected = to_third_person(label, self.language) if self.is_third_person else label
        return _normalize_label(text) == _normalize_label(expected)

    def matches_value(
        self,
        node: Node,
        feature: Feature,
        value: FeatureValue | None,
        *,
        rounded: float | None = None,
        exact: bool = False,
    ) -> bool:
        """Return whether the `value` message `node` states `value`, or `rounded` as an approximation of it."""
        if value is None:
            return False
        if label := next((level.label for level in feature.levels if level.value == value), ""):
            return node.key in ("label", "quoted") and self.matches_label(node.text, label)
        if node.key == "date":
            return self._matches_date(node.text, str(value))
        if node.key == "quoted":
            return (feature.kind != "number" or isinstance(value, str)) and self._matches_cell(node.text, value)
        if node.key == "label" or isinstance(value, str):
            return False
        units = (feature.unit, feature.unit_one or feature.unit)
        if node.key == "rounded":
            is_near = rounded is not None and math.isclose(rounded, value, rel_tol=0.0501)
            return is_near and self.matches_amount(node["amount"], rounded or 0, units, tolerance=VALUE_TOLERANCE)
        return self.matches_amount(
            node["amount"], value, units, tolerance=EXACT_TOLERANCE if exact else VALUE_TOLERANCE
        )

    def _matches_cell(self, text: str, value: FeatureValue) -> bool:
        stated = _normalize_label(text)
        if isinstance(value, bool):
            catalog = load_catalog(self.language)
            return stated == (catalog.affirmative if value else catalog.negative)
        if not isinstance(value, str):
            with suppress(ValueError):
                return math.isclose(float(stated.replace(",", "")), value, rel_tol=VALUE_TOLERANCE)
        is_cut = len(str(value)) > MAX_QUOTE_LENGTH and stated == _normalize_label(f"{str(value)[:MAX_QUOTE_LENGTH]}…")
        return is_cut or stated == _normalize_label(value)

    def _matches_date(self, text: str, value: str) -> bool:
        try:
            expected = format_date(datetime.fromisoformat(value), "long", locale=self.locale)
        except ValueError:
            return False
        first_day = load_catalog(self.language).first_day
        return not value[10:].strip(" T0:") and re.sub(rf"\b{first_day}\b", "1", text).split() == expected.split()

    def matches_class(self, node: Node, name: object) -> bool:
        """Return whether `node` names the class `name`, and no other class goes by the same words."""
        verdicts = self.vocabulary.voice.verdicts
        if node.payload is not None:  # a phrase of one verdict
            field = {"verdict": "says", "verb": "label"}.get(node.group, node.group)
            texts = [getattr(verdict, field) for verdict in verdicts.values()]
            return node.payload == str(name) and texts.count(getattr(verdicts[node.payload], field)) == 1
        labels = self.vocabulary.voice.map_class_labels()
        labelled = [key for key, label in labels.items() if self.matches_label(node.text, label)]
        return labelled == [str(name)] if labelled else self._matches_cell(node.text, str(name))

    def get_effect_sign(self, node: Node, case: CheckInput) -> int:
        """Return 1 if the effect `node` raises the outcome's score, -1 if it lowers it, and 0 if it fits neither."""
        polarity = 1 if node.key in ("raised", "more likely", "for") else -1
        if node.key in ("raised", "lowered"):
            return polarity * (case.units == "target")
        if "result" in node.children:
            is_outcome, is_opposite = (
                self.matches_class(node["result"], name) for name in (case.outcome, case.opposite)
            )
            return polarity * (is_outcome - is_opposite)
        is_welcome = get_outcome_welcome(case, self.vocabulary.voice)
        return 0 if is_welcome is None else polarity if is_welcome else -polarity
