"""Model-agnostic Shapley values: exact enumeration for few features, antithetic permutation sampling otherwise."""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np
import pandas as pd

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.evidence.attributions.games import CoalitionGame, CompiledGame, ModelGame
from plainwhy.evidence.attributions.hybrids import EncodedBackground
from plainwhy.evidence.attributions.masker import TabularMasker, compute_row_seeds
from plainwhy.evidence.attributions.screening import screen_marginals
from plainwhy.models.predictor import Predictor


@dataclass(frozen=True)
class ModelAgnosticSolver:
    """Solves one game per background row, over the columns in which it differs from the explained row."""

    predictor: Predictor
    masker: TabularMasker
    encoded_background: EncodedBackground | None
    background_scores: FloatArray
    player_mask: BoolArray  # True for each column that the model reads
    pair_count: int | None  # antithetic permutation pairs per background row; None: enumerate
    is_screened: bool  # whether sampling on the user's model may skip steps
    seed: int
    sampling_fraction: float  # of the available background rows

    def estimate(
        self, frame: pd.DataFrame, output_indices: IndexArray, encoded: FloatArray | None = None
    ) -> tuple[FloatArray, FloatArray]:
        """Return the Shapley values and their sampling noise. Given `encoded` rows, use the compiled model."""
        columns = self.masker.split_columns(frame)
        values, noise = np.zeros(frame.shape), np.zeros(frame.shape)
        for row, seed in enumerate(compute_row_seeds(frame, self.seed)):
            cells, output_index = [column[row : row + 1] for column in columns], int(output_indices[row])
            game: CoalitionGame = (
                CompiledGame(self.encoded_background, encoded[row], output_index)
                if self.encoded_background and encoded is not None
                else ModelGame(self.predictor, self.masker, cells, output_index, self.background_scores)
            )
            difference_mask = self.masker.get_difference_mask(cells) & self.player_mask
            imputation_variance = np.zeros(frame.shape[1])
            if self.pair_count is None:
                game_values, variance = _enumerate_coalitions(game, difference_mask), np.zeros(frame.shape[1])
            else:
                indices, ranks = _draw_permutations(difference_mask, self.pair_count, np.random.default_rng(seed))
                if self.is_screened and isinstance(game, ModelGame):
                    marginals, imputation_variance = screen_marginals(game, indices, ranks, difference_mask)
                else:
                    marginals = game.compute_marginals(indices, ranks, difference_mask)
                game_values, variance = _average_pairs(marginals, self.pair_count)
            if (fraction := self.sampling_fraction) < 1 and len(game_values) > 1:
                # Two-stage sampling: the spread between background rows includes the permutations' variance.
                variance = fraction * variance + (1 - fraction) * game_values.var(axis=0, ddof=1) / len(game_values)
            mean = game_values.mean(axis=0)
            is_rounding_error = np.abs(mean) < 1e-13 * np.abs(game_values).max()
            values[row], noise[row] = (
                np.where(is_rounding_error, 0.0, mean),
                2 * np.sqrt(variance + imputation_variance),
            )
        return values, noise


@cache
def _build_coalitions(player_count: int) -> tuple[BoolArray, FloatArray]:
    """Return all coalitions, and the weight of each coalition's score in each player's value."""
    members = (np.arange(2**player_count)[:, None] >> np.arange(player_count) & 1).astype(bool)
    weight = np.array([1 / (player_count * comb(player_count - 1, size)) for size in range(player_count)] + [0.0])
    sizes = members.sum(axis=1, keepdims=True)
    return members, np.where(members, weight[sizes - 1], -weight[sizes])


def _enumerate_coalitions(game: CoalitionGame, difference_mask: BoolArray) -> FloatArray:
    """Return the Shapley values against each background row."""
    counts = difference_mask.sum(axis=1)
    ends = np.cumsum(2**counts)
    from_row = np.zeros((ends[-1], difference_mask.shape[1]), dtype=bool)
    games = [(index, slice(ends[index] - 2 ** counts[index], ends[index])) for index in np.flatnonzero(counts)]
    for index, span in games:
        from_row[span, difference_mask[index]] = _build_coalitions(int(counts[index]))[0]
    scores = game.evaluate(np.repeat(np.arange(len(difference_mask)), 2**counts), from_row)
    values = np.zeros(difference_mask.shape)
    for index, span in games:
        weights = _build_coalitions(int(counts[index]))[1]
        values[index, difference_mask[index]] = (scores[span] - scores[span.start]) @ weights
    return values


def _draw_permutations(
    difference_mask: BoolArray, pair_count: int, rng: np.random.Generator
) -> tuple[IndexArray, IndexArray]:
    """Return each permutation's background row and column ranks. The two of a pair are adjacent and opposite."""
    background_count, width = difference_mask.shape
    ranks = rng.random((background_count, pair_count, 1, width)).argsort().argsort()
    ranks = np.concatenate([ranks, width - 1 - ranks], axis=2).reshape(-1, width).astype(np.int32)
    return np.repeat(np.arange(background_count), 2 * pair_count), ranks


def _average_pairs(marginals: FloatArray, pair_count: int) -> tuple[FloatArray, FloatArray]:
    """Return the estimates against each background row, and the variance of their mean. Rows are independent."""
    pair_means = marginals.reshape(-1, pair_count, 2, marginals.shape[1]).mean(axis=2)
    variance = pair_means.var(axis=1, ddof=1).sum(axis=0) / pair_count / len(pair_means) ** 2
    return pair_means.mean(axis=1), variance
