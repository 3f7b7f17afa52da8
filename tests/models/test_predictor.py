import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import expit
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import SGDClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

from plainwhy.data.schema import Feature, Schema
from plainwhy.errors import InputError
from plainwhy.models.predictor import build_predictor, find_class_index, find_unscorable_rows, predict_scorable_rows
from tests.models import factories, library_versions
from tests.models.factories import (
    MODEL_SPECS,
    NUMERIC_COLUMNS,
    get_fitted_model,
    make_loan_data,
    to_training_frame,
    wrap_model,
)

FRAME, RISK = make_loan_data()
COMPLETE_FRAME = make_loan_data(with_missing=False)[0]
STRING_LABELS = factories.make_target("string labels", RISK)


def predict_labels(predictor, frame=FRAME):
    return [predictor.classes[index] for index in predictor.decide(predictor.predict_scores(frame))]


def predict_probability(frame):
    return expit(frame["age"].to_numpy() - 2)


@pytest.mark.parametrize("name", MODEL_SPECS)
def test_scores_match_direct_model_output(name):
    predictor, original_frame = wrap_model(get_fitted_model(name)), FRAME.copy()
    for rows in (FRAME, FRAME[FRAME.housing.isna()].head(1), FRAME.tail(1)):
        assert predictor.predict_scores(rows) == pytest.approx(
            factories.compute_reference_scores(name, rows), abs=1e-12
        )
    pd.testing.assert_frame_equal(FRAME, original_frame)


@pytest.mark.parametrize("name", ["forest", "lightgbm", "xgboost", "histogram boosting"])
def test_columns_are_matched_by_name(name):
    reordered_frame = FRAME[FRAME.columns[::-1]].assign(unused=1.0)
    assert (
        wrap_model(get_fitted_model(name), reordered_frame).predict_scores(reordered_frame)
        == factories.compute_reference_scores(name, FRAME)
    ).all()


@pytest.mark.parametrize("use_imputer", [False, True])
@pytest.mark.parametrize("make_estimator", [factories.make_forest, HistGradientBoostingClassifier])
@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        (["a", "b", None], object),
        (["a", "b", np.nan], "str"),
        ([1, 2, 7], object),
        ([1, 2, 7], int),
        ([1, 2, np.nan], float),
        ([True, False, np.nan], object),
        ([1, 2, 7], "category"),
    ],
)
def test_categories_are_converted_to_training_dtype(values, dtype, make_estimator, use_imputer):
    table = pd.DataFrame({"kind": pd.Series(values * 30, dtype=dtype)})
    missing_value = None if values[-1] is None else np.nan
    steps = [SimpleImputer(missing_values=missing_value, strategy="most_frequent")] * use_imputer
    model = make_pipeline(*steps, OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_estimator())
    model.fit(table, [0, 1, 2] * 30)
    frame = pd.DataFrame({"kind": pd.Series([np.nan if value is None else value for value in values], dtype=object)})
    assert (wrap_model(model, frame).predict_scores(frame) == model.predict_proba(table.head(3))).all()


@pytest.mark.parametrize("dtype", [object, int, "category"])
def test_histogram_boosting_receives_integer_coded_categories(dtype):
    table = COMPLETE_FRAME[["grade", "age"]].astype({"grade": dtype})
    model = HistGradientBoostingClassifier(max_iter=3, categorical_features=["grade"]).fit(table, STRING_LABELS)
    frame = COMPLETE_FRAME[["grade", "age"]]
    assert (wrap_model(model, frame).predict_scores(frame) == model.predict_proba(table)).all()


def test_text_pipeline_receives_list_of_strings():
    frame = pd.DataFrame({"note": pd.Series(["paid late", "paid early", "late again"], dtype=object)})
    model = make_pipeline(TfidfVectorizer(), factories.make_logistic_regression()).fit(frame.note, [1, 0, 1])
    schema = Schema(features={"note": Feature(kind="text", description="note")})
    for model_or_method in (model, model.predict_proba):
        assert (
            build_predictor(model_or_method, schema, sample=frame).predict_scores(frame)
            == model.predict_proba(frame.note)
        ).all()


@pytest.mark.parametrize("labels", [(0, 1), (0.0, 1.0), (False, True), ("0", "1"), (-1, 1)])
@pytest.mark.parametrize("outcome", ["1", "1.0", "true", " TRUE", 1])
def test_outcome_matches_any_label_type(labels, outcome):
    model = factories.make_logistic_regression().fit(
        COMPLETE_FRAME[NUMERIC_COLUMNS], np.where(RISK > 0, labels[1], labels[0])
    )
    predictor = wrap_model(model, COMPLETE_FRAME[NUMERIC_COLUMNS], outcome=outcome)
    assert (predictor.outcome, find_class_index(predictor, outcome), find_class_index(predictor, "2")) == (1, 1, None)


