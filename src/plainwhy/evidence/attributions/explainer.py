"""Select an attribution method for a model, and verify its results."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pandas.util import hash_array

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.errors import ConfigError, DataError
from plainwhy.evidence.attributions.exact import ExactSolver, supports_exact_solver
from plainwhy.evidence.attributions.hybrids import EncodedBackground, RowHybrids, draw_hybrids
from plainwhy.evidence.attributions.masker import TabularMasker
from plainwhy.evidence.attributions.permutation import ModelAgnosticSolver
from plainwhy.evidence.attributions.screening import MIN_SCREENED_PLAYERS
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.row_hashes import hash_rows
from plainwhy.models.compiled.links import FLOAT32_TOLERANCE, ScoreChecker
from plainwhy.models.compiled.scorer import build_compiled_scorer
from plainwhy.models.compiled.surrogates import trace_features
from plainwhy.models.predictor import Predictor, find_unscorable_rows, predict_frames, predict_or_nan

Units = Literal["probability", "log-odds", "target"]

AUTO_ENUMERATION_FEATURES = 7  # up to this count, enumeration costs little more than sampling
MAX_ENUMERATION_FEATURES = 14
MAX_AUTO_BACKGROUND_ROWS = 2000
MODEL_AGNOSTIC_BACKGROUND_ROWS = 100  # each costs many calls to the model


@dataclass(frozen=True)
class Attributions:
    values: FloatArray  # shape (rows, features)
    noise: FloatArray  # two standard errors of sampling; 0 for exact methods on the whole background
    base: FloatArray
    output: FloatArray
    units: Units
    method: str
    is_additive: BoolArray  # verified against the user's model; if False, the row must not be released


def sample_background(frame: pd.DataFrame, settings: AttributionSettings) -> pd.DataFrame:
    return frame.iloc[select_background_rows(frame, settings)].reset_index(drop=True)


def select_background_rows(frame: pd.DataFrame, settings: AttributionSettings) -> IndexArray:
    """Return the indices of a seeded sample of `frame` that does not depend on the row order."""
    hashes = hash_rows(frame)
    if settings.background_rows == "auto":
        # Each row has its own sort key, so adding or removing a row changes at most one row of the sample.
        occurrences = pd.Series(hashes).groupby(hashes).cumcount()
        keys = hash_array(hashes + hash_rows(pd.DataFrame({"occurrence": occurrences, "seed": float(settings.seed)})))
        return np.argsort(keys, kind="stable")[:MAX_AUTO_BACKGROUND_ROWS]
    by_content = np.argsort(hashes, kind="stable")
    return np.random.default_rng(settings.seed).permutation(by_content)[: settings.background_rows]


class ShapleyExplainer:
    """Computes Shapley values with the fastest method that reproduces the model's scores."""

    def __init__(
        self,
        predictor: Predictor,
        background: pd.DataFrame,
        settings: AttributionSettings,
        *,
        population_size: int = 0,
        background_scores: FloatArray | None = None,
    ) -> None:
        """If `background` is a sample of `population_size` rows, the noise includes its sampling error."""
        population_size = max(population_size, len(background))
        self._predictor, self._seed = predictor, settings.seed
        scores = predict_or_nan(predictor, background) if background_scores is None else background_scores
        if not len(background) or not np.isfinite(scores).all():
            cause = next(iter(find_unscorable_rows(predictor, background).values()), "there are no rows")
            raise DataError(f"The background is unusable: {cause}. Give rows that the model can score.")
        # None unless the model consists of trees or linear terms. The counterfactual search shares it.
        self.scorer = scorer = build_compiled_scorer(predictor, background, scores)
        self._masker = TabularMasker(background)
        self._encoded = EncodedBackground(scorer, scorer.encoder.encode(background)) if scorer else None
        self.is_screened = False  # whether sampling imputes some marginals of the columns that are not reasons
        self._solver: ExactSolver | ModelAgnosticSolver
        if settings.method == "auto" and self._encoded and supports_exact_solver(self._encoded.scorer):
            self._solver = ExactSolver(self._encoded, background.shape[1], population_size)
            self._checker = self._encoded.scorer.checker
            self.base_values = _remove_residue(self._solver.base_values, scores)
            self.method = f"exact {self._solver.surrogate.name}"
            return
        sources = frozenset().union(*(column.sources for column in trace_features(predictor, predictor.model)))
        player_mask = np.isin(np.arange(background.shape[1]), list(sources))
        player_count = int(player_mask.sum())
        if settings.background_rows == "auto":
            # Enumerating fewer players is cheaper, so it can use more rows at the same cost.
            spare_players = max(0, AUTO_ENUMERATION_FEATURES - player_count) if settings.method != "permutation" else 0
            row_count = MODEL_AGNOSTIC_BACKGROUND_ROWS * 2**spare_players
            background, scores = background.head(row_count), scores[:row_count]
        pair_count = _count_permutation_pairs(player_count, len(background), settings)
        self.is_screened = (
            settings.method == settings.background_rows == "auto" and player_count >= MIN_SCREENED_PLAYERS
        )
        self._solver = ModelAgnosticSolver(
            predictor,
            TabularMasker(background),
            self._encoded,
            scores,
            player_mask,
            pair_count,
            self.is_screened,
            settings.seed,
            len(background) / population_size,
        )
        self._checker = ScoreChecker(False, FLOAT32_TOLERANCE, float(np.abs(scores).max()))
        self.base_values = _remove_residue(scores.mean(axis=0), scores)
        self.method = "exact enumeration" if pair_count is None else "sampled permutations"

    def explain(self, frame: pd.DataFrame, output_indices: IndexArray) -> Attributions:
        """Return the attributions of score column `output_indices[i]` for each row i of `frame`."""
        hybrids = self.draw_hybrids(frame)
        scores, hybrid_scores = predict_frames(self._predictor, [frame, hybrids.frame])
        return self.explain_scored(frame, output_indices, scores=scores, hybrids=hybrids, hybrid_scores=hybrid_scores)

    def draw_hybrids(self, frame: pd.DataFrame) -> RowHybrids:
        """Return the rows on which the compiled model, if there is one, must reproduce the user's model."""
        return draw_hybrids(frame if self.scorer else frame.head(0), self._masker, self._seed)

    def explain_scored(
        self,
        frame: pd.DataFrame,
        output_indices: IndexArray,
        *,
        scores: FloatArray,
        hybrids: RowHybrids,
        hybrid_scores: FloatArray,
    ) -> Attributions:
        """Like `explain`, for a caller that has scored `frame` and `draw_hybrids(frame)` with the user's model."""
        output_indices = np.asarray(output_indices, dtype=np.intp)
        encoded, is_verified = np.empty((len(frame), 0)), np.zeros(len(frame), dtype=bool)
        if self._encoded and len(frame):
            encoded = self._encoded.scorer.encoder.encode(frame)
            is_verified = hybrids.verify_scores(hybrid_scores, encoded, self._encoded)
        if isinstance(self._solver, ExactSolver):
            values, noise = self._solver.estimate(encoded, output_indices)
        else:
            if self.scorer and is_verified.any():
                is_verified &= self.scorer.matches_scores(encoded, scores)
            values, noise = np.zeros(frame.shape), np.zeros(frame.shape)
            # A row that the compiled model does not reproduce is solved on the user's model.
            for selection, rows in ((is_verified, encoded[is_verified]), (~is_verified, None)):
                if selection.any():
                    estimates = self._solver.estimate(frame[selection], output_indices[selection], rows)
                    values[selection], noise[selection] = estimates
            is_verified = np.ones(len(frame), dtype=bool)
        scores = scores[np.arange(len(frame)), output_indices]
        base = self.base_values[output_indices]
        totals = base + values.sum(axis=1)
        units: Units = "log-odds" if self._checker.is_logit else "probability" if self._predictor.classes else "target"
        is_additive = is_verified & self._checker.is_close(totals, scores)
        return Attributions(
            values, noise, base, totals if units == "log-odds" else scores, units, self.method, is_additive
        )


def _remove_residue(base_values: FloatArray, scores: FloatArray) -> FloatArray:
    """Return 0 for the mean of centered scores, whose floating-point residue a story would print in full."""
    return np.where(np.abs(base_values) < 1e-12 * np.abs(scores).max(), 0.0, base_values)


def _count_permutation_pairs(player_count: int, background_rows: int, settings: AttributionSettings) -> int | None:
    if settings.method == "enumeration" and player_count > MAX_ENUMERATION_FEATURES:
        raise ConfigError(
            f"Enumeration takes at most {MAX_ENUMERATION_FEATURES} features, not {player_count}. Use method: auto."
        )
    if settings.method == "enumeration" or (settings.method == "auto" and player_count <= AUTO_ENUMERATION_FEATURES):
        return None
    # With 50 background rows or fewer, scale up the pairs per row, so that the variance can be estimated.
    return settings.permutations // 2 * max(1, 100 // background_rows)
