"""Judge a validation's or a monitoring run's figures with Great Expectations, and turn each failure into an alert."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd
from pydantic import BaseModel

from plainwhy.gates.suites import Check, Rule, Suite, run_suites

AlertKind = Literal[
    "input_drift", "reason_drift", "decision_drift", "disparity", "protected_reason",
    "performance", "stability", "faithfulness", "recourse",
]  # fmt: skip
Bound = Literal["at least", "at most"]


class Alert(BaseModel):
    kind: AlertKind
    feature: str | None  # the input or group column that it is about
    message: str


@dataclass(frozen=True)
class Measurement:
    figure: float
    feature: str | None
    message: str  # the alert's text, if the figure is out of bounds


@dataclass(frozen=True)
class Criterion:
    """A bound on each of `measurements`. It does not apply without a threshold or without any measurement."""

    key: str
    name: str
    kind: AlertKind
    bound: Bound
    threshold: float | None
    measurements: Sequence[Measurement]


class CriterionResult(BaseModel):
    key: str
    name: str
    bound: Bound
    threshold: float | None
    figure: float | None  # the worst measurement
    passed: bool | None  # None: not applicable


class Verdict(BaseModel):
    """The fields that validation.json and monitor.json share."""

    format_version: Literal[1] = 1
    passed: bool
    alerts: list[Alert]  # in the order of the criteria and their measurements, so the most important must come first
    criteria: list[CriterionResult]


def judge_criteria(criteria: Sequence[Criterion]) -> Verdict:
    """Return the verdict. A figure equal to its threshold passes, and one that is not a number fails."""
    suites = [
        _build_suite(item, item.threshold) for item in criteria if item.threshold is not None and item.measurements
    ]
    is_passed = {result.key: result.passed for result in run_suites(suites)}
    alerts, results = [], []
    for criterion in criteria:
        sign = 1 if criterion.bound == "at most" else -1
        if is_passed.get(criterion.key) is False:
            alerts += [
                Alert(kind=criterion.kind, feature=item.feature, message=item.message)
                for item in criterion.measurements
                if not sign * item.figure <= sign * (criterion.threshold or 0)
            ]
        figure = max((item.figure for item in criterion.measurements), key=lambda value: sign * value, default=None)
        fields = {name: getattr(criterion, name) for name in ("key", "name", "bound", "threshold")}
        results.append(CriterionResult(**fields, figure=figure, passed=is_passed.get(criterion.key)))
    return Verdict(passed=not alerts, alerts=alerts, criteria=results)


def _build_suite(criterion: Criterion, threshold: float) -> Suite:
    limit = {"max_value" if criterion.bound == "at most" else "min_value": threshold}
    check = Check("expect_column_values_to_be_between", {"column": "figure", **limit})
    table = pd.DataFrame({"figure": [item.figure for item in criterion.measurements]}, dtype=float)
    return Suite(criterion.key, table, [Rule(criterion.key, criterion.name, check, fix="")])
