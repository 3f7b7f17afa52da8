"""Sample the permutations of a wide table without scoring every step.

All columns are measured in the first few permutations. A column that may be a reason is then measured in more, and
finally in all, so its value equals that of full sampling. Between two scored steps, the other columns share the change
in score. The marginals of each permutation therefore still add up.
"""

from dataclasses import dataclass

import numpy as np

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.attributions.games import ModelGame

MIN_SCREENED_PLAYERS = 64  # with fewer, too many columns are candidates for screening to pay
FIRST_SAMPLE_SIZE, SAMPLE_GROWTH = 25, 4  # in permutations
MIN_OBSERVATIONS = 12  # of a column that often equals the background's value
# A story takes its reasons from the largest significant contributions of each sign, down to a share of the largest.
REASONS_PER_SIGN, MIN_REASON_SHARE = 4, 0.1
MARGIN_ERRORS = 3  # standard errors by which a reason must exceed 0, and any other column must fall short of it
# A reason that the first sample missed acts in few permutations, and so has large marginals there.
MAX_RESIDUAL = 8  # of an unscored segment, in units of the smallest reason
MAX_MARGINAL = 4  # in units of the smallest reason, and of the root mean square in the column's sample
SEGMENT_PARTS = 8


@dataclass(frozen=True)
class _Sample:
    """The statistics of each column's marginals, over the permutations in which it is measured."""

    conditional_means: FloatArray  # where the column differs from the background row
    mean_squares: FloatArray
    variance: FloatArray  # that the unmeasured permutations add to the column's value
    observation_counts: IndexArray


