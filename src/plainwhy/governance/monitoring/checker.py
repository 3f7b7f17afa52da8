"""Parse an alert's sentence, and compare its figures, directions and names with the findings.

It shares no code with the writer, which import-linter enforces. A sentence outside its grammar fails.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from plainwhy.governance.monitoring.types import Change, DecisionChange, Findings, InputChange
from plainwhy.governance.monitoring.vocabulary import AlertVocabulary

_NUMBER = r"\d(?:[\d,]*\d)?(?:\.\d+)?"
_TOKENS = {"quoted": "“(?P<{}>[^“”]*)”", "number": f"(?P<{{}}>{_NUMBER})", "text": "(?P<{}>.+?)"}


def _match(pattern: str, text: str) -> dict[str, Any] | None:
    """Match a regular expression in which {quoted:name}, {number:name} and {text:name} are named groups."""
    expanded = re.sub(r"\{(\w+):(\w+)\}", lambda token: _TOKENS[token[1]].format(token[2]), pattern)
    return match.groupdict() if (match := re.fullmatch(expanded, text)) else None


def _get_step(text: str) -> float:
    return 10.0 ** int(Decimal(text.replace(",", "")).as_tuple().exponent)


def _is_rounded(text: str, expected: float, *, steps: float = 0.5) -> bool:
    return abs(float(text.replace(",", "")) - expected) <= steps * _get_step(text) + 1e-12 * abs(expected)


def _is_share(text: str, expected: float) -> bool:
    return _is_rounded(text, 100 * expected) and (float(text) in (0, 100)) == (expected in (0, 1))


def _is_amount(text: str, expected: float, unit: str) -> bool:
    parts = _match("(?P<sign>-?)(?P<currency>[$€£]?){number:number} ?(?P<unit>.*)", text)
    if not parts or parts["currency"] + parts["unit"] not in (unit, unit.removesuffix("s")):
        return False
    number = parts["sign"] + parts["number"]
    return _is_rounded(number, expected) and abs(float(number.replace(",", "")) - expected) <= 0.05 * abs(expected)


def _is_name(text: str | None, expected: object) -> bool:
    if text is None or expected is None:
        return text is None and expected is None
    stated, actual = ("".join(filter(str.isprintable, re.sub('[\\s"“”]', "", item))) for item in (text, str(expected)))
    return stated == actual or (stated.endswith("…") and len(text) > 40 and actual.startswith(stated[:-1]))


def _is_direction(word: str, change: Change) -> bool:
    return change.current > change.baseline if word in ("rose", "up") else change.current < change.baseline


def _are_shares(parts: dict[str, Any], change: Change) -> bool:
    return (
        _is_share(parts["before"], change.baseline)
        and _is_share(parts["after"], change.current)
        and _is_direction(parts["direction"], change)
    )


@dataclass(frozen=True)
class AlertChecker:
    findings: Findings
    vocabulary: AlertVocabulary

    def check_sentence(self, sentence: str, feature: str | None) -> bool:
        """Return whether `sentence` is true of the findings, and blames `feature`."""
        checks = (self._check_setup, self._check_decision, self._check_input, self._check_reason)
        return sentence.endswith(".") and any(check(sentence[:-1], feature) for check in checks)

    def _is_feature(self, text: str | None, feature: str | None) -> bool:
        return _is_name(text, self.vocabulary.names.get(feature or "", feature))

    def _is_class(self, text: str | None, name: str | None) -> bool:
        return _is_name(text, None if name is None else self.vocabulary.class_labels.get(name, name))

    def _select_significant(self, changes: Sequence[Any], feature: str | None) -> list[Any]:
        return [change for change in changes if change.feature == feature and change.is_significant]

    def _check_setup(self, text: str, feature: str | None) -> bool:
        changes = {(change.part, change.feature): change for change in self.findings.setup}
        if parts := _match("The model (?P<verb>now|no longer) reads {quoted:name}", text):
            is_listed = ("added" if parts["verb"] == "now" else "removed", feature) in changes
            return is_listed and self._is_feature(parts["name"], feature)
        if parts := _match(r"The threshold changed from (?P<before>none|[\d.]+) to (?P<after>none|[\d.]+)", text):
            stated = [None if item == "none" else float(item) for item in parts.values()]
            change = changes.get(("threshold", feature))
            return change is not None and stated == [change.baseline, change.current]
        parts = _match(
            "The model (?P<hedge>may have )?changed, from version {quoted:before} to {quoted:after}"
            "(?:; the contribution of {quoted:name} changed most)?",
            text,
        )
        if not parts or not (change := changes.get(("model", None))):
            return False
        effects = {item.feature: item.effect for item in self.findings.contributions if item.is_significant}
        return (
            _is_name(parts["before"], change.baseline)
            and _is_name(parts["after"], change.current)
            and bool(parts["hedge"]) != change.is_certain
            and self._is_feature(parts["name"], feature)
            and (feature is None or effects.get(feature, -1) + 1e-9 >= max(effects.values(), default=0))
        )

    def _check_input(self, text: str, feature: str | None) -> bool:
        parts = _match("(?:{quoted:name}|An error not traced to one input) {text:predicate}", text)
        return bool(
            parts and self._is_feature(parts["name"], feature) and self._check_predicate(parts["predicate"], feature)
        )

    def _check_predicate(self, text: str, feature: str | None) -> bool:
        changes = self._select_significant(self.findings.inputs, feature)
        return any(self._check_scale(text, change) or self._check_share(text, change) for change in changes)

    def _check_scale(self, text: str, change: InputChange) -> bool:
        parts = _match(
            "is about {number:factor} times (?P<size>larger|smaller), as if its unit had changed: "
            "its median(?P<zeros> without zeros)? went from {text:before} to {text:after}",
            text,
        )
        if not parts or not (scale := change.scale):
            return False
        unit, factor = self.vocabulary.units.get(change.feature or "", ""), float(parts["factor"].replace(",", ""))
        implied_median = scale.baseline_median * factor ** (1 if parts["size"] == "larger" else -1)
        return (
            factor > 1
            and abs(implied_median / scale.current_median - 1) <= 0.051
            and bool(parts["zeros"]) == scale.excludes_zeros
            and _is_amount(parts["before"], scale.baseline_median, unit)
            and _is_amount(parts["after"], scale.current_median, unit)
        )

    def _check_share(self, text: str, change: InputChange) -> bool:
        parts = _match(
            "{text:condition} in {number:after}% of rows(?P<present> with a value)?"
            "(?:, (?P<direction>up|down) from {number:before}%)?",
            text,
        )
        if not parts or bool(parts["present"]) != change.excludes_missing:
            return False
        is_true = _are_shares(parts, change) if parts["direction"] else _is_share(parts["after"], change.current)
        return is_true and self._check_condition(parts["condition"], change)

    def _check_condition(self, text: str, change: InputChange) -> bool:
        feature, value = change.feature or "", change.value
        if value is None:
            conditions = {"is missing": "missing", "has a rare value": "rare", "prevented an explanation": "set_aside"}
            return conditions.get(text) == change.condition
        if parts := _match("is above {text:cut}", text):
            return change.condition == "above" and _is_amount(
                parts["cut"], float(value), self.vocabulary.units.get(feature, "")
            )
        parts = _match("(?:is|(?P<new>has the new value)) {quoted:label}", text)
        if not parts or change.condition == "above" or (parts["new"] and change.baseline):
            return False
        if isinstance(value, float) and (feature, value) not in self.vocabulary.value_labels:
            return bool(re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", parts["label"])) and abs(
                float(parts["label"]) - value
            ) <= 1e-12 * abs(value)
        return _is_name(parts["label"], self.vocabulary.value_labels.get((feature, value), value))

    def _check_decision(self, text: str, feature: str | None) -> bool:
        movement = " (?P<direction>rose|fell) from "
        for change in (change for change in self.findings.decisions if change.is_significant):
            if change.decision is None:
                parts = _match("The average estimate" + movement + "{text:before} to {text:after}; {text:cause}", text)
                is_true = (
                    parts
                    and _is_amount(parts["before"], change.baseline, self.vocabulary.estimate_unit)
                    and _is_amount(parts["after"], change.current, self.vocabulary.estimate_unit)
                    and _is_direction(parts["direction"], change)
                )
            else:
                pattern = (
                    "The share of {quoted:name} decisions"
                    + movement
                    + "{number:before}% to {number:after}%; {text:cause}"
                )
                parts = _match(pattern, text)
                is_true = parts and self._is_class(parts["name"], change.decision) and _are_shares(parts, change)
            if parts and is_true:
                return self._check_cause(parts["cause"], change, feature)
        return False

    def _check_cause(self, text: str, change: DecisionChange, feature: str | None) -> bool:
        if text == "no single cause was established":
            return feature is None
        if parts := _match("at the same time, {text:clause}", text):
            return self._check_input(parts["clause"], feature)
        parts = _match(
            "{text:amount} comes? from (?:{quoted:name}(?:, which {text:predicate})?"
            "|(?P<threshold>the new threshold)|the new model's average score)",
            text,
        )
        if not parts or not self._is_feature(parts["name"], feature):
            return False
        source = "feature" if feature else "threshold" if parts["threshold"] else "base"
        amount = sum(cause.amount for cause in change.causes if (cause.source, cause.feature) == (source, feature))
        return (
            amount * (change.current - change.baseline) > 0
            and self._check_amount(parts["amount"], amount, change)
            and (not parts["predicate"] or self._check_predicate(parts["predicate"], feature))
        )

    def _check_amount(self, text: str, amount: float, change: DecisionChange) -> bool:
        if change.decision is None:
            parts = _match("a (?P<direction>rise|fall) of about {text:amount}", text)
            sign = 1 if parts and parts["direction"] == "rise" else -1
            return bool(parts and _is_amount(parts["amount"], sign * amount, self.vocabulary.estimate_unit))
        points, total = 100 * abs(amount), 100 * abs(change.current - change.baseline)
        if parts := _match("about {number:points} points, partly offset elsewhere,", text):
            return _is_rounded(parts["points"], points) and points > total
        if text == "about all of it":
            return 0.9 - 1e-9 <= points / total <= 1.2 + 1e-9
        if not (parts := _match("about {number:points} of the {number:total} points", text)):
            return False
        # The stated total is the difference of two rounded shares.
        return _is_rounded(parts["points"], points) and _is_rounded(parts["total"], total, steps=1)

    def _check_reason(self, text: str, feature: str | None) -> bool:
        claim, _, context = text.rpartition("; ")
        changed_inputs = [change.feature for change in self.findings.inputs if change.is_significant]
        is_true_by_context = {
            "its values changed too": feature in changed_inputs,
            "the model changed too": any(item.part == "model" and item.is_certain for item in self.findings.setup),
            "other inputs changed too": any(name != feature for name in changed_inputs),
            "no change in the inputs was detected": not changed_inputs,
        }
        is_true = self._check_top_reason(claim, feature) or self._check_contribution(claim, feature)
        return is_true and is_true_by_context.get(context, False)

    def _check_top_reason(self, text: str, feature: str | None) -> bool:
        parts = _match(
            "{quoted:name} is the top reason in {number:after}% of (?:{quoted:decision} )?decisions, "
            "(?P<direction>up|down) from {number:before}%",
            text,
        )
        return bool(
            parts
            and self._is_feature(parts["name"], feature)
            and self._is_class(parts["decision"], self.findings.top_reason_decision)
            and any(_are_shares(parts, item) for item in self._select_significant(self.findings.top_reasons, feature))
        )

    def _check_contribution(self, text: str, feature: str | None) -> bool:
        units = self.findings.units
        unit = (
            self.vocabulary.estimate_unit
            if units == "target"
            else "in probability"
            if units == "probability"
            else units
        )
        changes = {item.measure: item for item in self._select_significant(self.findings.contributions, feature)}
        if parts := _match(
            "For similar values, the contribution of {quoted:name} changed by {text:amount} on average", text
        ):
            is_true = "curve" in changes and _is_amount(parts["amount"], changes["curve"].current, unit)
            return is_true and self._is_feature(parts["name"], feature)
        parts = _match(
            "The (?:(?P<mean>average)|spread of the) contribution of {quoted:name}"
            "(?: towards (?:{quoted:outcome}|(?P<own_class>each row's own class)))? "
            "(?P<direction>rose|fell) from {text:before} to {text:after}",
            text,
        )
        return bool(
            parts
            and (change := changes.get("mean" if parts["mean"] else "spread"))
            and self._is_feature(parts["name"], feature)
            and self._is_class(parts["outcome"], self.findings.outcome)
            and bool(parts["own_class"]) == (self.findings.outcome is None and units != "target")
            and _is_direction(parts["direction"], change)
            and _is_amount(parts["before"], change.baseline, unit if units == "target" else "")
            and _is_amount(parts["after"], change.current, unit)
        )
