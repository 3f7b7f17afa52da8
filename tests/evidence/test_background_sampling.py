import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression

from plainwhy import AttributionSettings
from plainwhy.evidence.attributions.explainer import MAX_AUTO_BACKGROUND_ROWS, sample_background
from tests.models.policies import explain_policies, make_policies


def test_exact_attributions_use_whole_background_for_any_seed():
    frame, risk = make_policies()
    model = RandomForestRegressor(5, max_depth=4, random_state=0).fit(frame, risk)
    first, second = (explain_policies(model, frame, attributions=AttributionSettings(seed=seed)) for seed in (0, 1))
    assert [item.story for item in first] == [item.story for item in second]
    assert first[0].base == pytest.approx(model.predict(frame).mean())


def test_removing_one_row_changes_one_sampled_row():
    frame = pd.DataFrame({"x": np.arange(3000.0)})
    sample = sample_background(frame, AttributionSettings()).x
    reduced_sample = sample_background(frame[frame.x != sample[0]], AttributionSettings()).x
    assert len(sample) == MAX_AUTO_BACKGROUND_ROWS and set(sample) - set(reduced_sample) == {sample[0]}


def test_duplicate_rows_are_sampled_independently():
    frame = pd.DataFrame({"x": np.resize([0.0, 1.0], 5000)})
    assert sample_background(frame, AttributionSettings()).x.head(100).mean() == pytest.approx(0.5, abs=0.15)


def test_noise_covers_background_sampling_error():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 9)), columns=[f"x{index}" for index in range(9)])
    is_covered = []
    for seed in range(6):
        explanation = explain_policies(
            lambda rows: rows.sum(axis=1), frame, attributions=AttributionSettings(seed=seed)
        )[0]
        for item in explanation.contributions:
            error = item.contribution - (item.value - frame[item.feature].mean())
            assert item.noise < 0.3
            is_covered.append(abs(error) <= item.noise)
    assert np.mean(is_covered) > 0.85


@pytest.mark.parametrize(("population_size", "background_rows"), [(20_000, "auto"), (1000, 100)])
def test_noise_of_exact_method_covers_choice_of_background_rows(population_size, background_rows):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(population_size, 9))).add_prefix("x")
    model = LinearRegression().fit(frame, frame.sum(axis=1))
    error_ratios = []
    for seed in range(4):
        settings = AttributionSettings(seed=seed, background_rows=background_rows)
        for item in explain_policies(model, frame, attributions=settings)[0].contributions:
            error_ratios.append(abs(item.contribution - item.value + frame[item.feature].mean()) / item.noise)
    assert np.mean(np.array(error_ratios) <= 1) > 0.85 and np.median(error_ratios) > 0.1


def test_regression_story_has_one_average():
    frame, risk = make_policies()
    frame["tier"] = np.where(risk > 0, "gold", "basic")
    explanations = explain_policies(
        lambda rows: rows.premium + 900 * (rows.tier == "gold"),
        frame,
        attributions=AttributionSettings(background_rows=30),
    )
    contexts = [item.context for row in explanations for item in row.contributions if item.feature == "tier"]
    assert {context.overall for context in contexts} == {explanations[0].base}
