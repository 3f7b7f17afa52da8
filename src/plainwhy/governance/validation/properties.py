"""The properties of a model's explanations. Each function returns one value for each row that it could measure."""

from importlib.util import find_spec

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy.special import logit

from plainwhy.data.arrays import BoolArray, FloatArray, IndexArray
from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.schema import Feature
from plainwhy.errors import ModelUnavailableError
from plainwhy.evidence.attributions.explainer import ShapleyExplainer
from plainwhy.evidence.model_context import ModelContext
from plainwhy.governance.validation.intervals import Estimate, estimate_mean, estimate_share
from plainwhy.governance.validation.reasons import ReasonTable
from plainwhy.models.predictor import predict_or_nan
from plainwhy.stories.margins import EQUAL_RATIO
from plainwhy.study.encoding import build_columns, encode_frame
from plainwhy.study.reference_explainers import ReferenceExplainers
from plainwhy.study.settings import StudyProfile

REPLACEMENT_COUNT = 32  # background rows that supply the values of removed features
MAX_CELLS = 1_000_000  # per call to the model
MAX_QUANTILE_SHIFT = 0.02
MAX_SHIFT_DEVIATIONS = 0.25  # in a long tail, two percentiles are not a small change
LIME_TOP_COUNT = 3
LIME_BAND_COUNT = 10
LIME_BACKGROUND_ROWS = 2000
LIME_SAMPLES_PER_FEATURE, MIN_LIME_SAMPLES, MAX_LIME_SAMPLES = 30, 1000, 3000


class NotMeasurableError(Exception):
    """A property does not apply. The message is the cause, as the page states it."""


class Property(BaseModel):
    estimate: Estimate | None = None
    not_measured: str | None = None  # the cause, if there is no estimate


def summarize_property(values: BoolArray | FloatArray) -> Estimate:
    if len(values) < MIN_GROUP_ROWS:
        raise NotMeasurableError(f"it applies to fewer than {MIN_GROUP_ROWS} rows")
    return estimate_share(values.astype(bool)) if values.dtype == bool else estimate_mean(values.astype(float), (0, 1))


def measure_faithfulness(model_context: ModelContext, table: ReasonTable, seed: int) -> BoolArray:
    """Return whether removing the told reasons weakens each decision, and by more than removing as many others.

    A feature is removed by giving it the values of random background rows. The other features are drawn at random.
    """
    rng, background = np.random.default_rng(seed), model_context.background.frame

    def predict_support(frame: pd.DataFrame, rows: IndexArray) -> FloatArray:
        scores = predict_or_nan(model_context.predictor, frame)[np.arange(len(rows)), table.output_indices[rows]]
        is_log_odds = table.decisions.first.units == "log-odds"
        return np.asarray(table.sides[rows] * (logit(scores.clip(1e-15, 1 - 1e-15)) if is_log_odds else scores))

    row_indices, decreases = np.arange(len(table.frame)), np.zeros((2, len(table.frame)))
    original, call_count = (
        predict_support(table.frame, row_indices),
        REPLACEMENT_COUNT * table.frame.size // MAX_CELLS + 1,
    )
    for rows in np.array_split(np.repeat(row_indices, REPLACEMENT_COUNT), call_count):
        frame, is_told = table.frame.iloc[rows].reset_index(drop=True), table.is_told[rows]
        replacements = background.iloc[rng.integers(len(background), size=len(rows))].reset_index(drop=True)
        ranks = (rng.random(is_told.shape) + is_told).argsort(axis=1).argsort(axis=1)
        for index, is_removed in enumerate((is_told, (ranks < is_told.sum(axis=1, keepdims=True)) & ~is_told)):
            np.add.at(
                decreases[index], rows, original[rows] - predict_support(frame.mask(is_removed, replacements), rows)
            )
    if np.isnan(decreases).all():
        raise NotMeasurableError("the model cannot score rows with replaced values")
    is_faithful = decreases[0] > np.maximum(decreases[1], 0)
    return np.asarray(is_faithful[table.has_reason & ~np.isnan(decreases).any(axis=0)])


