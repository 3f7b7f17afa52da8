"""Small models with known counterfactuals, and a validity check implemented independently of the search."""

import math
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from plainwhy.data.formulas import get_formula_inputs, recompute_derived
from plainwhy.data.schema import Feature, Level, Schema
from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.models.predictor import Predictor


def make_number_feature(minimum=None, maximum=None, step=None, **options):
    return Feature(kind="number", description="a number", minimum=minimum, maximum=maximum, step=step, **options)


def make_category_feature(*values, inadvisable=(), **options):
    levels = tuple(Level(value=value, advisable=value not in inadvisable) for value in values)
    return Feature(kind="category", description="a category", levels=levels, **options)


def make_frame(schema, rows):
    dtypes = {name: float if feature.kind == "number" else object for name, feature in schema.features.items()}
    columns = {name: [row[index] for row in rows] for index, name in enumerate(dtypes)}
    return pd.DataFrame({name: pd.Series(values, dtype=dtypes[name]) for name, values in columns.items()})


class RecordingModel:
    """A model that wraps `function` and records the batch size of each call."""

    def __init__(self, function):
        self.function, self.batch_sizes = function, []

    def predict(self, frame):
        self.batch_sizes.append(len(frame))
        return np.asarray(self.function(frame), dtype=float)

    predict_proba = predict


def make_classifier(features, logit_fn, *, voice=None, outcome=0, threshold=0.5):
    """Return a predictor that decides "good" where `logit_fn` is positive, at the default `threshold` of 0.5."""

    def predict_probabilities(frame):
        good_probability = expit(np.asarray(logit_fn(frame), dtype=float))
        return np.column_stack([1 - good_probability, good_probability])

    schema = Schema(features=features, **({"voice": voice} if voice else {}))
    return Predictor(
        RecordingModel(predict_probabilities), schema, ("bad", "good"), outcome, None if outcome is None else threshold
    )


def make_regressor(features, function):
    return Predictor(RecordingModel(function), Schema(features=features), ())


def find_and_verify(predictor, rows, background=None, **options):
    """Find the nearest counterfactuals for `rows` and assert that they are valid. `background` defaults to `rows`."""
    frame = rows if isinstance(rows, pd.DataFrame) else make_frame(predictor.schema, rows)
    background = frame if background is None else background
    background = background if isinstance(background, pd.DataFrame) else make_frame(predictor.schema, background)
    settings = CounterfactualSettings(**{"robust": False} | options)
    results = get_counterfactuals(
        CounterfactualGenerator(predictor, background, settings).generate(frame, predictor.predict_scores(frame))
    )
    for row_index, counterfactuals in enumerate(results):
        assert_valid_counterfactuals(
            predictor, background, settings, frame.iloc[[row_index]].reset_index(drop=True), counterfactuals or []
        )
    return results


def get_counterfactuals(search_results):
    return [result and result.counterfactuals for result in search_results]


def extract_changes(results):
    return [row and [counterfactual.changes for counterfactual in row] for row in results]


def assert_valid_counterfactuals(predictor, background, settings, row, counterfactuals):
    schema, features = predictor.schema, predictor.schema.features
    original = row.iloc[0].to_dict()
    original_decision = predictor.decide(predictor.predict_scores(row))[0]

    def score_changes(values):
        return predictor.predict_scores(make_frame(schema, [list({**original, **values}.values())]))

    def reaches_goal(scores):
        if not predictor.classes:
            low, high = settings.range
            return (low is None or scores[0, 0] >= low) and (high is None or scores[0, 0] <= high)
        decision = predictor.decide(scores)[0]
        return predictor.classes[decision] == settings.target if settings.target else decision != original_decision

    def add_derived_changes(direct_changes):
        derived = recompute_derived(schema, make_frame(schema, [list({**original, **direct_changes}.values())])).iloc[0]
        return direct_changes | {
            name: float(derived[name])
            for name, feature in features.items()
            if feature.formula
            and not pd.isna(original[name])
            and _get_dependencies(features, name) & set(direct_changes)
            and not math.isclose(derived[name], recompute_derived(schema, row)[name][0], rel_tol=1e-11)
            and not math.isclose(derived[name], original[name], rel_tol=1e-11)
        }

    def is_permitted(values):
        return all(
            _is_change_allowed(features[name], original[name], value, background[name])
            for name, value in values.items()
        )

    changed_feature_sets = []
    for counterfactual in counterfactuals:
        direct_changes = {name: value for name, value in counterfactual.changes.items() if not features[name].formula}
        changed_feature_sets.append(set(direct_changes))
        assert 0 < len(direct_changes) <= settings.max_changes
        assert counterfactual.changes.keys() == add_derived_changes(direct_changes).keys()
        for name, value in add_derived_changes(direct_changes).items():
            assert name in direct_changes or counterfactual.changes[name] == pytest.approx(value, rel=1e-11)
        assert is_permitted(counterfactual.changes)
        for name, value in counterfactual.changes.items():
            assert type(value) in (bool, int, float, str)
            assert type(value) is int or not features[name].integer
            assert not isinstance(value, float) or float(f"{value:.12g}") == value

        scores = score_changes(counterfactual.changes)
        assert reaches_goal(scores)
        score_index = original_decision if predictor.outcome is None else predictor.outcome
        assert counterfactual.score == pytest.approx(scores[0, score_index], abs=1e-12)
        decision = predictor.classes[predictor.decide(scores)[0]] if predictor.classes else counterfactual.score
        assert counterfactual.decision == decision

        for dropped_name in direct_changes:
            remaining_changes = add_derived_changes(
                {name: value for name, value in direct_changes.items() if name != dropped_name}
            )
            assert not (is_permitted(remaining_changes) and reaches_goal(score_changes(remaining_changes)))

        changed_row = {**original, **counterfactual.changes}
        column_matches = [
            background[name].isna() if pd.isna(value) else background[name] == value
            for name, value in changed_row.items()
        ]
        assert not np.logical_and.reduce(column_matches).any()

    assert len(changed_feature_sets) <= settings.count
    assert [len(names) for names in changed_feature_sets] == sorted(map(len, changed_feature_sets))
    assert not any(first <= second for first, second in permutations(changed_feature_sets, 2))


def _get_dependencies(features, name):
    inputs = get_formula_inputs(features[name].formula)
    return {name}.union(*(_get_dependencies(features, source) for source in inputs))


def _is_change_allowed(feature, original, value, background):
    if feature.kind == "text" or feature.change == "never" or pd.isna(original) or pd.isna(value) or value == original:
        return False
    if feature.kind == "category":
        values = [level.value for level in feature.levels]
        original, value = values.index(original), values.index(value)
        is_in_domain = feature.levels[value].advisable
    else:
        low, high = (-math.inf, math.inf) if feature.formula else (background.min(), background.max())
        low = low if feature.minimum is None else feature.minimum
        high = high if feature.maximum is None else feature.maximum
        step_count = value / feature.step if feature.step else 0
        is_in_domain = low <= value <= high and math.isclose(step_count, round(step_count), abs_tol=1e-9)
    return is_in_domain and {"any": True, "up": value > original, "down": value < original}[feature.change]
