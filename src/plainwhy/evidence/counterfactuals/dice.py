"""Propose counterfactual candidates with DiCE's random method.

DiCE receives neither the row nor the model. It varies one integer per mutable feature (0 is unchanged; any other
value indexes a permitted value) against a proxy classifier that reports whether the goal was reached. Thresholds,
constraints, derived features and missing values are therefore handled as in the built-in search.
"""

import io
import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.errors import MissingExtraError
from plainwhy.evidence.counterfactuals.candidates import Candidates
from plainwhy.evidence.counterfactuals.evaluator import CandidateEvaluator
from plainwhy.evidence.counterfactuals.grouping import rank_in_groups
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings


class _AbortSearchError(Exception):
    """Aborts DiCE, which has no other way to stop early."""


def require_dice() -> None:
    if find_spec("dice_ml") is None:
        raise MissingExtraError("dice", needed_for='The counterfactual method "dice"')


def run_dice(
    table: pd.DataFrame,
    predict_goal: Callable[[pd.DataFrame], FloatArray],
    *,
    count: int,
    sample_size: int,
    **options: Any,
) -> pd.DataFrame | None:
    """Return up to `count` variants of the first row of `table` for which `predict_goal` is 1, or None.

    DiCE only supports a threshold of 0.5, so it is given this indicator instead of the model.
    `options` are passed to `dice_ml.Data`.
    """
    import dice_ml
    from raiutils.exceptions import UserConfigValidationException

    classifier = SimpleNamespace(predict_proba=lambda rows: np.eye(2)[predict_goal(rows).astype(int)])
    data = dice_ml.Data(dataframe=table.assign(goal=np.arange(len(table)) % 2), outcome_name="goal", **options)
    explainer = dice_ml.Dice(data, dice_ml.Model(model=classifier, backend="sklearn"), method="random")
    try:
        # The sparsity step is off, since its linear search takes up to 10,000 steps per feature.
        result = explainer.generate_counterfactuals(
            table.head(1), total_CFs=count, desired_class=1, posthoc_sparsity_param=None, sample_size=sample_size
        )
    except UserConfigValidationException as error:
        if "No counterfactuals found" not in str(error):
            raise
        return None
    return result.cf_examples_list[0].final_cfs_df[table.columns]


def propose_with_dice(
    evaluator: CandidateEvaluator, settings: CounterfactualSettings, counts: IndexArray, reserves: IndexArray
) -> Candidates:
    """Return the DiCE candidates that reach the goal, for each search with a positive count."""
    reached = [Candidates.create_empty(np.arange(0), settings.max_changes)]
    for search in np.flatnonzero(counts).tolist():
        classifier = _GoalClassifier(evaluator, search, settings.max_changes, int(reserves[search]))
        if classifier.bounds.empty:
            continue
        with isolate_dice(settings.seed), suppress(_AbortSearchError):
            run_dice(
                classifier.bounds,
                classifier.predict_goal,
                count=settings.count,
                sample_size=max(int(evaluator.budgets[search] - reserves[search]) // settings.max_changes, 1),
                continuous_features=list(classifier.bounds),
            )
        reached += classifier.reached
    return Candidates.concatenate(reached)


class _GoalClassifier:
    def __init__(self, evaluator: CandidateEvaluator, search: int, max_changes: int, reserve: int) -> None:
        self._evaluator, self._search, self._max_changes, self._reserve = evaluator, search, max_changes, reserve
        self._ranges = evaluator.ranges.list_ranges(search)
        # The moves of all ranges are numbered consecutively.
        self._first_moves = np.r_[0, evaluator.ranges.counts[self._ranges].cumsum()]
        columns, first_ranges = np.unique(evaluator.ranges.columns[self._ranges], return_index=True)
        self._column_bounds = self._first_moves[np.r_[first_ranges, -1]]
        self.bounds = pd.DataFrame(np.outer([0, 1], np.diff(self._column_bounds)), columns=columns).add_prefix(
            "feature"
        )
        self.reached: list[Candidates] = []
        self._is_usable: dict[tuple[int, ...], bool] = {}  # by DiCE's row; it repeats most of them

    def predict_goal(self, table: pd.DataFrame) -> FloatArray:
        keys = list(map(tuple, table[self.bounds.columns].to_numpy(dtype=np.int64).tolist()))
        valid_keys = [key for key in keys if 0 < len(key) - key.count(0) <= self._max_changes]
        if any(map(any, keys)) and (not valid_keys or self._evaluator.budgets[self._search] <= self._reserve):
            raise _AbortSearchError
        if new_keys := [key for key in dict.fromkeys(valid_keys) if key not in self._is_usable]:
            candidates = self._decode_candidates(np.array(new_keys))
            self._evaluator.score_candidates(candidates, self._reserve)
            self.reached.append(candidates[candidates.is_reached])
            self._is_usable.update(zip(new_keys, self._evaluator.find_usable(candidates).tolist(), strict=True))
        return np.array([self._is_usable.get(key, False) for key in keys], dtype=float)

    def _decode_candidates(self, choices: IndexArray) -> Candidates:
        owners, features = choices.nonzero()
        moves = self._column_bounds[features] + choices[owners, features] - 1
        indices, cells = self._first_moves.searchsorted(moves, "right") - 1, (owners, rank_in_groups(owners))
        candidates = Candidates.create_empty(np.full(len(choices), self._search), self._max_changes)
        candidates.ranges[cells], candidates.steps[cells] = self._ranges[indices], moves - self._first_moves[indices]
        return candidates


@contextmanager
def isolate_dice(seed: int) -> Iterator[None]:
    """Silence DiCE and seed the global generators, since its `random_seed` correlates the samples across features."""
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