class _StepScores:
    """The scores of the hybrids along each permutation. Step s takes the columns of rank below s from the row."""

    def __init__(self, game: ModelGame, background_indices: IndexArray, ranks: IndexArray, differs: BoolArray) -> None:
        self._game, self._background_indices, self.differs = game, background_indices, differs
        count, width = ranks.shape
        # Columns that cannot change the score go last, where every step has the row's own score.
        order = (ranks + width * ~differs).argsort(axis=1)
        self._ranks = np.empty((count, width), np.int16 if width < 2**15 else np.int32)
        np.put_along_axis(self._ranks, order, np.arange(width), axis=1)
        self._step_indices = self._ranks + (width + 1) * np.arange(count)[:, None]  # of the step before each cell
        self._is_last = np.arange(width + 1) >= differs.sum(axis=1, keepdims=True)
        self._is_scored = self._is_last | (np.arange(width + 1) == 0)
        self._is_requested, self._scores = np.zeros_like(self._is_scored), np.empty((count, width + 1))
        self._scores[:, 0] = game.background_scores[background_indices, game.output_index]
        self._is_requested[0, -1] = True  # the row itself

    def request_cells(self, cells: BoolArray) -> None:
        """Request the steps before and after each of `cells`, by permutation and column."""
        permutations, columns = np.nonzero(cells & self.differs)
        for offset in range(2):
            self._request_steps(permutations, self._ranks[permutations, columns] + offset)

    def request_splits(self, cells: BoolArray, segments: IndexArray) -> None:
        """Request steps that split each segment of `cells` into `SEGMENT_PARTS` or more parts, or single cells."""
        steps, lengths = self._ranks[cells], np.bincount(segments.ravel())[segments[cells]]
        is_boundary = steps % np.maximum(1, lengths // SEGMENT_PARTS) == 0
        self._request_steps(np.nonzero(cells)[0][is_boundary], steps[is_boundary])

    def _request_steps(self, permutations: IndexArray, steps: IndexArray) -> None:
        self._is_requested[permutations, steps] |= ~self._is_scored[permutations, steps]

    def score_requests(self) -> None:
        """Score the requested steps together, since each call to the model has a fixed cost."""
        permutations, steps = np.nonzero(self._is_requested)
        from_row = self._ranks[permutations] < steps.astype(self._ranks.dtype)[:, None]
        self._scores[permutations, steps] = self._game.evaluate(self._background_indices[permutations], from_row)
        self._scores[self._is_last] = self._scores[0, -1]
        self._is_scored |= self._is_requested
        self._is_requested[:] = False

    def get_segments(self) -> tuple[IndexArray, FloatArray]:
        """Return each cell's segment, the run between two scored steps, and each segment's change in score."""
        segments = self._is_scored.cumsum() - 1
        return segments.take(self._step_indices), np.diff(self._scores[self._is_scored])


def screen_marginals(
    game: ModelGame, background_indices: IndexArray, ranks: IndexArray, difference_mask: BoolArray
) -> tuple[FloatArray, FloatArray]:
    """Like `game.compute_marginals`. Also return the variance that imputed marginals add to each column's mean."""
    count, width = ranks.shape
    background_count = len(difference_mask)
    steps = _StepScores(game, background_indices, ranks, difference_mask[background_indices])
    # Any leading part of this order takes the background rows in turn.
    positions = np.arange(count).reshape(-1, background_count).T.reshape(count, 1)
    sample_sizes = np.full(width, min(FIRST_SAMPLE_SIZE, count))
    while True:
        is_sampled = positions < sample_sizes
        steps.request_cells(is_sampled)
        steps.score_requests()
        segments, changes = steps.get_segments()
        sample = _describe_sample(changes[segments] * is_sampled, is_sampled & steps.differs, sample_sizes)
        marginals, residuals = _impute_marginals(segments, changes, sample, steps.differs)
        by_background_row = marginals.reshape(background_count, -1, width).mean(axis=1)
        values = by_background_row.mean(axis=0)
        lower, upper = _find_reason_thresholds(values, by_background_row.var(axis=0) / max(1, background_count - 1))
        margins = MARGIN_ERRORS * np.sqrt(sample.variance)
        smallest_reason = min(-lower, upper)
        max_marginals = MAX_MARGINAL * np.maximum(smallest_reason, np.sqrt(sample.mean_squares))
        is_likely = (values >= upper) | (values <= lower) | (np.abs(marginals).max(axis=0) > max_marginals)
        is_candidate = is_likely | (values + margins >= upper) | (values - margins <= lower)
        is_candidate = (is_candidate | (sample.observation_counts < MIN_OBSERVATIONS)) & (sample_sizes < count)
        is_suspect = residuals > MAX_RESIDUAL * smallest_reason
        if not (is_candidate.any() or is_suspect.any()):
            return marginals, sample.variance
        if sample_sizes.max() == count or not is_candidate.any():  # until then, segments still contain the reasons
            steps.request_splits(is_suspect, segments)
        sample_sizes[is_candidate] = np.minimum(SAMPLE_GROWTH * sample_sizes[is_candidate], count)
        sample_sizes[is_likely] = count


def _describe_sample(marginals: FloatArray, is_observed: BoolArray, sample_sizes: IndexArray) -> _Sample:
    """`marginals` is 0 outside each column's first `sample_sizes` permutations."""
    totals, observation_counts = marginals.sum(axis=0), is_observed.sum(axis=0)
    mean_squares = (marginals**2).sum(axis=0) / sample_sizes
    spread = np.maximum(mean_squares - (totals / sample_sizes) ** 2, 0)
    variance = spread / (sample_sizes - 1) * (1 - sample_sizes / len(marginals))
    return _Sample(totals / np.maximum(observation_counts, 1), mean_squares, variance, observation_counts)


def _impute_marginals(
    segments: IndexArray, changes: FloatArray, sample: _Sample, differs: BoolArray
) -> tuple[FloatArray, FloatArray]:
    """Return the marginals, and for each imputed one the size of its segment's departure from the sample's means."""

    def sum_by_segment(values: FloatArray) -> FloatArray:
        return np.asarray(np.bincount(segments.ravel(), values.ravel(), len(changes)), dtype=float)

    means, weights = sample.conditional_means * differs, sample.mean_squares * differs
    residuals, total_weights = changes - sum_by_segment(means), sum_by_segment(weights)
    # A change that none of the segment's columns has shown in the sample cannot be shared among them.
    sizes = np.where((total_weights == 0) & (residuals != 0), np.inf, np.abs(residuals))
    imputed = means + weights * (residuals / np.where(total_weights > 0, total_weights, 1))[segments]
    is_imputed = (np.bincount(segments.ravel()) > 1)[segments]
    return np.where(is_imputed, imputed, changes[segments]), np.where(is_imputed, sizes[segments], 0)


def _find_reason_thresholds(values: FloatArray, variance: FloatArray) -> tuple[float, float]:
    """Return the negative and the positive value that a contribution must reach to be a reason."""
    significant = np.sort(np.append(values[values**2 > MARGIN_ERRORS**2 * variance], np.zeros(2 * REASONS_PER_SIGN)))
    minimum = MIN_REASON_SHARE * np.abs(significant).max()
    return min(significant[REASONS_PER_SIGN - 1], -minimum), max(significant[-REASONS_PER_SIGN], minimum)
