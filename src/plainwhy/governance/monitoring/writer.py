"""Write findings as sentences. checker.py reads them back with code of its own."""

import re
from dataclasses import dataclass

from plainwhy.data.formatting import format_number
from plainwhy.governance.monitoring.types import (
    Cause,
    Change,
    ContributionChange,
    DecisionChange,
    Findings,
    InputChange,
    SetupChange,
    TopReasonChange,
)
from plainwhy.governance.monitoring.vocabulary import AlertVocabulary

MAX_QUOTATION_LENGTH = 80
# The range of a cause's amount, relative to the whole change, that is stated as "about all of it".
MIN_WHOLE_RATIO, MAX_WHOLE_RATIO = 0.9, 1.2
_CAUSE_NAMES = {"threshold": "the new threshold", "base": "the new model's average score"}


def quote_text(text: object) -> str:
    cleaned = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", re.sub("[“”]", '"', str(text))).strip()
    return f"“{cleaned[:MAX_QUOTATION_LENGTH]}{'…' if len(cleaned) > MAX_QUOTATION_LENGTH else ''}”"


def select_percent_decimals(change: Change) -> int:
    """Return the fewest decimals that show the difference, and round no partial share to 0% or 100%."""
    for decimals in range(6):
        step = 10.0 ** -(decimals + 2)
        is_clear = all(share in (0, 1) or step <= share <= 1 - step for share in (change.baseline, change.current))
        if is_clear and not 0 < abs(change.current - change.baseline) < 3 * step:
            break
    return decimals


def format_shares(change: Change) -> tuple[str, str]:
    decimals = select_percent_decimals(change)
    before, after = (f"{share:.{decimals if 0 < share < 1 else 0}%}" for share in (change.baseline, change.current))
    return before, after


def format_amounts(change: Change, unit: str) -> tuple[str, str]:
    """Format both figures with the fewest digits that tell them apart."""
    for digits in range(3, 16):
        before, after = (format_number(number, unit, digits=digits) for number in (change.baseline, change.current))
        if before != after:
            break
    return before, after


def _get_verb(change: Change) -> str:
    return "rose" if change.current > change.baseline else "fell"


def _format_comparison(change: Change, rows: str) -> str:
    before, after = format_shares(change)
    return f"in {after} of {rows}, {'up' if change.current > change.baseline else 'down'} from {before}"


