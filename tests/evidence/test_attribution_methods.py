from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import shap
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, logit
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeRegressor

from plainwhy.errors import InputError
from plainwhy.evidence.attributions import tree_shap
from plainwhy.evidence.attributions.explainer import ShapleyExplainer, sample_background
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.models.compiled import scorer as scorer_module
from tests.models import factories
from tests.models.factories import (
    MODEL_SPECS,
    compute_brute_force_shapley,
    compute_reference_scores,
    get_fitted_model,
    make_loan_data,
    run_attribution,
    wrap_model,
)

FRAME, RISK = make_loan_data()
BACKGROUND = FRAME.tail(30)
WIDE_FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(130, 9)), columns=list("abcdefghi"))


def predict_with_interactions(frame):
    values = np.asarray(frame)
    return expit(values[:, :3].prod(axis=1) + values[:, 2:].max(axis=1) * values[:, 0])


@pytest.mark.parametrize("name", MODEL_SPECS)
def test_exact_methods_match_brute_force_on_raw_columns(name):
    attribution_settings = AttributionSettings(
        background_rows=70
    )  # the background bitset spans more than one 64-bit word
    predictor, background, rows = (
        wrap_model(get_fitted_model(name)),
        sample_background(FRAME, attribution_settings),
        FRAME.head(12),
    )
    assert rows.isna().any(axis=None)
    output_indices = np.arange(len(rows)) % max(1, len(predictor.classes))

    result = ShapleyExplainer(predictor, background, attribution_settings).explain(rows, output_indices)

    assert (result.method, result.units) == MODEL_SPECS[name][3:]
    link = logit if result.units == "log-odds" else np.asarray
    for output_index in set(output_indices):

        def score_output(masked_rows, output_index=output_index):
            return link(compute_reference_scores(name, masked_rows)[:, output_index].astype(float))

        row_mask = output_indices == output_index
        assert result.values[row_mask] == pytest.approx(
            compute_brute_force_shapley(score_output, rows[row_mask], background), abs=1e-6
        )
        assert result.output[row_mask] == pytest.approx(score_output(rows[row_mask]), abs=1e-5)
        assert result.base[row_mask] == pytest.approx(score_output(background).mean(), abs=1e-6)
    assert result.is_additive.all()
    assert not result.noise.any()


def test_tree_shap_matches_shap_library_on_deep_trees():
    model = (
        factories.make_forest().set_params(max_depth=None).fit(WIDE_FRAME, predict_with_interactions(WIDE_FRAME) > 0.5)
    )
    rows, background = WIDE_FRAME.head(30), WIDE_FRAME.tail(100)
    expected = shap.TreeExplainer(model, background).shap_values(rows)[:, :, 1]
    assert run_attribution(wrap_model(model, WIDE_FRAME), rows, background, 1).values == pytest.approx(
        expected, abs=1e-6
    )


def test_tree_shap_matches_shap_library_on_long_paths():
    table = pd.DataFrame((np.random.default_rng(0).random((600, 24)) < 0.06).astype(float)).add_prefix("x")
    model = DecisionTreeRegressor(random_state=0).fit(table, table @ np.linspace(1, 3, 24) ** 2)
    assert model.get_depth() > 16  # three SIMD lane groups, since a path splits on each binary feature once
    rows, background = table.head(40), table.tail(200)
    expected = shap.TreeExplainer(model, shap.maskers.Independent(background, 200)).shap_values(rows)

    result = run_attribution(wrap_model(model, table), rows, background)
    assert result.method == factories.TREE_METHOD
    assert result.values == pytest.approx(expected, abs=1e-6)


def test_tree_shap_matches_shap_library_when_bitsets_give_way_to_row_lists():
    table = pd.DataFrame(np.random.default_rng(0).normal(scale=8, size=(1500, 12)).round()).add_prefix("x")
    model = DecisionTreeRegressor(random_state=0).fit(table, table.mean(axis=1) ** 2)
    rows = table.head(20)
    expected = shap.TreeExplainer(model, shap.maskers.Independent(table, len(table))).shap_values(rows)
    explainer = ShapleyExplainer(wrap_model(model, table), table, AttributionSettings())

    values = explainer.explain(rows, np.zeros(len(rows))).values

    assert values == pytest.approx(expected, abs=1e-5)
    assert (explainer.explain(rows.head(1), np.zeros(1)).values == values[:1]).all()


