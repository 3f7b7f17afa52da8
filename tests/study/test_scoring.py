from math import sqrt

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from plainwhy.study import bootstrap, similarity
from plainwhy.study.types import Answers, FormatErrorCounts
from tests.study.tasks import build_task, compute_metrics, score_model_answers

YES_NO = ("no", "yes")


def test_accuracy_uses_ground_truth_and_agreement_uses_model():
    task = build_task(classes=YES_NO, truth=[0, 0, 1], predictions=[0, 1, 0])
    assert compute_metrics(task, Answers(predictions=[0, 1, 1])) == approx(
        {"accuracy.accuracy": 2 / 3, "accuracy.balanced_accuracy": (1 / 2 + 1) / 2, "accuracy.agreement": 2 / 3}
    )


def test_regression_accuracy_is_rmse_over_answered_rows():
    task = build_task(truth=[10, 20, 30], predictions=[10, 20, 10])
    score = score_model_answers(task, Answers(predictions=[13, 16, None])).scores["all"]["accuracy.rmse"]
    assert (score.value, score.valid, score.asked) == (approx(sqrt((9 + 16) / 2)), 2, 3)


def test_certainty_reports_rmse_and_rank_correlation():
    metrics = compute_metrics(
        build_task(classes=YES_NO, probabilities=[0.1, 0.5, 0.9]), Answers(probabilities=[0.4, 0.9, 0.9])
    )
    assert metrics == approx({"certainty.rmse": sqrt((0.09 + 0.16) / 3), "certainty.rank_correlation": sqrt(3) / 2})


def test_paper_selectivity_is_positive_for_disjoint_features():
    metrics = compute_metrics(build_task(influential=[["a"], None, None]), Answers(influential=[["d"], ["a"], None]))
    # [-1, -1, -1, 0] against [1, -1, -1, -1]
    assert metrics == approx({"selectivity.paper_cosine": 1 / (sqrt(3) * 2), "selectivity.overlap": 0})


@pytest.mark.parametrize(("name", "kind"), [("fidelity", "coefficients"), ("importance", "importance")])
def test_weight_metrics_with_missing_value(name, kind):
    metrics = compute_metrics(build_task(**{kind: [[3, -2, 1, 0]]}), Answers(**{kind: [[1, 2, 4, None]]}))
    assert metrics == approx(
        {
            f"{name}.paper_cosine": (3 - 4 + 4) / sqrt(22 * 14),
            f"{name}.sign_agreement": 2 / 3,
            f"{name}.rank_correlation": 1 - 6 * (4 + 1 + 1) / (3 * 8),
            f"{name}.overlap": 1 / 2,
        }
    )


def test_paper_completeness_is_zero_for_true_contributions():
    true_contributions = [[2, -1, 0, 0], [-2, 1, 0, 0]]
    metrics = compute_metrics(build_task(contributions=true_contributions), Answers(contributions=true_contributions))
    # [1, .5, 0, 0] against [1, -1, 0, 0], then against [-1, 1, 0, 0]
    assert metrics.pop("completeness.paper_cosine") == approx(0)
    assert list(metrics.values()) == approx([1, 1, 1, 1])
    partial_metrics = compute_metrics(
        build_task(contributions=true_contributions), Answers(contributions=[[2, -1, 0, 0], None])
    )
    assert partial_metrics["completeness.paper_cosine"] == approx(0.5 / sqrt(1.25 * 2))


def test_mean_change_can_be_on_target_when_no_row_is():
    metrics = compute_metrics(build_task(), Answers(counterfactuals=[{"a": 3}, {"d": 2, "b": 0}, None]))  # +60% and 0%
    assert metrics == approx(
        {"contrastness.mean_change": 0.3, "contrastness.on_target": 0, "contrastness.changes": 1.5}
    )
    assert (
        compute_metrics(build_task(), Answers(counterfactuals=[{"a": 2}, {"c": 9}, {"c": 3}]))["contrastness.on_target"]
        == 2 / 3
    )


def test_flip_is_evaluated_by_model():
    # The probabilities go from .45 to .51, from .55 to .49 and from .45 to .46.
    metrics = compute_metrics(build_task(classes=YES_NO), Answers(counterfactuals=[{"a": 3}, {"b": 3}, {"c": 3}]))
    assert metrics["contrastness.flipped"] == 2 / 3


