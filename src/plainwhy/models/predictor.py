"""A uniform interface to every supported model: validated rows in, scores and decisions out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray
from plainwhy.data.schema import FeatureValue, Schema
from plainwhy.errors import ConfigError, ModelError, ModelUnavailableError
from plainwhy.models.adapters import get_estimator_adapter
from plainwhy.models.adapters.base import InputFormat, ModelAdapter
from plainwhy.models.input_adapter import InputAdapter, build_input_adapter, list_input_formats
from plainwhy.models.introspection import unwrap_model
from plainwhy.models.outputs import (
    check_probabilities,
    get_label_index,
    get_model_labels,
    get_score_function,
    is_in_unit_range,
    match_label,
    resolve_class_labels,
    to_score_matrix,
)
from plainwhy.models.thresholds import Cutoff, get_wrapper_cutoff

PROBE_ROW_COUNT = 8

PredictFunction = Callable[[pd.DataFrame], FloatArray]  # returns scores, with NaN where the model fails


@dataclass(frozen=True)
class Predictor:
    model: Any  # the user's model object, unmodified, or a RuntimeAdapter
    schema: Schema
    classes: tuple[str, ...]  # labels as text; empty for a regression
    outcome: int | None = None  # index of the class to explain; None: each row's predicted class
    threshold: float | None = None  # the outcome is decided when its probability reaches this
    cutoff: Cutoff | None = None  # rule of a threshold wrapper, which also breaks ties
    is_outcome_implicit: bool = False  # the outcome is a wrapper's positive class, which may be the favorable one
    input_format: InputFormat | None = None  # None: the most likely format for the model

    @cached_property
    def adapter(self) -> ModelAdapter:
        """The adapter of the model's final estimator."""
        return get_estimator_adapter(self.model)

    @cached_property
    def input_adapter(self) -> InputAdapter:
        return build_input_adapter(
            self.model, self.schema, self.input_format or list_input_formats(self.model, self.schema)[0]
        )

    @cached_property
    def _score_function(self) -> Callable[[Any], Any]:
        return get_score_function(self.model, is_classifier=bool(self.classes))

    def predict_scores(self, frame: pd.DataFrame) -> FloatArray:
        """Return, for each row of `frame`, the class probabilities or the single regression prediction."""
        if not len(frame):
            return np.empty((0, len(self.classes) or 1))
        return self.to_scores(to_score_matrix(self._score_function(self.input_adapter(frame))))

    def to_scores(self, output: FloatArray) -> FloatArray:
        """Return the model's `output` with one column per class."""
        return np.hstack([1 - output, output]) if self.classes and output.shape[1] == 1 else output

    def decide(self, scores: FloatArray) -> NDArray[np.intp]:
        """Return the decided class index of each row."""
        if self.outcome is None or self.threshold is None:
            return scores.argmax(axis=1)
        cutoff = self.cutoff or Cutoff(self.outcome, self.threshold)
        others = scores.copy()
        others[:, cutoff.index] = -np.inf
        return np.where(scores[:, cutoff.index] >= cutoff.threshold, cutoff.index, others.argmax(axis=1))


def build_predictor(
    model: Any,
    schema: Schema,
    *,
    sample: pd.DataFrame,
    outcome: str | None = None,
    threshold: float | None = None,
    classes: Sequence[str] = (),
) -> Predictor:
    """Wrap `model` and validate it on `sample`. `classes` names the outputs of a model without labels."""
    adapter = get_estimator_adapter(model)
    adapter.validate("The model")
    outcome = None if outcome is None else str(outcome)
    input_format, sample, output = _probe_model(model, schema, sample)
    adapter.check_scores(output)
    labels = resolve_class_labels(model, output.shape[1], classes=[str(name) for name in classes], outcome=outcome)
    predictor = Predictor(model, schema, labels, input_format=input_format)
    is_same_function = (get_model_labels(model) != ()) == bool(labels)  # as the one that gave `output`
    scores = predictor.to_scores(output) if is_same_function else predictor.predict_scores(sample)
    if labels:
        check_probabilities(scores)
    _check_deterministic(predictor, sample, scores)

    model_input = predictor.input_adapter(sample)
    index = None if outcome is None else get_label_index(labels, outcome)
    if cutoff := get_wrapper_cutoff(model, model_input, scores):
        predictor = _apply_cutoff(predictor, cutoff, index, threshold)
    elif threshold is not None:
        if index is None:
            raise ConfigError(
                "A threshold needs an outcome: the class that is decided when its probability reaches it."
            )
        if not 0 < threshold < 1:
            raise ConfigError(f"The threshold is {threshold:g}, but it is a probability. Give one between 0 and 1.")
        return replace(predictor, outcome=index, threshold=threshold)
    else:
        predictor = replace(predictor, outcome=index)
    if get_model_labels(model):
        _check_decisions(predictor, model_input, scores)
    return predictor