@pytest.mark.parametrize("population_size", [0, 1000])
def test_tree_shap_is_bit_identical_across_batches_blocks_and_threads(monkeypatch, population_size):
    model = factories.make_forest().set_params(max_depth=None).fit(WIDE_FRAME, np.arange(len(WIDE_FRAME)) % 2)
    explainer = ShapleyExplainer(
        wrap_model(model, WIDE_FRAME), WIDE_FRAME.tail(90), AttributionSettings(), population_size=population_size
    )

    def explain(rows):
        result = explainer.explain(rows, np.ones(len(rows)))
        return np.hstack([result.values, result.noise])

    monkeypatch.setattr("plainwhy.models.compiled.traversal.get_thread_count", lambda: 1)
    expected = explain(WIDE_FRAME)
    assert expected[:, 9:].any() == bool(population_size)
    monkeypatch.setattr("plainwhy.models.compiled.traversal.get_thread_count", lambda: 2)
    monkeypatch.setattr(tree_shap, "BLOCK_ROWS", 1)
    with ThreadPoolExecutor(4) as pool:
        shards = pool.map(explain, [WIDE_FRAME[start:stop] for start, stop in pairwise([0, 1, 2, 3, 5, 20, 130])])
    assert (np.vstack(list(shards)) == expected).all()


@pytest.mark.parametrize(
    "name", ["calibrated", "xgboost, three classes", "logistic, three classes", "lightgbm, poisson"]
)
def test_sampling_on_compiled_model_matches_sampling_on_user_model(monkeypatch, name):
    predictor, rows, scored_row_counts = wrap_model(get_fitted_model(name)), FRAME.head(4), []
    attribution_settings, output_indices = AttributionSettings(method="permutation"), np.zeros(len(rows))
    explainer = ShapleyExplainer(predictor, BACKGROUND, attribution_settings)
    monkeypatch.setattr("plainwhy.evidence.attributions.explainer.build_compiled_scorer", lambda *_: None)
    expected = ShapleyExplainer(predictor, BACKGROUND, attribution_settings).explain(rows, output_indices)
    score_function = predictor._score_function
    vars(predictor)["_score_function"] = lambda frame: scored_row_counts.append(len(frame)) or score_function(frame)

    result = explainer.explain(rows, output_indices)

    assert scored_row_counts == [3 * len(rows)]  # each row and two hybrids
    assert result.values == pytest.approx(expected.values, abs=1e-7)
    assert result.noise == pytest.approx(expected.noise, abs=1e-7)
    assert result.is_additive.all()


@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeRegressor(),
        factories.make_xgboost(factories.xgboost.XGBRegressor),
        factories.make_lightgbm(factories.lightgbm.LGBMRegressor),
    ],
)
def test_values_at_split_threshold_follow_library_branch(estimator):
    table = pd.DataFrame({"x": [0.1, 0.2, 0.3] * 30})
    model = estimator.fit(table, table.x * 10)
    rows = pd.DataFrame(
        {"x": [*(x + offset for x in (0.15, 0.2, 0.25) for offset in (-1e-8, -1e-12, 0, 1e-12, 1e-8)), np.nan]}
    )
    result = run_attribution(wrap_model(model, table), rows, table)
    assert result.method == factories.TREE_METHOD
    assert result.base + result.values[:, 0] == pytest.approx(model.predict(rows), abs=1e-6)


def test_sampling_outperforms_shap_permutation_explainer_and_estimates_noise():
    rows, background, batch_sizes = WIDE_FRAME.head(12), WIDE_FRAME.tail(100), []

    def predict_and_count(frame):
        batch_sizes.append(len(frame))
        return predict_with_interactions(frame)

    predictor = wrap_model(predict_and_count, WIDE_FRAME)
    exact_values = run_attribution(predictor, rows, background, method="enumeration").values
    batch_sizes.clear()
    result, scored_row_count = run_attribution(predictor, rows, background), sum(batch_sizes)
    batch_sizes.clear()
    shap_values = shap.PermutationExplainer(predict_and_count, background.to_numpy(), seed=0)(
        rows.to_numpy(), max_evals=76
    ).values

    absolute_error = np.abs(result.values - exact_values)
    assert result.method == "sampled permutations"
    assert result.is_additive.all()
    assert 2 * scored_row_count < sum(batch_sizes)
    assert np.mean(absolute_error**2) < np.mean((shap_values - exact_values) ** 2)
    assert np.mean(absolute_error <= result.noise) > 0.9
    assert np.mean(absolute_error <= result.noise / 4) < 0.6  # the noise estimate is not inflated


def test_torch_network_attributions_match_brute_force():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(4, 5), torch.nn.ReLU(), torch.nn.Linear(5, 1), torch.nn.Sigmoid())

    def run_network(frame):
        return network(torch.tensor(frame.to_numpy(), dtype=torch.float32)).detach()[:, 0]

    table = WIDE_FRAME.iloc[:, :4]
    result = run_attribution(wrap_model(run_network, table, classes=["good", "bad"]), table.head(5), table.tail(20), 1)
    assert result.values == pytest.approx(
        compute_brute_force_shapley(lambda frame: run_network(frame).numpy(), table.head(5), table.tail(20)), abs=1e-6
    )
    assert result.is_additive.all()