@dataclass(frozen=True)
class AlertWriter:
    findings: Findings
    vocabulary: AlertVocabulary

    def quote_feature(self, feature: str | None) -> str:
        return quote_text(self.vocabulary.names.get(feature or "", feature))

    def quote_class(self, name: object) -> str:
        return quote_text(self.vocabulary.class_labels.get(str(name), name))

    def get_contribution_unit(self) -> str:
        units = self.findings.units
        return {"target": self.vocabulary.estimate_unit, "probability": "in probability"}.get(units, units)

    def write_condition(self, change: InputChange) -> str:
        feature, value = change.feature or "", change.value
        if change.condition == "above":
            return f"is above {format_number(float(value or 0), self.vocabulary.units.get(feature, ''), digits=15)}"
        if value is None:
            return {"missing": "is missing", "rare": "has a rare value"}.get(
                change.condition, "prevented an explanation"
            )
        label = self.vocabulary.value_labels.get(
            (feature, value), f"{value:.15g}" if isinstance(value, float) else value
        )
        return f"{'has the new value' if change.condition == 'new' else 'is'} {quote_text(label)}"

    def _write_predicate(self, change: InputChange) -> str:
        if scale := change.scale:
            ratio, unit = (
                scale.current_median / scale.baseline_median,
                self.vocabulary.units.get(change.feature or "", ""),
            )
            factor = format_number(float(f"{max(ratio, 1 / ratio):.2g}"))
            before, after = (
                format_number(median, unit, digits=3) for median in (scale.baseline_median, scale.current_median)
            )
            return (
                f"is about {factor} times {'larger' if ratio > 1 else 'smaller'}, as if its unit had changed: its "
                f"median{' without zeros' if scale.excludes_zeros else ''} went from {before} to {after}"
            )
        rows = "rows with a value" if change.excludes_missing else "rows"
        if change.condition in ("new", "set_aside"):
            return f"{self.write_condition(change)} in {format_shares(change)[1]} of {rows}"
        return f"{self.write_condition(change)} {_format_comparison(change, rows)}"

    def write_input(self, change: InputChange) -> str:
        subject = "An error not traced to one input" if change.feature is None else self.quote_feature(change.feature)
        return f"{subject} {self._write_predicate(change)}."

    def write_decision(self, change: DecisionChange, cause: Cause | None, related: InputChange | None) -> str:
        """`related` is the change in the input of `cause`, or without a cause, one that merely coincides."""
        if change.decision is None:
            subject, (before, after) = "The average estimate", format_amounts(change, self.vocabulary.estimate_unit)
        else:
            subject, (before, after) = (
                f"The share of {self.quote_class(change.decision)} decisions",
                format_shares(change),
            )
        start = f"{subject} {_get_verb(change)} from {before} to {after}"
        if cause is None and related:
            return f"{start}; at the same time, {self.write_input(related)}"
        if cause is None:
            return f"{start}; no single cause was established."
        name = _CAUSE_NAMES.get(cause.source) or self.quote_feature(cause.feature)
        clause = f", which {self._write_predicate(related)}" if related else ""
        return f"{start}; {self._write_amount(change, cause)} from {name}{clause}."

    def _write_amount(self, change: DecisionChange, cause: Cause) -> str:
        if change.decision is None:
            amount = format_number(abs(cause.amount), self.vocabulary.estimate_unit, digits=2)
            return f"a {'rise' if cause.amount > 0 else 'fall'} of about {amount} comes"
        decimals = select_percent_decimals(change)
        before, after = (float(text.removesuffix("%")) for text in format_shares(change))
        points, total = (f"{abs(number):.{decimals}f}" for number in (100 * cause.amount, after - before))
        ratio = cause.amount / (change.current - change.baseline)
        if ratio > MAX_WHOLE_RATIO:
            return f"about {points} points, partly offset elsewhere, come"
        if ratio > MIN_WHOLE_RATIO:
            return "about all of it comes"
        return f"about {points} of the {total} points {'comes' if points == '1' else 'come'}"

    def write_contribution(self, change: ContributionChange) -> str:
        name, unit = self.quote_feature(change.feature), self.get_contribution_unit()
        if change.measure == "curve":
            amount = format_number(change.current, unit, digits=2)
            start = f"For similar values, the contribution of {name} changed by {amount} on average"
        else:
            before = format_amounts(change, unit if self.findings.units == "target" else "")[0]
            after = format_amounts(change, unit)[1]
            measure = "average" if change.measure == "mean" else "spread of the"
            outcome = f" towards {self.quote_class(self.findings.outcome)}" if self.findings.outcome else ""
            if not outcome and self.findings.units != "target":
                outcome = " towards each row's own class"
            start = f"The {measure} contribution of {name}{outcome} {_get_verb(change)} from {before} to {after}"
        return f"{start}; {self._write_context(change.feature)}."

    def write_top_reason(self, change: TopReasonChange) -> str:
        decision = self.findings.top_reason_decision
        rows = "decisions" if decision is None else f"{self.quote_class(decision)} decisions"
        start = f"{self.quote_feature(change.feature)} is the top reason {_format_comparison(change, rows)}"
        return f"{start}; {self._write_context(change.feature)}."

    def _write_context(self, feature: str) -> str:
        changed_inputs = {change.feature for change in self.findings.inputs if change.is_significant}
        if feature in changed_inputs:
            return "its values changed too"
        if any(change.part == "model" and change.is_certain for change in self.findings.setup):
            return "the model changed too"
        return "other inputs changed too" if changed_inputs else "no change in the inputs was detected"

    def write_setup(self, change: SetupChange, feature: str | None) -> str:
        """`feature` is the one whose contribution changed most under a new model."""
        if change.part in ("added", "removed"):
            verb = "now reads" if change.part == "added" else "no longer reads"
            return f"The model {verb} {self.quote_feature(change.feature)}."
        if change.part == "threshold":
            before, after = (
                "none" if value is None else format_number(float(value)) for value in (change.baseline, change.current)
            )
            return f"The threshold changed from {before} to {after}."
        clause = f"; the contribution of {self.quote_feature(feature)} changed most" if feature else ""
        versions = f"from version {quote_text(change.baseline)} to {quote_text(change.current)}"
        return f"The model {'changed' if change.is_certain else 'may have changed'}, {versions}{clause}."