def find_class_index(predictor: Predictor, label: FeatureValue) -> int | None:
    return match_label(predictor.classes, str(label))


def predict_or_nan(predictor: Predictor, frame: pd.DataFrame) -> FloatArray:
    """Return the scores, or all NaN if the model raises an exception."""
    try:
        return predictor.predict_scores(frame)
    except ModelUnavailableError:
        raise
    except Exception:  # user code may raise any exception
        return np.full((len(frame), len(predictor.classes) or 1), np.nan)


def predict_frames(predictor: Predictor, frames: Sequence[pd.DataFrame]) -> list[FloatArray]:
    """Return `predict_or_nan` of each frame, from one call to the model unless that fails."""
    if sum(len(frame) > 0 for frame in frames) > 1:
        scores = predict_or_nan(predictor, pd.concat(frames, ignore_index=True))
        if not np.isnan(scores).all():
            return np.split(scores, np.cumsum([len(frame) for frame in frames[:-1]]))
    return [predict_or_nan(predictor, frame) for frame in frames]


def find_unscorable_rows(predictor: Predictor, frame: pd.DataFrame) -> dict[int, str]:
    """Return the cause by position for each row that the model cannot score. Causes contain no row values."""
    return predict_scorable_rows(predictor, frame)[1]


def predict_scorable_rows(
    predictor: Predictor, frame: pd.DataFrame, scores: FloatArray | None = None
) -> tuple[FloatArray, dict[int, str]]:
    """Return the scores of `frame`, and `find_unscorable_rows`, whose scores are invalid.

    `scores` is the result of `predict_or_nan`, if the caller has it.
    """
    scores = np.array(predict_or_nan(predictor, frame) if scores is None else scores)
    if not (undiagnosed := ~_are_valid_scores(predictor, scores)).any():
        return scores, {}

    def find_failing_rows(rows: NDArray[np.intp]) -> list[int]:
        """Score `rows` into `scores`, and bisect a batch that fails as a whole."""
        scores[rows] = predict_or_nan(predictor, frame.iloc[rows])
        failed = ~_are_valid_scores(predictor, scores[rows])
        if len(rows) > 1 and failed.all():
            return [row for half in np.array_split(rows, 2) for row in find_failing_rows(half)]
        return list(map(int, rows[failed]))

    is_missing = frame[list(dict.fromkeys(predictor.input_adapter.input_features))].isna()
    causes: dict[int, str] = {}
    for name in is_missing.columns[is_missing.any()]:
        missing_rows = np.flatnonzero(is_missing[name].to_numpy() & undiagnosed)
        if len(missing_rows) and _requires_value(predictor, frame[~is_missing.any(axis=1).to_numpy()], name):
            # If all probe rows fail, assume that the others do, which saves one model call per row.
            probe_rows = missing_rows[:: -(-len(missing_rows) // PROBE_ROW_COUNT)]
            have_all_failed = len(find_failing_rows(probe_rows)) == len(probe_rows)
            failed = missing_rows if have_all_failed else find_failing_rows(missing_rows)
            causes |= dict.fromkeys(map(int, failed), f"{name} is blank, and the model needs a value there")
            undiagnosed[missing_rows] = False
    remaining = find_failing_rows(np.flatnonzero(undiagnosed))
    causes |= dict.fromkeys(remaining, "the model fails on this row, or gives it no valid score")
    # If the model fails on the whole batch but on none of its parts, let it raise its own error.
    return scores if causes else predictor.predict_scores(frame), dict(sorted(causes.items()))


def _are_valid_scores(predictor: Predictor, scores: FloatArray) -> NDArray[np.bool_]:
    return is_in_unit_range(scores) if predictor.classes else np.asarray(np.isfinite(scores).all(axis=1))


def _requires_value(predictor: Predictor, complete_rows: pd.DataFrame, name: str) -> bool:
    """Return whether a missing value in column `name` makes otherwise valid rows fail."""
    complete_rows = complete_rows.head(PROBE_ROW_COUNT)
    if not len(complete_rows) or not _are_valid_scores(predictor, predict_or_nan(predictor, complete_rows)).all():
        return False
    incomplete_rows = complete_rows.assign(
        **{name: pd.Series(np.nan, complete_rows.index, dtype=complete_rows[name].dtype)}
    )
    return not _are_valid_scores(predictor, predict_or_nan(predictor, incomplete_rows)).all()


def _probe_model(model: Any, schema: Schema, sample: pd.DataFrame) -> tuple[InputFormat, pd.DataFrame, FloatArray]:
    """Return the input format that works, the rows that it works on, and the model's output for them."""
    score_function = get_score_function(model, is_classifier=get_model_labels(model) != ())
    complete_rows = sample.dropna()
    failures, shape_error = [], None
    for input_format in list_input_formats(model, schema):
        input_adapter = build_input_adapter(model, schema, input_format)
        for rows in (sample, complete_rows, *(complete_rows.iloc[[i]] for i in range(min(5, len(complete_rows))))):
            try:
                output = to_score_matrix(score_function(input_adapter(rows)))
            except ModelError:
                raise
            except Exception as error:  # user code may raise any exception
                failures.append(_describe_error(error, sample))
                continue
            if output.ndim != 2 or len(output) != len(rows):
                shape_error = shape_error or ModelError(
                    f"Given {len(rows)} rows, the model returned shape {output.shape}. It must return one number, or "
                    "one probability for each class, for each row. If it has several targets, wrap one in a function."
                )
                break
            if (finite := np.isfinite(output).all(axis=1)).any():
                return input_format, rows[finite], output[finite]
            failures.append("it gave no finite score")
    if shape_error:
        raise shape_error
    string_features = [
        name
        for name, feature in schema.features.items()
        if not feature.dummy_columns and any(isinstance(level.value, str) for level in feature.levels)
    ]
    if string_features and not unwrap_model(model).steps:
        hint = f"{string_features[0]} contains strings. If the model needs an encoder, pass the pipeline with it."
    else:
        hint = "Check that the table has the model's columns, with the dtypes that it was fitted on."
    raise ModelError(f"Prediction failed on a sample of shape {sample.shape}: {failures[0]}. {hint}")


def _describe_error(error: Exception, sample: pd.DataFrame) -> str:
    """Return the error's type and first line. Omit the line if it contains a cell value, which may be personal."""
    line = str(error).strip().partition("\n")[0].rstrip(".")
    cells = {str(cell).removesuffix(".0") for cell in sample.to_numpy(dtype=object).ravel() if not pd.isna(cell)}
    contains_cell = any(cell in line for cell in cells if len(cell) > 2 or f"'{cell}'" in line)
    return type(error).__name__ if contains_cell or not line else f"{type(error).__name__}: {line[:200]}"


def _check_deterministic(predictor: Predictor, sample: pd.DataFrame, scores: FloatArray) -> None:
    subset = np.arange(len(sample))[::-2]
    if not np.allclose(
        predict_or_nan(predictor, sample.iloc[subset]), scores[subset], rtol=0, atol=1e-4 * np.abs(scores).max()
    ):
        raise ModelError(
            "The model is not deterministic: it scores the same row differently between calls or batches. Turn off its "
            "randomness and batch statistics (for torch, call .eval())."
        )


def _apply_cutoff(predictor: Predictor, cutoff: Cutoff, outcome: int | None, threshold: float | None) -> Predictor:
    predictor = replace(predictor, is_outcome_implicit=outcome is None)
    outcome = cutoff.index if outcome is None else outcome
    model_threshold = cutoff.threshold if outcome == cutoff.index else round(1 - cutoff.threshold, 15)
    if threshold is not None and abs(threshold - model_threshold) > 1e-6:
        raise ConfigError(
            f'The model itself decides "{predictor.classes[outcome]}" at a probability of {model_threshold:.6g}, not '
            f"{threshold:g}. Leave the threshold out, or give the model without its threshold wrapper."
        )
    return replace(predictor, outcome=outcome, threshold=model_threshold, cutoff=cutoff)


def _check_decisions(predictor: Predictor, model_input: Any, scores: FloatArray) -> None:
    ranked, decisions = np.sort(scores, axis=1), predictor.decide(scores)
    untied = {int(row): int(decisions[row]) for row in np.flatnonzero(ranked[:, -1] > ranked[:, -2])}
    if not predictor.adapter.follows_probabilities(predictor.model, model_input, untied):
        raise ModelError(
            f"{predictor.adapter.get_name()}'s predict disagrees with its predict_proba, which is what gets explained. "
            "If production applies a threshold to the probability, pass that outcome and threshold."
        )
