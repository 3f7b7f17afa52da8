"""Score validated rows on a model's own trees or coefficients, without calling its library."""

import logging
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.models.adapters import get_estimator_adapter
from plainwhy.models.compiled.calibration import list_calibrated_members
from plainwhy.models.compiled.cells import Cells
from plainwhy.models.compiled.encoding import FeatureEncoder, build_frame
from plainwhy.models.compiled.links import FLOAT32_TOLERANCE, FLOAT64_TOLERANCE, Link, ScoreChecker, fit_link
from plainwhy.models.compiled.split_points import find_split_points
from plainwhy.models.compiled.surrogates import Surrogate, TreeSurrogate, build_surrogate
from plainwhy.models.predictor import Predictor, predict_or_nan

logger = logging.getLogger(__name__)

MIN_VERIFICATION_HYBRIDS, MAX_VERIFICATION_ROWS = 1000, 10_000


@dataclass(frozen=True)
class Member:
    """One additive estimator. A calibrated model has one for each fold, and any other model has exactly one."""

    surrogate: Surrogate
    columns: slice  # its encoded columns
    link: Link
    calibrate: Callable[[FloatArray], FloatArray] | None = None


@dataclass(frozen=True)
class CompiledScorer:
    """Reproduces `Predictor.predict_scores` within `checker.tolerance`. Concurrent calls are safe.

    It may score a row that the model refuses, and rounding may flip a tie, so verify results on the predictor.
    """

    encoder: FeatureEncoder
    members: tuple[Member, ...]
    checker: ScoreChecker

    def predict_scores(self, frame: pd.DataFrame) -> FloatArray:
        return self.predict_encoded(self.encoder.encode(frame))

    def predict_encoded(self, encoded: FloatArray) -> FloatArray:
        """Return the scores of rows that `encoder` has encoded."""
        return self._combine_totals([item.surrogate.compute_totals(encoded[:, item.columns]) for item in self.members])

    def predict_edits(self, encoded: FloatArray, rows: IndexArray, cells: Cells) -> FloatArray:
        """Return the scores of copies of `encoded[rows]` with `cells` applied."""
        totals = []
        for item in self.members:
            part = cells.select((cells.columns >= item.columns.start) & (cells.columns < item.columns.stop))
            part = part._replace(columns=part.columns - item.columns.start)
            totals.append(item.surrogate.compute_edited_totals(encoded[:, item.columns], rows, part))
        return self._combine_totals(totals)

    def predict_transitions(self, starts: FloatArray, end: FloatArray, ranks: IndexArray) -> FloatArray:
        """Return the scores while each encoded row of `starts` becomes the encoded row `end`, one feature per step.

        Element [i, step] holds the scores of `starts[i]` with each feature f from `end` if `ranks[i, f] < step`.
        """
        column_ranks, step_count = ranks[:, self.encoder.feature_indices], ranks.shape[1] + 1
        increments = [
            item.surrogate.compute_increments(
                starts[:, item.columns], end[item.columns], column_ranks[:, item.columns], step_count
            )
            for item in self.members
        ]
        totals = [values.cumsum(axis=1).reshape(len(starts) * step_count, -1) for values in increments]
        return self._combine_totals(totals).reshape(len(starts), step_count, -1)

    def matches_scores(self, encoded: FloatArray, scores: FloatArray) -> BoolArray:
        """Return, for each encoded row, whether the user's model's `scores` are reproduced."""
        member = self.members[0]
        if member.calibrate:
            return np.asarray(self.checker.is_close(self.predict_encoded(encoded), scores).all(axis=1))
        return member.link.is_close(member.surrogate.compute_totals(encoded), scores, self.checker)

    def _combine_totals(self, totals: Sequence[FloatArray]) -> FloatArray:
        """Return the scores, given each member's totals."""
        scores = (
            (member.calibrate or np.asarray)(member.link.compute_scores(member_totals))
            for member, member_totals in zip(self.members, totals, strict=True)
        )
        return np.asarray(sum(scores)) / len(self.members)

    def find_split_points(self, feature_index: int) -> FloatArray | None:
        """Return sorted raw values p such that the scores are constant in the feature on each (p[i - 1], p[i]].

        They are also constant up to p[0] and above p[-1]. Return None for a linear model, and for a feature that
        reaches the trees other than as a scaled number.
        """
        points = [np.empty(0)]
        for member in self.members:
            if not isinstance(member.surrogate, TreeSurrogate):
                return None
            if feature_index in self.encoder.column_indices:
                if not self.encoder.is_scaled(feature_index):
                    return None
                points.append(find_split_points(member.surrogate, feature_index))
        return np.unique(np.concatenate(points))

    def is_monotone(self, feature_index: int) -> bool:
        """Return whether this is a single-output linear model in which the feature is a scaled number."""
        member = self.members[0]
        is_linear = not (member.calibrate or isinstance(member.surrogate, TreeSurrogate))
        return is_linear and member.surrogate.output_count == 1 and self.encoder.is_scaled(feature_index)


