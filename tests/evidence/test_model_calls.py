from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier

from plainwhy import CounterfactualSettings, Explainer
from tests.models.policies import make_policies


def test_warm_row_calls_model_once_for_score_and_proofs(monkeypatch):
    frame, risk = make_policies()
    model = DecisionTreeClassifier(max_depth=3, random_state=0).fit(frame, risk > 0)
    explainer = Explainer(model, frame, counterfactuals=CounterfactualSettings(method="none"), erased=None)
    row, scored_row_counts = frame.head(1).assign(discount=12.3456), []
    explainer.explain(row)
    validate_input = model._validate_X_predict
    monkeypatch.setattr(
        model,
        "_validate_X_predict",
        lambda rows, *flags: scored_row_counts.append(len(rows)) or validate_input(rows, *flags),
    )

    assert len(explainer.explain(row).explanations) == 1
    assert scored_row_counts == [4]  # the row, two hybrids and the rounded row


def test_unscorable_row_does_not_shift_probes_of_other_rows():
    frame = make_policies()[0].select_dtypes("number").dropna()
    model = LinearRegression().fit(frame, frame.sum(axis=1))
    explainer = Explainer(model, frame, counterfactuals=CounterfactualSettings(method="none"), erased=None)
    rows = frame.head(3).assign(discount=[float("nan"), 12.3456, 7.6543])

    result = explainer.explain(rows)

    expected = explainer.explain(rows.tail(2)).explanations
    assert len(result.set_aside) == 1
    assert [item.contributions for item in result.explanations] == [item.contributions for item in expected]
