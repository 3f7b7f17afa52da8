"""Which decisions change, and which features' contributions changed them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from plainwhy.data.arrays import BoolArray, FloatArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.governance.validation.champion.types import ContributionChange
from plainwhy.governance.validation.intervals import estimate_mean
from plainwhy.governance.validation.scored_model import ScoredModel

MAX_CAUSES = 4
MIN_ESTIMATE_SHIFT = 0.25  # in standard deviations of the champion's estimates


@dataclass(frozen=True)
class FlipDirection:
    before: str | None
    after: str
    mask: BoolArray


def iter_directions(champion: ScoredModel, challenger: ScoredModel) -> Iterator[FlipDirection]:
    if None in challenger.outcomes:
        before, after = champion.batch.scores[:, 0], challenger.batch.scores[:, 0]
        yield FlipDirection(None, "higher", after - before > MIN_ESTIMATE_SHIFT * before.std())
        yield FlipDirection(None, "lower", before - after > MIN_ESTIMATE_SHIFT * before.std())
        return
    for new_label, is_new in challenger.outcomes.items():
        for old_label, is_old in champion.outcomes.items():
            if old_label != new_label:
                yield FlipDirection(old_label, new_label or "", np.logical_and(is_old, is_new))


def rescale_to_probability(contributions: FloatArray, scores: FloatArray) -> FloatArray:
    """Rescale each row's contributions in log-odds, so that they add up to its change in probability."""
    scores, totals = scores.clip(1e-12, 1 - 1e-12), contributions.sum(axis=1)
    changes = scores - expit(logit(scores) - totals)
    slopes = np.divide(changes, totals, out=scores * (1 - scores), where=np.abs(totals) > 1e-9)
    return contributions * slopes[:, None]


def find_causes(
    before: pd.DataFrame, after: pd.DataFrame, score_changes: FloatArray, descriptions: dict[str, str]
) -> tuple[list[ContributionChange], float | None]:
    """Return the clear changes that go with the change in score, and the change that no feature accounts for."""
    is_explained = (before.notna().all(axis=1) & after.notna().all(axis=1)).to_numpy()
    if is_explained.sum() < MIN_GROUP_ROWS:
        return [], None
    changes = after[is_explained].sub(before[is_explained], fill_value=0)
    total = float(score_changes[is_explained].mean())
    causes = [
        ContributionChange(
            feature=name,
            description=descriptions[name],
            read_by="challenger" if name not in before else "champion" if name not in after else "both",
            change=estimate_mean(column.to_numpy()),
        )
        for name, column in changes.items()
    ]
    clear = [item for item in causes if min(item.change.low * total, item.change.high * total) > 0]
    return sorted(clear, key=lambda item: -abs(item.change.value))[:MAX_CAUSES], total - changes.sum(axis=1).mean()