def build_compiled_scorer(
    predictor: Predictor, background: pd.DataFrame, background_scores: FloatArray | None = None
) -> CompiledScorer | None:
    """Return a scorer that reproduces the model on `background` rows and on hybrids of them, or None."""
    sample = background.head(MAX_VERIFICATION_ROWS)
    try:
        return _build_verified_scorer(predictor, sample, background_scores)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # Surrogates read library internals, which may change. Omit the message: it may contain personal data.
        stack_frame = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__} in {stack_frame.name}, line {stack_frame.lineno}"
        logger.warning("Cannot read the model's parameters (%s). Using a slower, model-agnostic method.", cause)
        return None


def _build_verified_scorer(
    predictor: Predictor, sample: pd.DataFrame, sample_scores: FloatArray | None
) -> CompiledScorer | None:
    calibrated = list_calibrated_members(predictor.model)
    models = [item.model for item in calibrated] or [predictor.model]
    surrogates = [item for model in models if (item := build_surrogate(predictor, model, sample))]
    if len(surrogates) < len(models):
        return None
    specs = [surrogate.encoding for surrogate in surrogates]
    spec = replace(
        specs[0],
        transform=lambda frame: np.hstack([item.transform(frame) for item in specs]),
        feature_indices=np.concatenate([item.feature_indices for item in specs]),
        scalings=[scaling for item in specs for scaling in item.scalings],
    )
    encoder = FeatureEncoder(spec, predictor.schema, sample)
    # Unlike the sample's own rows, hybrids detect a column that is mapped to the wrong feature.
    frame = _append_hybrids(sample)
    if sample_scores is None:
        scores = predict_or_nan(predictor, frame)
    else:
        scores = np.vstack([sample_scores[: len(sample)], predict_or_nan(predictor, frame.iloc[len(sample) :])])
    if not np.isfinite(scores).all():
        return None
    encoded, members = encoder.encode(frame), []
    tolerance = FLOAT32_TOLERANCE if get_estimator_adapter(models[0]).is_float32() else FLOAT64_TOLERANCE
    for index, bounds in enumerate(pairwise(np.cumsum([0, *(len(item.feature_indices) for item in specs)]))):
        totals = surrogates[index].compute_totals(encoded[:, slice(*bounds)])
        responses = calibrated[index].predict_responses(predictor.input_adapter(frame)) if calibrated else scores
        if (link := fit_link(totals, responses, tolerance, anchor_count=len(sample))) is None:
            return None
        calibrate = calibrated[index].calibrate if calibrated else None
        members.append(Member(surrogates[index], slice(*bounds), link, calibrate))
    checker = ScoreChecker(not calibrated and members[0].link.name == "logit", tolerance, float(np.abs(scores).max()))
    scorer = CompiledScorer(encoder, tuple(members), checker)
    return None if calibrated and not scorer.matches_scores(encoded, scores).all() else scorer


def _append_hybrids(sample: pd.DataFrame) -> pd.DataFrame:
    """Append rows that take each feature from one of two rows of `sample`."""
    rng, row_count = np.random.default_rng(0), len(sample)
    hybrid_count = max(MIN_VERIFICATION_HYBRIDS, row_count)
    first_rows, second_rows = np.arange(hybrid_count) % row_count, rng.integers(row_count, size=hybrid_count)
    columns = [
        values.to_numpy()[np.r_[:row_count, np.where(rng.random(hybrid_count) < 0.5, first_rows, second_rows)]]
        for _, values in sample.items()
    ]
    return build_frame(list(sample), columns)
