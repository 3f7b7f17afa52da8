"""The thresholds of a monitoring run."""

import datetime
from pathlib import Path

from pydantic import Field

from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.files import StrictModel


class MonitorSettings(StrictModel):
    """A change alerts if it is statistically significant and its effect size exceeds its limit. None disables a limit.

    Attributes:
        false_alarm_rate: The largest share of unchanged batches that may alert, over all features and tests.
        max_input_drift: Cohen's h of a share of rows, such as those with a missing value. 0.2 is 50% to 60%.
        max_decision_drift: Cohen's h of a decision's share, or a regression's shift in standard deviations.
        max_contribution_drift: The change in a feature's contribution, in standard deviations of the model's output.
        max_top_reason_drift: Cohen's h of the share of decisions that have a feature as their top reason.
        allow_setup_change: If True, a changed model, threshold or feature set is reported without an alert.
        ignore: Features whose values are expected to change, such as a date. Their contributions are still compared.
    """

    false_alarm_rate: float = Field(0.05, gt=0, lt=1)
    max_input_drift: float | None = Field(0.2, ge=0, allow_inf_nan=False)
    max_decision_drift: float | None = Field(0.1, ge=0, allow_inf_nan=False)
    max_contribution_drift: float | None = Field(0.1, ge=0, allow_inf_nan=False)
    max_top_reason_drift: float | None = Field(0.2, ge=0, allow_inf_nan=False)
    allow_setup_change: bool = False
    ignore: tuple[str, ...] = ()


class MonitorParams(MonitorSettings):
    """The section `monitor` of params.yaml."""

    baseline: Path | None = None  # an explanations or evidence file; None: a sample of the background
    baseline_rows: int = Field(2000, ge=MIN_GROUP_ROWS, le=10_000)
    seed: int = Field(0, ge=0)
    history: Path | None = Path(".plainwhy/monitor-history.csv")  # None: keep none
    date: datetime.date | None = None  # the batch's date; None: the day of its first run
    block_release: bool = False  # if True, an alert fails the gate
