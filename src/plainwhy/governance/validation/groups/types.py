"""The group figures in validation.json. A figure is None or absent where too few rows lie behind it."""

from pydantic import BaseModel

from plainwhy.governance.validation.intervals import Estimate


class ReasonShare(BaseModel):
    feature: str
    description: str
    share: Estimate  # of the adverse decisions, with the feature as the first reason


class GroupFigures(BaseModel):
    label: str
    row_count: int
    decision_rates: dict[str, Estimate] = {}  # by the decision's label
    mean_estimate: Estimate | None = None  # of a regression
    errors: dict[str, Estimate] = {}  # error_rate, false_positive_rate, false_negative_rate; or mae, bias
    top_reasons: list[ReasonShare] = []
    recourse: Estimate | None = None  # the share of adverse decisions with a counterfactual
    recourse_changes: Estimate | None = None  # the mean number of features that it changes
    recourse_distance: Estimate | None = None  # the mean sum of its shifts in quantile; a new category counts 1


class GapSource(BaseModel):
    feature: str
    description: str
    difference: Estimate  # of its mean contribution: the higher group minus the lower
    share: float  # of the gap in score; the shares can exceed 1 together, if other features narrow the gap
    membership_auc: float  # how well its values alone tell the two groups apart; 0.5 is chance
    is_proxy: bool


class Disparity(BaseModel):
    """The pair of groups and the rate whose ratio is most clearly under the limit, or else clearly lowest."""

    decision: str | None  # None: the mean estimate of a regression
    lower_group: str
    higher_group: str
    lower: float
    higher: float
    ratio: Estimate  # lower / higher; its interval is widened for the number of comparisons
    comparison_count: int
    score_gap: Estimate | None = None  # in the units of the contributions
    sources: list[GapSource] = []


class GroupReport(BaseModel):
    column: str
    description: str
    is_model_input: bool
    has_pooled_values: bool
    groups: list[GroupFigures]
    disparity: Disparity | None
    not_measured: str | None = None  # why there is no disparity


class ProtectedReason(BaseModel):
    feature: str
    description: str
    is_adverse_only: bool  # False: no result is named as adverse, so the shares are of all results
    told_share: Estimate
    top_share: Estimate
    # For a group column: the group whose stories give it most often, or else whose decisions it supports most.
    group: str | None = None
    group_told_share: Estimate | None = None
    group_support_share: Estimate | None = None  # told or not
    group_mean_support: float | None = None  # in the units of the contributions