@pytest.mark.parametrize("method", ["auto", "enumeration", "permutation"])
def test_text_column_is_one_feature_and_unused_columns_get_zero(method):
    table = FRAME.assign(note=pd.Series(np.where(RISK > 1, "paid late twice", "paid early"), dtype=object))
    column_transformer = make_column_transformer((TfidfVectorizer(), "note"), (FunctionTransformer(np.log1p), ["age"]))
    model = make_pipeline(column_transformer, factories.make_forest()).fit(table, RISK > 0)
    table = table[table.columns[::-1]]  # differs from the training column order
    rows, background = table.head(4), table.tail(30)
    result = run_attribution(wrap_model(model, table), rows, background, 1, method=method)
    assert result.values == pytest.approx(
        compute_brute_force_shapley(lambda frame: model.predict_proba(frame)[:, 1], rows, background)
    )
    assert not result.values[:, ~table.columns.isin(["note", "age"])].any()
    assert (result.method == factories.TREE_METHOD) == (method == "auto")


def test_rare_interaction_in_custom_transformer_disables_tree_shap():
    def add_interaction_flag(frame):
        return frame.assign(flag=(frame.a > 5) & (frame.b > 5))

    table = WIDE_FRAME[["a", "b"]]
    training_frame = pd.concat([table, table + 9, table + np.array([9, 0]), table + np.array([0, 9])])
    model = make_pipeline(FunctionTransformer(add_interaction_flag), DecisionTreeRegressor()).fit(
        training_frame, add_interaction_flag(training_frame).flag
    )
    result = run_attribution(wrap_model(model, table), table.head(1) + 9, table)
    assert result.values == pytest.approx(np.array([[0.5, 0.5]]))


def test_surrogate_with_wrong_feature_mapping_falls_back_to_enumeration(monkeypatch):
    original_factory = scorer_module.build_surrogate

    def build_corrupted_surrogate(*args):
        surrogate = original_factory(*args)
        encoding = replace(surrogate.encoding, feature_indices=np.roll(surrogate.encoding.feature_indices, 1))
        return replace(surrogate, encoding=encoding)

    predictor = wrap_model(get_fitted_model("forest"))
    expected = run_attribution(predictor, FRAME.head(5), BACKGROUND).values
    monkeypatch.setattr(scorer_module, "build_surrogate", build_corrupted_surrogate)
    result = run_attribution(predictor, FRAME.head(5), BACKGROUND)
    assert result.method == factories.ENUMERATION_METHOD
    assert result.values == pytest.approx(expected)


def test_additivity_fails_for_row_where_predict_differs_from_trees():
    class OverriddenTreeRegressor(DecisionTreeRegressor):
        def predict(self, frame):
            return super().predict(frame) + (frame.a > 50).to_numpy()

    rows = WIDE_FRAME.head(2).assign(a=[0.0, 99.0])
    predictor = wrap_model(OverriddenTreeRegressor().fit(WIDE_FRAME, predict_with_interactions(WIDE_FRAME)), WIDE_FRAME)
    result = run_attribution(predictor, rows, WIDE_FRAME)
    assert (result.method, list(result.is_additive)) == (factories.TREE_METHOD, [True, False])
    sampled = run_attribution(predictor, rows, WIDE_FRAME, method="permutation")
    assert sampled.is_additive.all() and sampled.values[1, 0] > 0.5  # solved on the model, not on its trees


@pytest.mark.parametrize("method", ["enumeration", "permutation"])
def test_nondeterministic_or_failing_model_invalidates_only_affected_rows(method):
    rng = np.random.default_rng(0)

    def predict_unreliably(frame):
        if (frame.b > frame.c + 50).any():
            raise ValueError
        return frame.a + frame.b + (frame.a > 50) * rng.normal(size=len(frame))

    table = WIDE_FRAME[["a", "b", "c"]]
    rows = pd.DataFrame({"a": [1.0, 99, 1], "b": [1.0, 1, 99], "c": [1.0, 1, 99]})
    assert list(run_attribution(wrap_model(predict_unreliably, table), rows, table, method=method).is_additive) == [
        True,
        False,
        False,
    ]


def test_saturated_probabilities_have_finite_log_odds():
    rows = FRAME.head(2).assign(**{"loan amount": [1e4, -1e4]})
    result = run_attribution(wrap_model(get_fitted_model("logistic")), rows, BACKGROUND, 1)
    assert result.output == pytest.approx(
        get_fitted_model("logistic").decision_function(factories.to_training_frame(rows))
    )
    assert result.is_additive.all()


