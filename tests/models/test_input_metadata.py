import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from plainwhy.data.column_hint import ColumnHint
from plainwhy.errors import InputError
from plainwhy.models.input_metadata import get_column_hints
from tests.models import factories, library_versions
from tests.models.factories import HOUSING_LEVELS, get_fitted_model, make_loan_data, wrap_model

FRAME, RISK = make_loan_data()


@pytest.mark.parametrize(
    "name",
    [
        "forest",
        "target encoder",
        "grid search",
        "fixed threshold",
        "logistic",
        "histogram boosting",
        "lightgbm",
        "calibrated",
        "calibrated lightgbm",
    ],
)
def test_hints_report_kinds_and_categories_through_wrappers(name):
    hints = get_column_hints(library_versions.freeze_estimator(get_fitted_model(name)), columns=list(FRAME))
    assert [(hint.name, hint.kind, set(hint.categories)) for hint in hints] == [
        ("loan amount", "number", set()),
        ("housing", "category", set(HOUSING_LEVELS)),
        ("age", "number", set()),
        ("grade", "category", {3, 5, 9}),
    ]
    assert {type(value) for value in hints[3].categories} == {int}


def test_model_without_feature_names_has_no_hints():
    unnamed_models = [
        model.fit(np.eye(4), [0, 1, 0, 1])
        for model in (factories.make_lightgbm(), factories.make_xgboost(), factories.make_forest())
    ]
    assert [get_column_hints(model) for model in [*unnamed_models, np.sum]] == [[]] * 4


def test_hints_handle_imputers_infrequent_categories_text_and_dropped_columns():
    table = FRAME.assign(note="paid late")
    column_transformer = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="constant"), OneHotEncoder()), ["housing"]),
        (OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=2), ["grade"]),
        (TfidfVectorizer(), "note"),
    )
    assert get_column_hints(
        make_pipeline(column_transformer, factories.make_logistic_regression()).fit(table, RISK > 0)
    ) == [
        ColumnHint("loan amount"),
        ColumnHint("housing", "category", tuple(sorted(HOUSING_LEVELS))),
        ColumnHint("age"),
        ColumnHint("grade", "category", (3, 5, 9), accepts_unseen=True),
        ColumnHint("note", "text"),
    ]


def fit_xgboost_on_towns(town_names):
    table = pd.DataFrame({"town": pd.Categorical(town_names * 20, town_names)})
    return factories.make_xgboost(enable_categorical=True).fit(table, [1, 0, 1] * 20), table


def test_truncated_xgboost_category_names_are_restored_from_schema():
    library_versions.require_version("xgboost", "3.1")
    model, table = fit_xgboost_on_towns(["Zürich", "Köln", "Basel"])
    frame = table.astype(object)
    assert get_column_hints(model) == [ColumnHint("town", "category")]
    assert (wrap_model(model, frame).predict_scores(frame) == model.predict_proba(table)).all()


def test_unrecoverable_xgboost_category_names_raise():
    library_versions.require_version("xgboost", "3.1")
    model, table = fit_xgboost_on_towns(["東京都", "大阪", "京都"])
    with pytest.raises(InputError, match="codes cannot be determined"):
        wrap_model(model, table.astype(object))