def test_class_index_does_not_guess_between_numerically_equal_labels():
    predictor = wrap_model(predict_probability, classes=["01", "1"])
    assert [find_class_index(predictor, text) for text in ("01", "1", "1.0")] == [0, 1, None]


@pytest.mark.parametrize("outcome", [None, "bad", "good"])
@pytest.mark.parametrize(
    "build_model",
    [
        lambda: library_versions.make_fixed_threshold(
            factories.make_scaling_pipeline(factories.make_logistic_regression()), threshold=0.3, pos_label="bad"
        ),
        lambda: factories.make_scaling_pipeline(
            library_versions.make_fixed_threshold(factories.make_logistic_regression(), threshold=0.3)
        ),
        lambda: factories.make_scaling_pipeline(
            library_versions.make_fixed_threshold(factories.make_logistic_regression())
        ),
        lambda: factories.make_scaling_pipeline(
            library_versions.make_fixed_threshold(KNeighborsClassifier(), threshold=0.4, pos_label="bad")
        ),  # score ties
        lambda: factories.make_scaling_pipeline(
            library_versions.make_fixed_threshold(
                factories.make_logistic_regression(), threshold=-1, pos_label="bad", response_method="decision_function"
            )
        ),
        lambda: library_versions.make_tuned_threshold(
            factories.make_scaling_pipeline(factories.make_logistic_regression()), cv=2, thresholds=10
        ),
        lambda: library_versions.make_fixed_threshold(
            library_versions.freeze_estimator(get_fitted_model("forest")), threshold=0.7
        ),
    ],
)
def test_threshold_wrapper_determines_decision(build_model, outcome):
    model = build_model().fit(to_training_frame(FRAME), STRING_LABELS)
    predictor = wrap_model(model, outcome=outcome)
    assert predict_labels(predictor) == list(model.predict(to_training_frame(FRAME)))
    score = predictor.predict_scores(FRAME)[:, predictor.outcome]
    not_tied = np.abs(score - predictor.threshold) > 1e-9
    predicts_outcome = model.predict(to_training_frame(FRAME)) == (outcome or predictor.classes[predictor.outcome])
    assert (predicts_outcome == (score > predictor.threshold))[not_tied].all()


def test_explicit_threshold_overrides_model_predict():
    predictor = wrap_model(get_fitted_model("logistic"), outcome="bad", threshold=0.3)
    assert predict_labels(predictor) == list(
        np.where(factories.compute_reference_scores("logistic", FRAME)[:, 0] >= 0.3, "bad", "good")
    )
    assert predict_labels(predictor) != list(get_fitted_model("logistic").predict(to_training_frame(FRAME)))


@pytest.mark.parametrize(
    ("options", "expected_classes"),
    [
        ({}, ()),
        ({"outcome": "0", "classes": ["0", "1"]}, ("0", "1")),
        ({"classes": ["good", "bad"]}, ("good", "bad")),
    ],
)
def test_single_output_is_regression_unless_classes_are_set(options, expected_classes):
    predictor = wrap_model(predict_probability, **options)
    assert predictor.classes == expected_classes
    assert (predictor.predict_scores(FRAME)[:, -1] == predict_probability(FRAME)).all()


def test_classes_option_names_integer_labels_without_reordering_model_classes():
    assert wrap_model(get_fitted_model("xgboost"), classes=["good", "bad"]).classes == ("good", "bad")
    assert wrap_model(get_fitted_model("forest"), classes=["good", "bad"]).classes == ("bad", "good")
    with pytest.raises(InputError, match="own classes"):
        wrap_model(get_fitted_model("forest"), classes=["good", "Bda"])


def test_predictor_supports_torch_module_and_torch_function():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(2, 3), torch.nn.Dropout(), torch.nn.Softmax(dim=1))
    frame = COMPLETE_FRAME[NUMERIC_COLUMNS]
    with pytest.raises(InputError, match=r"\.eval\(\)"):
        wrap_model(network, frame)
    expected = network.eval()(torch.tensor(frame.to_numpy(), dtype=torch.float32)).detach().numpy()
    for model in (network, lambda array: network(torch.from_numpy(array.copy()).float())):
        assert wrap_model(model, frame).predict_scores(frame) == pytest.approx(expected)