def test_attribution_handles_constant_model_and_empty_batch():
    predictor = wrap_model(DecisionTreeRegressor().fit(WIDE_FRAME, np.ones(len(WIDE_FRAME))), WIDE_FRAME)
    result = run_attribution(predictor, WIDE_FRAME.head(2), WIDE_FRAME)
    assert (result.values.any(), result.is_additive.all()) == (False, True)
    assert run_attribution(predictor, WIDE_FRAME.head(0), WIDE_FRAME).values.shape == (0, 9)


def test_attribution_rejects_unscorable_background_or_too_many_features():
    with pytest.raises(InputError, match="loan amount is blank"):
        run_attribution(wrap_model(lambda frame: frame["loan amount"]), FRAME.head(1), FRAME)
    frame, _ = factories.load_german_credit()
    with pytest.raises(InputError, match="at most 14 features"):
        run_attribution(wrap_model(lambda frame: frame.duration, frame), frame.head(1), frame, method="enumeration")


ROWS_STRATEGY = st.lists(
    st.tuples(
        st.floats(-1e3, 1e3) | st.just(np.nan),
        st.sampled_from([*factories.HOUSING_LEVELS, np.nan]),
        st.integers(-2, 9),
        st.sampled_from([3, 5, 9]),
    ),
    min_size=2,
    max_size=5,
)


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("forest", "auto"),
        ("xgboost", "auto"),
        ("logistic", "auto"),
        ("lightgbm", "enumeration"),
        ("lightgbm", "permutation"),
    ],
)
def test_attributions_are_additive_and_independent_of_order_and_batch(name, method):
    explainer = ShapleyExplainer(wrap_model(get_fitted_model(name)), BACKGROUND, AttributionSettings(method=method))

    @settings(derandomize=True, max_examples=10, deadline=None, database=None)
    @given(ROWS_STRATEGY, st.data())
    def check_property(cells, data):
        rows = pd.DataFrame(cells, columns=FRAME.columns, dtype=object).astype(FRAME.dtypes.to_dict())
        output_indices = np.arange(len(rows)) % 2
        full_result = explainer.explain(rows, output_indices)
        totals = full_result.base + full_result.values.sum(axis=1)
        scores = compute_reference_scores(name, rows)[np.arange(len(rows)), output_indices]
        assert (expit(totals) if full_result.units == "log-odds" else totals) == pytest.approx(scores, abs=1e-6)
        assert full_result.is_additive.all()

        subset_indices = data.draw(st.permutations(range(len(rows))))[1:]
        subset_result = explainer.explain(rows.iloc[subset_indices], output_indices[subset_indices])
        assert (subset_result.values == full_result.values[subset_indices]).all()
        assert (subset_result.noise == full_result.noise[subset_indices]).all()

    check_property()


@pytest.mark.parametrize("method", ["enumeration", "permutation"])
def test_column_ignored_by_function_gets_zero_attribution(method):
    result = run_attribution(
        wrap_model(lambda frame: np.exp(frame.a * frame.b), WIDE_FRAME),
        WIDE_FRAME.head(2),
        WIDE_FRAME.tail(9),
        method=method,
    )
    assert (result.values != 0).tolist() == [[True] * 2 + [False] * 7] * 2


@pytest.mark.parametrize("classes", [[], ["good", "bad"]])
def test_rare_three_way_interaction_in_scorecard_is_attributed(classes):
    def predict_scorecard(frame):
        points = np.digitize(frame, [-1, 0, 1]) @ np.linspace(-0.1, 0.1, 9) + 5 * ((frame > 50).sum(axis=1) == 3)
        return expit(points) if classes else points

    # Each row has two values of the interaction, and one background row has the third.
    background, rows = WIDE_FRAME.tail(100).copy(), WIDE_FRAME.head(7).copy()
    background.iloc[7, 0] = 99.0
    for index in range(len(rows)):
        rows.iloc[index, index + 1 : index + 3] = 99.0
    predictor = wrap_model(predict_scorecard, WIDE_FRAME, classes=classes)
    expected = run_attribution(predictor, rows, background, method="permutation")

    result = run_attribution(predictor, rows, background)

    assert (expected.noise[:, 0] > 0).any()
    assert (result.values == expected.values).all() and (result.noise == expected.noise).all()


def test_float32_intercept_comes_from_background_row_closest_to_half():
    predictor = wrap_model(get_fitted_model("xgboost, sparse"))
    scores = predictor.predict_scores(BACKGROUND)[:, 1]
    anchor_index = np.abs(scores - 0.5).argmin()
    result = run_attribution(predictor, BACKGROUND.iloc[[anchor_index]], BACKGROUND, 1)
    assert result.output[0] == pytest.approx(logit(scores[anchor_index]), abs=1e-12)
