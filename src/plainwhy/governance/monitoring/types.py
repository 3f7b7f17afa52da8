"""The findings of a comparison. They hold aggregates only."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from plainwhy.data.schema import FeatureValue
from plainwhy.governance.verdict import Verdict

# new: a value that the baseline lacks. rare: any value of fewer than 20 rows. set_aside: the row was not explained.
Condition = Literal["missing", "new", "value", "rare", "above", "set_aside"]
Topic = Literal["setup", "input", "decision", "contribution", "top_reason"]


class Change(BaseModel):
    """One figure in both batches."""

    baseline: float
    current: float
    effect: float
    p_value: float  # adjusted for all tests of the run
    is_significant: bool

    @property
    def significant_effect(self) -> float:
        return self.effect if self.is_significant else 0.0


class ScaleChange(BaseModel):
    """The current values are distributed like the baseline's, multiplied by a constant."""

    baseline_median: float
    current_median: float
    excludes_zeros: bool


class InputChange(Change):
    """The share of rows that meet a condition on one input."""

    feature: str | None  # None: rows were set aside for a cause other than one feature
    condition: Condition
    value: FeatureValue | None = None
    excludes_missing: bool = False  # the shares are of the rows that have a value
    scale: ScaleChange | None = None


class ContributionChange(Change):
    feature: str
    # spread: the mean absolute deviation. curve: `current` is the mean absolute change at equal input values.
    measure: Literal["mean", "spread", "curve"]


class TopReasonChange(Change):
    feature: str


class Cause(BaseModel):
    source: Literal["feature", "threshold", "base"]  # base: the model's mean output over the background
    feature: str | None = None
    amount: float  # its part of `current - baseline`


class DecisionChange(Change):
    """The share of a class, or a regression's mean estimate."""

    decision: str | None  # None: a regression
    causes: list[Cause] = []  # empty if the change cannot be decomposed
    residual: float | None = None  # the part of the change that no cause accounts for


class SetupChange(BaseModel):
    part: Literal["model", "threshold", "background", "units", "outcome", "added", "removed"]
    baseline: str | float | None = None
    current: str | float | None = None
    feature: str | None = None  # the added or removed feature
    is_certain: bool = True  # False: the model's hash may differ only because the background does


class Findings(BaseModel):
    baseline_rows: int
    current_rows: int
    outcome: str | None  # the class that contributions are about; None for a regression, or for each row's own class
    units: Literal["probability", "log-odds", "target", "standard deviations"]  # of the contributions
    setup: list[SetupChange]
    decisions: list[DecisionChange]
    inputs: list[InputChange]  # each feature's largest change
    missing_values: list[InputChange]  # each feature that has any
    contributions: list[ContributionChange]  # each feature's largest change
    top_reason_decision: str | None  # the decisions that top reasons are counted among; None: all
    top_reasons: list[TopReasonChange]


class HistoryEntry(BaseModel):
    """One row of the history file."""

    model_config = ConfigDict(allow_inf_nan=False)

    format_version: int = Field(1, ge=1, le=1)
    date: date
    model: str
    threshold: float | None
    rows: int
    decision: str | None  # None: a regression
    mean_decision: float  # the share of the class `decision`, or the mean estimate
    missing_share: float  # of all cells
    top_reason: str | None
    top_reason_share: float | None
    input_drift: float
    contribution_drift: float
    alerts: int
    fingerprint: str = Field(pattern="^[0-9a-f]{32}$")


class MonitorReport(Verdict):
    """The content of monitor.json."""

    date: date
    model: str
    notes: list[str]  # what changed without an alert, and what could not be compared
    findings: Findings | None  # None: a pipeline's batch was too small to compare
    history: list[HistoryEntry] = []