def test_consistency_compares_models_per_row():
    first, second = Answers(influential=[["a", "b"], ["c"], None]), Answers(influential=[["a"], ["c"], ["d"]])
    metrics = compute_metrics(build_task(models="mn"), first, second)
    assert metrics["consistency.overlap"] == (1 / 2 + 1) / 2
    assert metrics["consistency.paper_cosine"] == approx((1 / sqrt(7 * 4) + 1) / 2)  # [1, 2, -1, -1], [1, -1, -1, -1]


def test_overlap_is_none_when_all_features_are_listed():
    metrics = compute_metrics(build_task(), Answers(repeats=[[list("abcd")] * 3] * 2))
    assert metrics == {"stability.paper_cosine": approx(1), "stability.overlap": None, "stability.beyond_habit": None}


def test_constant_answer_has_zero_beyond_habit_score():
    constant_metrics = compute_metrics(build_task(), Answers(repeats=[[["a"]] * 3] * 2))
    assert (constant_metrics["stability.overlap"], constant_metrics["stability.beyond_habit"]) == (1, 0)
    varied_metrics = compute_metrics(build_task(), Answers(repeats=[[["a"], ["a"], ["b"]], [["b"], ["b"], None]]))
    assert varied_metrics["stability.overlap"] == approx((1 / 3 + 1) / 2)
    assert varied_metrics["stability.beyond_habit"] == approx((1 / 3 + 1) / 2 - 2 / 6)


def test_robustness_column_and_invalid_rates_use_returned_rows():
    format_errors = [
        ("m", FormatErrorCounts(asked=25, returned=20, rows=5, columns=2)),
        (None, FormatErrorCounts(asked=5, returned=5, invalid=5)),
    ]
    assert list(compute_metrics(build_task(), Answers(), format_errors=format_errors).values()) == approx(
        [5 / 30, 2 / 25, 5 / 25]
    )


def test_comprehensibility_averages_returned_texts():
    metrics = compute_metrics(build_task(), Answers(explanations=["The cat sat.", "The big dog ran to me.", None]))
    assert metrics["comprehensibility.flesch_kincaid"] == approx(0.39 * 4.5 + 11.8 - 15.59)


def test_unmeasurable_score_is_none():
    empty_answers = Answers(contributions=[None] * 3, counterfactuals=[None] * 3, explanations=[None] * 3)
    role_scores = score_model_answers(
        build_task(contributions=[[1, 2, 3, 4]] * 3),
        empty_answers,
        format_errors=[("m", FormatErrorCounts(asked=3, rows=3))],
    )
    scores = role_scores.scores["all"]
    assert scores.pop("robustness.row_error_rate").value == 1
    assert {(score.value, score.low, score.valid, score.asked) for score in scores.values()} == {(None, None, 0, 3)}
    assert role_scores.unmeasured["certainty"] == "A regression has no probabilities."


def test_task_score_is_mean_over_models():
    task = build_task(models="mn", classes=YES_NO, predictions=[0, 0, 0])
    role_scores = score_model_answers(task, Answers(predictions=[0, 0, 0]), Answers(predictions=[1, None, None]))
    assert [scores["accuracy.agreement"].value for scores in role_scores.scores.values()] == [0.5, 1, 0]


def test_rank_correlation_matches_spearman():
    first, second = np.random.default_rng(0).integers(0, 6, (2, 40)).astype(float)
    spearman = stats.spearmanr(first, second).statistic
    assert similarity.compute_rank_correlation(first, second) == approx(spearman)
    assert bootstrap.to_score(bootstrap.estimate_rank_correlation(first, second)).value == approx(spearman)
    assert bootstrap.to_score(bootstrap.estimate_rank_correlation(np.ones(40), second)).value is None


def test_equal_weights_have_chance_overlap():
    assert similarity.compute_top_overlap(np.ones(8), np.arange(1.0, 9)) == approx(3 / 8)


def test_bootstrap_interval_matches_normal_approximation():
    score = bootstrap.to_score(bootstrap.estimate_mean(np.repeat([0.0, 1.0], 200)))
    assert (score.low, score.high) == approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.006)
    assert bootstrap.to_score(bootstrap.estimate_mean([0.0, 1.0])).low is None
