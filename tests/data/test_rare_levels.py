"""Values that could point at a person stay out of the schema and of exceptions."""

import catboost
import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from plainwhy import DataError, Explainer
from plainwhy.data.schema_io import save_schema
from tests.models.policies import POLICY_COUNT, assert_scores_equal, make_policies

NUMBERS, RISK = make_policies()
RARE_VALUES = {"employer": "Example Clinic", "born": "1961-07-23", "postcode": 90417}
FRAME = NUMBERS.assign(
    employer=[RARE_VALUES["employer"], *np.resize(["public", "private"], POLICY_COUNT - 1)],
    born=[RARE_VALUES["born"], *np.resize([f"19{year}-01-05" for year in range(50, 90)], POLICY_COUNT - 1)],
    postcode=[RARE_VALUES["postcode"], *np.resize(range(10115, 10175), POLICY_COUNT - 1)],
)


def fit_pipeline():
    columns = make_column_transformer((OneHotEncoder(), list(RARE_VALUES)), remainder=StandardScaler())
    model = make_pipeline(columns, LogisticRegression()).fit(FRAME, RISK > 0)
    return model, model.predict_proba


def fit_catboost():
    model = catboost.CatBoostClassifier(8, cat_features=list(RARE_VALUES), silent=True, allow_writing_files=False)
    return model.fit(FRAME, (RISK > 0) * 1), model.predict_proba


def fit_function():
    model = fit_pipeline()[0]

    def predict(rows):
        return model.predict_proba(rows[FRAME.columns])

    return predict, predict


@pytest.mark.parametrize("fit_model", [fit_pipeline, fit_catboost, fit_function])
def test_rare_values_are_explained_but_not_listed(fit_model, tmp_path):
    model, predict = fit_model()
    options = {"outcome": 1, "writer": "template", "immutable": ["postcode"]}
    schema = Explainer(model, FRAME, **options).schema
    save_schema(tmp_path / "schema.yaml", schema)
    explainer = Explainer(model, FRAME, schema=tmp_path / "schema.yaml", **options)
    explanations = explainer.explain(FRAME.head(4)).explanations
    assert_scores_equal(explanations, predict(FRAME)[:, 1])
    assert len(explanations) == 4 and explainer.schema == schema
    assert [level.value for level in schema.features["employer"].levels] == ["private", "public"]
    shared_text = (tmp_path / "schema.yaml").read_text() + "".join(item.model_dump_json() for item in explanations[1:])
    assert not [value for value in RARE_VALUES.values() if str(value) in shared_text]


@pytest.mark.parametrize("fit_model", [fit_pipeline, fit_function])
@pytest.mark.parametrize(("column", "cell"), [("employer", "Example Clinik"), ("premium", "Example 12")])
def test_errors_quote_no_other_row_and_exceptions_no_cell(fit_model, column, cell):
    explainer = Explainer(fit_model()[0], FRAME, outcome=1, writer="template")
    rows = FRAME[1:3].astype({column: object})
    rows.loc[1, column] = cell
    (invalid_row,) = explainer.explain(rows).set_aside
    assert cell in invalid_row.message and RARE_VALUES["employer"] not in invalid_row.message
    with pytest.raises(DataError, match=rf"row 1: {column} is .*\. (Use|Write)") as raised:
        explainer.explain(rows.head(1))
    assert "Example" not in str(raised.value)
