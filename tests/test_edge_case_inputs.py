"""Valid edge-case tables that could produce an incorrect or withheld story."""

import numpy as np
import pandas as pd
import pytest

import plainwhy

RNG = np.random.default_rng(0)
BACKGROUND = pd.DataFrame(
    {"income": RNG.uniform(10_000, 70_000, 300).round(2), "debt": RNG.uniform(0, 9000, 300).round()}
)


def predict_risk(rows):
    return np.where(rows.iloc[:, 0] < 30_000, 0.7, 0.1) + rows.iloc[:, 1].to_numpy(dtype=float) / 90_000


def explain_rows(rows, background=BACKGROUND, model=predict_risk, **options):
    defaults = {"classes": ["good", "bad"], "outcome": "bad", "writer": "template"}
    result = plainwhy.Explainer(model, background, **defaults | options).explain(rows)
    assert result.set_aside == []
    return result.explanations


def make_row(income, debt=100, **extra_columns):
    return pd.DataFrame([{"income": income, "debt": debt, **extra_columns}])


def test_value_is_not_rounded_across_split_threshold():
    assert "income is 29,999.99," in explain_rows(make_row(29_999.99))[0].story


def test_percentile_includes_unlabeled_background_rows():
    partial_labels = np.where(BACKGROUND.income > 20_000, np.where(BACKGROUND.income < 30_000, "bad", "good"), None)
    (explanation,) = explain_rows(make_row(25_000), BACKGROUND.assign(risk=partial_labels), target="risk")
    assert explanation.contributions[0].context.share == (BACKGROUND.income > 25_000).mean()


def test_flag_and_postcode_are_not_treated_as_ordinal():
    table = pd.DataFrame({"guarantor": (np.arange(300) < 50) * 1, "zip_code": 90_000 + np.arange(300) * 30})
    (explanation,) = explain_rows(
        table[:1].assign(zip_code=98_101), table, lambda rows: rows.guarantor * 0.5 + (rows.zip_code > 97_000) * 0.3
    )
    assert "higher" not in explanation.story
    assert "98101" in explanation.story
    assert [list(counterfactual.changes) for counterfactual in explanation.counterfactuals] == [["guarantor"]]


@pytest.mark.parametrize("names", [("loan_amount", "LoanAmount"), ("Annual income?", "Debt!"), ("A", "B"), ("a", "b")])
def test_unusual_column_names_get_distinct_descriptions(names):
    table = BACKGROUND.set_axis(names, axis=1)
    explanations = explain_rows(table[:10], table)
    assert len({contribution.description for contribution in explanations[0].contributions}) == 2


def test_explain_accepts_arrays_and_series():
    expected = explain_rows(BACKGROUND[:1])[0]
    assert explain_rows(BACKGROUND.iloc[0])[0].story == expected.story
    assert explain_rows(BACKGROUND[:1].to_numpy(), BACKGROUND.to_numpy())[0].score == expected.score


def test_schema_excludes_repeated_personal_names():
    table = BACKGROUND.assign(customer=[f"Person {n % 40}" for n in range(300)])
    assert "Person" not in plainwhy.Explainer(predict_risk, table, writer="template").schema.model_dump_json()


def test_small_threshold_keeps_its_precision():
    (explanation,) = explain_rows(
        make_row(50_000, 0),
        model=lambda rows: predict_risk(rows) / 20,
        threshold=0.004,
        stories=plainwhy.StorySettings(audience="caseworker"),
    )
    assert "(score 0.01 for “bad”, threshold 0.004)" in explanation.story


def test_tiny_output_scale_still_yields_reasons():
    (explanation,) = explain_rows(
        make_row(20_000), model=lambda rows: predict_risk(rows) * 1e-10, classes=[], outcome=None
    )
    assert "The income is 20,000, and that did most" in explanation.story


def test_unknown_recorded_labels_require_mapping():
    rows = pd.concat([make_row(20_000, decision="Approved"), make_row(20_000, decision="Declined")])
    with pytest.raises(plainwhy.PlainwhyError, match="--recorded-labels"):
        explain_rows(rows)
    explanations = explain_rows(rows, recorded_labels={"approved": "good", "declined": "bad"})
    assert [explanation.recorded.matches for explanation in explanations] == [False, True]


def test_recorded_scores_refer_to_one_class_for_all_rows():
    rows = pd.concat([make_row(20_000, 0, score=0.7), make_row(50_000, 0, score=0.1), make_row(50_000, 0, score=0.9)])
    explanations = explain_rows(rows, outcome=None)
    assert [explanation.recorded.matches for explanation in explanations] == [True, True, False]
    assert explanations[2].story.startswith("The score on record is 0.1, but the model gives 0.9.")


def test_recorded_regression_score_tolerates_only_rounding():
    options = {"model": lambda rows: rows.income, "classes": [], "outcome": None}
    assert explain_rows(make_row(41_530, score=41_500), **options)[0].recorded.matches
    with pytest.raises(plainwhy.PlainwhyError, match="matches none"):
        explain_rows(make_row(41_530, score=700), **options)


def test_target_encoding_mismatch_is_rejected():
    with pytest.raises(plainwhy.PlainwhyError, match="coded"):
        explain_rows(
            make_row(20_000),
            BACKGROUND.assign(y=1 + (BACKGROUND.income < 30_000)),
            target="y",
            classes=[0, 1],
            outcome=1,
        )


def test_target_column_may_be_absent_from_background():
    assert explain_rows(make_row(20_000, y="good"), target="y")[0].truth == "good"


def test_two_row_background_is_rejected():
    with pytest.raises(plainwhy.PlainwhyError, match="at least 5"):
        explain_rows(make_row(20_000), BACKGROUND[:2])