def measure_stability(
    model_context: ModelContext, explainer: ShapleyExplainer, table: ReasonTable, seed: int
) -> BoolArray:
    """Return whether each top reason stays first, or about equal to the first, after small changes to numbers."""
    rng, frame = np.random.default_rng(seed), table.frame.copy()
    is_changed = np.zeros(len(frame), dtype=bool)
    for name, feature in model_context.schema.features.items():
        if feature.kind == "number" and not feature.nominal:
            shifts = _draw_shifts(feature, frame[name], model_context.background.frame[name], rng)
            frame[name] += shifts
            is_changed |= shifts != 0
    if not is_changed.any():
        raise NotMeasurableError("the model reads no number that a small change can move")
    is_scorable = np.isfinite(predict_or_nan(model_context.predictor, frame)).all(axis=1)
    rows = np.flatnonzero(is_changed & table.has_reason & is_scorable)
    if not len(rows):
        return np.zeros(0, dtype=bool)
    attributions = explainer.explain(frame.iloc[rows].reset_index(drop=True), table.output_indices[rows])
    support = attributions.values * table.sides[rows, None]
    top_support = support[np.arange(len(rows)), table.top_reasons[rows]]
    is_stable = (top_support > 0) & (top_support >= EQUAL_RATIO * support.max(axis=1))
    return np.asarray(is_stable[attributions.is_additive])


def _draw_shifts(feature: Feature, values: pd.Series, background: pd.Series, rng: np.random.Generator) -> FloatArray:
    """Return moves along the background's quantiles, so that integers stay integers and a common zero stays zero."""
    reference = np.sort(background[~background.isin(feature.special_values)].dropna().to_numpy())
    if len(reference) < 2:
        return np.zeros(len(values))
    positions = (np.searchsorted(reference, values) + np.searchsorted(reference, values, "right") - 1) / 2
    offsets = rng.uniform(-1, 1, len(values)) * max(MAX_QUANTILE_SHIFT * len(reference), 1)
    start, end = (
        reference[np.rint(item).astype(int).clip(0, len(reference) - 1)] for item in (positions, positions + offsets)
    )
    is_movable = values.notna() & ~values.isin(feature.special_values)
    return np.where(is_movable & (np.abs(end - start) <= MAX_SHIFT_DEVIATIONS * reference.std()), end - start, 0)


def measure_lime_agreement(model_context: ModelContext, table: ReasonTable, seed: int) -> BoolArray:
    """Return whether LIME has each top reason among its largest weights that support the decision."""
    if not find_spec("lime"):
        raise NotMeasurableError("LIME needs plainwhy's “study” extra")
    background = model_context.background.frame
    background = background.sample(min(len(background), LIME_BACKGROUND_ROWS), random_state=seed)
    frame = pd.concat([background, table.frame], ignore_index=True)
    # With missing values a number is encoded as categories, and LIME cannot weigh a category that only one row has.
    for name, feature in model_context.schema.features.items():
        if feature.kind == "number" and not feature.nominal and frame[name].hasnans:
            frame[name] = _coarsen_numbers(frame[name])
    columns = build_columns(model_context.schema, frame)
    codes = encode_frame(frame, columns)
    sample_count = min(max(LIME_SAMPLES_PER_FEATURE * len(columns), MIN_LIME_SAMPLES), MAX_LIME_SAMPLES)
    explainers = ReferenceExplainers(
        model_context.predictor,
        columns,
        codes[: len(background)],
        codes[len(background) :],
        table.output_indices.tolist(),
        StudyProfile(lime_samples=sample_count, seed=seed),
    )
    try:
        support = np.array(explainers.compute_lime(), dtype=float) * table.sides[:, None]
    except ModelUnavailableError:
        raise
    except Exception as error:  # the user's model may reject LIME's synthetic rows with any exception
        raise NotMeasurableError(f"LIME failed with {type(error).__name__}") from None
    top_support = np.take_along_axis(support, table.top_reasons[:, None], axis=1)
    is_agreed = (top_support[:, 0] > 0) & ((support > top_support).sum(axis=1) < LIME_TOP_COUNT)
    return np.asarray(is_agreed[table.has_reason])


def _coarsen_numbers(values: pd.Series) -> pd.Series:
    """Replace each value by the middle one of its quantile band."""
    bands = (values.rank(pct=True) * LIME_BAND_COUNT).apply(np.ceil)
    return values.groupby(bands).transform("quantile", interpolation="nearest")


def measure_coverage(table: ReasonTable) -> FloatArray:
    """Return the told reasons' share of all contributions that support each decision."""
    totals = table.support.clip(min=0).sum(axis=1)
    return np.asarray((table.support * table.is_told).sum(axis=1)[totals > 0] / totals[totals > 0])