def fit_pipeline(*steps, labels=STRING_LABELS):
    return factories.make_scaling_pipeline(*steps).fit(to_training_frame(FRAME), labels)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    ("build_model", "options", "message"),
    [
        (lambda: get_fitted_model("forest"), {"outcome": "baad"}, 'Did you mean "bad"'),
        (lambda: get_fitted_model("xgboost"), {"outcome": "bad"}, "name the classes"),
        (lambda: get_fitted_model("forest"), {"threshold": 0.3}, "needs an outcome"),
        (lambda: get_fitted_model("forest"), {"outcome": "bad", "threshold": 30}, "between 0 and 1"),
        (lambda: get_fitted_model("fixed threshold"), {"outcome": "bad", "threshold": 0.3}, "at a probability of 0.7"),
        (lambda: get_fitted_model("extra trees"), {"outcome": "bad"}, "regression"),
        (lambda: factories.make_encoding_pipeline(factories.make_forest()), {}, "not been fitted"),
        (lambda: fit_pipeline(LinearSVC()), {}, "gives no probabilities"),
        (lambda: fit_pipeline(SVC(probability=True)), {}, "disagrees with its predict_proba"),
        (
            lambda: fit_pipeline(
                library_versions.make_fixed_threshold(
                    SGDClassifier("modified_huber"), response_method="decision_function"
                )
            ),
            {},
            "not its log-odds",
        ),
        (lambda: fit_pipeline(RandomForestRegressor(2), labels=np.c_[RISK, RISK]), {}, "2 targets"),
        (lambda: fit_pipeline(factories.make_forest(), labels=np.c_[RISK > 0, RISK > 1]), {}, "several targets"),
        (
            lambda: factories.make_logistic_regression().fit(np.eye(3), [0, 1, 1]),
            {},
            "3 unnamed columns, but there are 4",
        ),
        (lambda: factories.make_logistic_regression().fit(np.eye(4), [0, 1, 1, 0]), {}, "housing contains strings"),
        (lambda: lambda frame: frame.age - 2, {"classes": ["good", "bad"]}, "logit"),
        (lambda: lambda frame: np.c_[predict_probability(frame), predict_probability(frame)], {}, "do not add up to 1"),
        (lambda: lambda frame: [0.5], {}, r"Given 50 rows, the model returned shape \(1, 1\)"),
        (lambda: lambda frame: frame.age - frame.age.mean(), {}, "calls or batches"),
        (lambda: predict_probability, {"classes": ["a", "b", "c"]}, "has 2 classes"),
        (lambda: fit_pipeline(KMeans(2)), {}, "neither a classifier nor a regressor"),
        (lambda: {"model": 1}, {}, "dict, which cannot predict"),
    ],
)
def test_make_predictor_rejects_incompatible_model_or_options(build_model, options, message):
    with pytest.raises(InputError, match=message):
        wrap_model(build_model(), **options)


def test_model_error_message_excludes_cell_values():
    with pytest.raises(InputError, match="ValueError") as exc_info:
        wrap_model(lambda frame: frame["housing"].astype(float), COMPLETE_FRAME)
    assert not any(value in str(exc_info.value) for value in factories.HOUSING_LEVELS)


def test_unscorable_rows_are_detected_with_few_model_calls():
    column_transformer = make_column_transformer((StandardScaler(), NUMERIC_COLUMNS), (OneHotEncoder(), ["housing"]))
    model = make_pipeline(column_transformer, factories.make_logistic_regression()).fit(
        FRAME.fillna({"loan amount": 0}), STRING_LABELS
    )
    calls = []
    predictor = wrap_model(lambda frame: calls.append(1) or model.predict_proba(frame))
    frame = FRAME.copy()
    frame.loc[300] = [1.0, "boat", 2.0, 3]
    calls.clear()

    rejected_rows = find_unscorable_rows(predictor, frame)

    missing_indices = np.flatnonzero(frame["loan amount"].isna())
    assert rejected_rows == dict.fromkeys(
        missing_indices, "loan amount is blank, and the model needs a value there"
    ) | {300: "the model fails on this row, or gives it no valid score"}
    assert len(calls) < len(missing_indices)
    calls.clear()
    assert (find_unscorable_rows(predictor, COMPLETE_FRAME), len(calls)) == ({}, 1)


def test_valid_rows_are_scored_once_beside_unscorable_row():
    frame, scored_values = pd.DataFrame({"x": [1.0, -1.0, 4.0]}), []
    predictor = wrap_model(lambda rows: scored_values.extend(rows.x) or rows.x.where(rows.x > 0), frame.abs())
    scored_values.clear()

    scores, causes = predict_scorable_rows(predictor, frame)

    assert (scores[[0, 2], 0].tolist(), list(causes)) == ([1, 4], [1])
    assert scored_values == [1, -1, 4, -1]


def test_missing_value_rejects_only_unscorable_rows():
    frame = pd.DataFrame({"owns": [1.0] * 6 + [0, 1], "price": [5.0] * 6 + [np.nan] * 2})
    predictor = wrap_model(lambda rows: np.where(rows.owns > 0, rows.price, 0), frame)
    assert list(find_unscorable_rows(predictor, frame)) == [7]


def test_out_of_range_probability_after_trial_call_rejects_row():
    predictor = wrap_model(lambda frame: frame.age / 10, classes=["good", "bad"])
    assert list(find_unscorable_rows(predictor, FRAME.head(3).assign(age=[1.0, 11.0, 2.0]))) == [1]
