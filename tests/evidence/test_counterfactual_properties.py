"""Property tests on random schemas, rows and non-monotonic models.

`find_and_verify` asserts validity, constraints, necessity of each change, and privacy.
"""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plainwhy.data.formulas import recompute_derived
from plainwhy.data.schema import Schema
from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from tests.evidence.counterfactual_helpers import (
    find_and_verify,
    make_category_feature,
    make_classifier,
    make_frame,
    make_number_feature,
    make_regressor,
)

change_directions = st.sampled_from(["any", "up", "down", "never"])
seeds = st.integers(0, 2**32 - 1)
LEVELS = ["p", "q", "r", "s"]

number_features = st.builds(
    make_number_feature,
    minimum=st.sampled_from([None, -3.5, 2]),
    maximum=st.sampled_from([None, 7.25, 40]),
    step=st.sampled_from([None, 0.1, 0.25, 3]),
    integer=st.booleans(),
    change=change_directions,
)
category_features = st.one_of(
    st.builds(make_category_feature, *map(st.just, LEVELS), inadvisable=st.sets(st.sampled_from(LEVELS), max_size=2)),
    st.builds(
        make_category_feature,
        *map(st.just, LEVELS),
        inadvisable=st.sets(st.sampled_from(LEVELS), max_size=2),
        ordered=st.just(True),
        change=change_directions,
    ),
)
derived_features = st.builds(
    make_number_feature,
    minimum=st.sampled_from([None, -1]),
    maximum=st.sampled_from([None, 12]),
    formula=st.sampled_from(["a / b", "a + b", "max(a, b)"]),
    change=change_directions,
)
feature_dicts = st.fixed_dictionaries(
    {
        "a": number_features,
        "b": number_features,
        "c": category_features,
        "d": category_features,
        "e": number_features,
        "f": derived_features,
    }
)


def make_hypothesis_settings(max_examples):
    return settings(max_examples=max_examples, derandomize=True, deadline=None, database=None)


def make_random_problem(features, seed):
    """Return a sinusoidal logit function, rows and a background, with missing and out-of-bounds values."""
    rng, schema = np.random.default_rng(seed), Schema(features=features)
    weights, frequencies = rng.normal(size=(2, len(features)))

    def compute_logit(frame):
        numeric_columns = [
            frame[name].map(dict(zip(LEVELS, range(4), strict=True))) if feature.levels else frame[name]
            for name, feature in features.items()
        ]
        values = np.nan_to_num(np.column_stack(numeric_columns).astype(float), nan=-1)
        return (np.sin(values * frequencies) * weights).sum(axis=1) + np.tanh(values[:, 0] * values[:, 2]) - 0.5

    def sample_cell(feature):
        if rng.random() < 0.1:
            return np.nan
        return str(rng.choice(LEVELS)) if feature.levels else round(rng.uniform(-5, 12), 0 if feature.integer else 2)

    frame = recompute_derived(
        schema, make_frame(schema, [[sample_cell(feature) for feature in features.values()] for _ in range(24)])
    )
    return compute_logit, frame[:4], frame[4:].reset_index(drop=True)


@pytest.mark.parametrize(("method", "max_examples"), [("search", 30), ("dice", 8)])
def test_all_counterfactuals_are_valid(method, max_examples):
    verified = []

    @make_hypothesis_settings(max_examples)
    @given(feature_dicts, seeds, st.sampled_from([0.3, 0.5, 0.8, None]), st.sampled_from([100, 500]))
    def check_property(features, seed, threshold, budget):
        logit_fn, rows, background = make_random_problem(features, seed)
        model = (
            make_classifier(features, logit_fn, threshold=threshold)
            if threshold
            else make_regressor(features, logit_fn)
        )
        results = find_and_verify(
            model, rows, background, method=method, budget=budget, range=None if threshold else (1, 1.5)
        )
        verified.extend(counterfactual for row in results for counterfactual in row or [])

    check_property()
    assert len(verified) > max_examples
    assert any(len(counterfactual.changes) > 1 for counterfactual in verified)


@pytest.mark.parametrize(("method", "max_examples"), [("search", 12), ("dice", 3)])
def test_results_are_independent_of_order_and_batch_and_within_budget(method, max_examples):
    @make_hypothesis_settings(max_examples)
    @given(feature_dicts, seeds, st.sampled_from([100, 400]))
    def check_property(features, seed, budget):
        logit_fn, rows, background = make_random_problem(features, seed)
        model, search_settings = (
            make_classifier(features, logit_fn, outcome=None),
            CounterfactualSettings(method=method, budget=budget),
        )
        scores, generator = model.predict_scores(rows), CounterfactualGenerator(model, background, search_settings)
        batch_results = generator.generate(rows, scores)
        assert (
            CounterfactualGenerator(model, background, search_settings).generate(rows[::-1], scores[::-1])
            == batch_results[::-1]
        )
        for row_index in range(len(rows)):
            model.model.batch_sizes.clear()
            assert generator.generate(rows[row_index : row_index + 1], scores[row_index : row_index + 1]) == [
                batch_results[row_index]
            ]
            assert sum(model.model.batch_sizes) <= budget

    check_property()


@make_hypothesis_settings(40)
@given(seeds)
def test_first_counterfactual_has_minimum_change_count_on_small_grid(seed):
    approved = np.random.default_rng(seed).random((4,) * 4) < 0.02
    approved[0, 0, 0, 0] = False
    features = {name: make_number_feature(0, 3, 1) for name in "abcd"}
    model = make_classifier(features, lambda df: np.where(approved[tuple(df.to_numpy(dtype=int).T)], 1, -1))
    change_counts = [np.count_nonzero(point) for point in product(range(4), repeat=4) if approved[point]]
    [counterfactuals] = find_and_verify(model, pd.DataFrame(0.0, index=[0], columns=list(features)))
    assert (len(counterfactuals[0].changes) if counterfactuals else 4) == min(change_counts, default=4)
