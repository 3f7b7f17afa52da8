"""The comparison with the champion in validation.json. A difference is the challenger's figure minus the champion's."""

from typing import Literal

from pydantic import BaseModel

from plainwhy.governance.validation.intervals import Estimate


class PairedFigure(BaseModel):
    champion: float
    challenger: float
    difference: Estimate


class ContributionChange(BaseModel):
    feature: str
    description: str
    read_by: Literal["both", "champion", "challenger"]
    change: Estimate  # of its mean contribution to the new result: in probability, or in a regression's unit


class Flip(BaseModel):
    before: str | None  # None for a regression without a goal range
    after: str  # the new decision, or "higher" or "lower"
    row_count: int
    share: Estimate
    causes: list[ContributionChange] = []  # empty if too few rows flip
    baseline_change: float | None = None  # the part of the change in score that no feature accounts for


class GroupFlips(BaseModel):
    label: str
    row_count: int
    shares: list[Estimate]  # one for each of `ChampionReport.flips`


class GapChange(BaseModel):
    """The ratio of the challenger's clearest gap, under both models."""

    decision: str | None
    lower_group: str
    higher_group: str
    ratio: PairedFigure
    is_shared: bool  # the champion's ratio is under the limit too, and the challenger's is not clearly worse


class GroupChange(BaseModel):
    column: str
    description: str
    groups: list[GroupFlips]
    gap: GapChange | None


class ReasonChange(BaseModel):
    feature: str
    description: str
    champion: Estimate  # the share of its adverse decisions with the feature as the first reason
    challenger: Estimate


class Promotion(BaseModel):
    verdict: Literal["promote", "reject", "inconclusive"]
    reason: str


class ChampionComparison(BaseModel):
    name: str
    model_sha256: str
    threshold: float | None
    row_count: int  # that both models scored
    added_inputs: list[str]
    removed_inputs: list[str]
    quality: dict[str, PairedFigure]  # roc_auc and balanced_accuracy, or r2; empty without enough holdout rows
    has_enough_labels: bool  # for `quality` to support a promotion
    concordance: Estimate  # Lin's coefficient of the two scores: 1 if they are equal, 0 if unrelated
    flip_share: Estimate
    flips: list[Flip]
    groups: list[GroupChange]
    reasons: list[ReasonChange]
    advice_holds: Estimate | None  # of the champion's counterfactuals, the share that the challenger accepts too


class ChampionReport(ChampionComparison):
    promotion: Promotion
