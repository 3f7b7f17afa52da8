import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import plainwhy
from plainwhy.evidence.erasure_list import ErasureList
from tests import credit


def test_explanation_is_independent_of_batch(credit_stories):
    reversed_batch = credit.build_explainer().explain(credit.get_rows(8)[::-1]).explanations
    assert [(explanation.story, explanation.counterfactuals) for explanation in reversed_batch[::-1]] == [
        (explanation.story, explanation.counterfactuals) for explanation in credit_stories[:8]
    ]


def test_regression_reaches_target_range_and_reports_missing_values():
    rows, target = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    rows.loc[target.nlargest(60).index, "bmi"] = np.nan
    model = HistGradientBoostingRegressor(max_iter=30).fit(rows, target)
    counterfactual_settings = plainwhy.CounterfactualSettings(range=(None, 150))
    explainer = plainwhy.Explainer(model, rows, writer="template", counterfactuals=counterfactual_settings)
    explanations = explainer.explain(rows[:40]).explanations
    assert [explanation.decision for explanation in explanations] == pytest.approx(model.predict(rows[:40]))
    assert any("have no record of" in explanation.story for explanation in explanations)
    counterfactuals = [counterfactual for explanation in explanations for counterfactual in explanation.counterfactuals]
    assert counterfactuals
    assert all(
        counterfactual.score <= 150 and not {"age", "sex"} & counterfactual.changes.keys()
        for counterfactual in counterfactuals
    )


@pytest.mark.parametrize("outcome", [None, 2])
def test_multiclass_model_with_integer_labels(outcome):
    rows, target = load_wine(return_X_y=True, as_frame=True)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(rows, target)
    result = plainwhy.Explainer(model, rows, outcome=outcome, writer="template").explain(rows[::20])
    assert [explanation.decision for explanation in result.explanations] == [
        str(label) for label in model.predict(rows[::20])
    ]
    assert {explanation.outcome for explanation in result.explanations} == ({"2"} if outcome else {"0", "1", "2"})
    assert all(verdict.ok for verdict in plainwhy.check(result.explanations))


def test_nondeterministic_model_is_rejected():
    rows, _ = load_wine(return_X_y=True, as_frame=True)
    rng = np.random.default_rng(0)
    with pytest.raises(plainwhy.PlainwhyError, match=r"(?i)same|determin"):
        plainwhy.Explainer(lambda frame: rng.random(len(frame)), rows.iloc[:, :3], writer="template").explain(rows[:2])


def test_erased_subjects_are_excluded_by_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ErasureList().with_added(["00801"]).save(tmp_path / "erased.yaml")

    def list_explained_ids(**options):
        result = credit.build_explainer(**options).explain(credit.get_rows(3))
        return [explanation.id for explanation in result.explanations]

    assert list_explained_ids() == ["00800", "00802"]
    assert list_explained_ids(erased=tmp_path / "other.yaml") == ["00800", "00801", "00802"]
