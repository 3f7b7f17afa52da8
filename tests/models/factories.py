"""A synthetic loan dataset, fitted models of every supported type, and reference scores and Shapley values."""

from functools import cache
from itertools import product
from math import factorial
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import xgboost
import yaml
from sklearn import ensemble, linear_model, preprocessing
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from plainwhy.data.schema import Feature, Level, Schema
from plainwhy.evidence.attributions.explainer import ShapleyExplainer
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.models.predictor import build_predictor
from tests.models import library_versions

REPOSITORY_ROOT = Path(__file__).parents[2]
NUMERIC_COLUMNS, CATEGORICAL_COLUMNS = ["loan amount", "age"], ["housing", "grade"]
HOUSING_LEVELS = ["rent", "own", "free", "café"]


def make_schema_from_frame(frame):
    def make_feature(values):
        if values.dtype == float:
            return Feature(kind="number", description="a number")
        levels = tuple(Level(value=value) for value in sorted(set(values.dropna())))
        return Feature(kind="category", description="a category", levels=levels)

    return Schema(features={name: make_feature(frame[name]) for name in frame})


@cache
def make_loan_data(with_missing=True):
    """Return a frame with plainwhy's internal dtypes, and a risk score with feature interactions."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "loan amount": rng.normal(size=400).round(1),
            "housing": pd.Series(rng.choice(HOUSING_LEVELS, 400), dtype=object),
            "age": rng.integers(0, 6, 400).astype(float),
            "grade": pd.Series(rng.choice([3, 5, 9], 400).tolist(), dtype=object),
        }
    )
    risk = frame["loan amount"] * (1 + (frame.housing == "rent")) + (frame.grade == 5) * (frame.age - 2)
    risk += (frame.housing == "café") * 1.5 + rng.normal(size=400) / 2
    if with_missing:
        for name in ("loan amount", "housing"):
            missing_mask = rng.random(400) < 0.12
            frame.loc[missing_mask, name] = np.nan
            risk += missing_mask
    return frame, risk.to_numpy(dtype=float)


def to_training_frame(frame):
    return frame.astype({"grade": int})


def to_categorical_frame(frame, ordered=False):
    return frame.astype(
        {"housing": pd.CategoricalDtype(HOUSING_LEVELS, ordered), "grade": pd.CategoricalDtype([9, 3, 5])}
    )


def to_object_array(frame):
    return frame.to_numpy(dtype=object)


def make_encoding_pipeline(*steps, encoder=None, numeric_transformer=None, sparse_threshold=0.0):
    encoder = encoder or preprocessing.OneHotEncoder(handle_unknown="ignore")
    column_transformer = make_column_transformer(
        (encoder, CATEGORICAL_COLUMNS),
        (numeric_transformer or "passthrough", NUMERIC_COLUMNS),
        sparse_threshold=sparse_threshold,
    )
    return make_pipeline(column_transformer, *steps)


def make_scaling_pipeline(*steps):
    return make_encoding_pipeline(
        *steps, numeric_transformer=make_pipeline(SimpleImputer(add_indicator=True), preprocessing.StandardScaler())
    )


def make_forest(estimator_class=ensemble.RandomForestClassifier):
    return estimator_class(5, max_depth=6, random_state=0)


def make_xgboost(estimator_class=xgboost.XGBClassifier, **options):
    return estimator_class(n_estimators=6, max_depth=4, n_jobs=1, **options)


def make_lightgbm(estimator_class=lightgbm.LGBMClassifier, **options):
    return estimator_class(n_estimators=6, num_leaves=9, n_jobs=1, verbose=-1, min_data_per_group=5, **options)


def make_logistic_regression():
    return linear_model.LogisticRegression()


def make_target(target_kind, risk):
    return {
        "string labels": np.where(risk > 0.8, "bad", "good"),
        "binary": (risk > 0.8).astype(int),
        "multiclass": np.digitize(risk, [0, 1.5]),
        "continuous": risk,
        "count": np.exp(risk / 3),
    }[target_kind]


TREE_METHOD, LINEAR_METHOD, ENUMERATION_METHOD = "exact tree", "exact linear", "exact enumeration"
# name: (model factory, target kind, input converter, expected attribution method, expected units)
MODEL_SPECS = {
    "forest": (
        lambda: make_encoding_pipeline(make_forest()),
        "string labels",
        to_training_frame,
        TREE_METHOD,
        "probability",
    ),
    "forest, three classes": (
        lambda: make_encoding_pipeline(make_forest()),
        "multiclass",
        to_training_frame,
        TREE_METHOD,
        "probability",
    ),
    "forest, sparse": (
        lambda: make_encoding_pipeline(make_forest(), numeric_transformer=SimpleImputer(), sparse_threshold=1),
        "string labels",
        to_training_frame,
        TREE_METHOD,
        "probability",
    ),
    "extra trees": (
        lambda: make_scaling_pipeline(make_forest(ensemble.ExtraTreesRegressor)),
        "continuous",
        to_training_frame,
        TREE_METHOD,
        "target",
    ),
    "tree, feature selection": (
        lambda: make_scaling_pipeline(SelectKBest(k=6), DecisionTreeClassifier(random_state=0)),
        "string labels",
        to_training_frame,
        TREE_METHOD,
        "probability",
    ),
    "forest on an array": (
        lambda: make_pipeline(
            make_column_transformer((preprocessing.OrdinalEncoder(), [1, 3]), remainder="passthrough"), make_forest()
        ),
        "string labels",
        to_object_array,
        TREE_METHOD,
        "probability",
    ),
    "target encoder": (
        lambda: make_encoding_pipeline(make_forest(), encoder=preprocessing.TargetEncoder()),
        "multiclass",
        to_training_frame,
        TREE_METHOD,
        "probability",
    ),
    "grid search": (
        lambda: GridSearchCV(make_encoding_pipeline(make_forest()), {}, cv=2),
        "string labels",
        to_training_frame,
        TREE_METHOD,
        "probability",
    ),
    "fixed threshold": (
        lambda: library_versions.make_fixed_threshold(make_encoding_pipeline(make_forest()), threshold=0.3),
        "string labels",
        to_training_frame,
        TREE_METHOD,
        "probability",
    ),
    "gradient boosting": (
        lambda: make_scaling_pipeline(ensemble.GradientBoostingClassifier(n_estimators=6)),
        "string labels",
        to_training_frame,
        TREE_METHOD,
        "log-odds",
    ),
    "histogram boosting": (
        lambda: ensemble.HistGradientBoostingClassifier(max_iter=6),
        "string labels",
        to_categorical_frame,
        TREE_METHOD,
        "log-odds",
    ),
    "histogram boosting regression": (
        lambda: make_encoding_pipeline(ensemble.HistGradientBoostingRegressor(max_iter=6)),
        "continuous",
        to_training_frame,
        TREE_METHOD,
        "target",
    ),
    "xgboost": (
        lambda: make_xgboost(enable_categorical=True, max_cat_to_onehot=1),
        "binary",
        to_categorical_frame,
        TREE_METHOD,
        "log-odds",
    ),
    "xgboost, sparse": (
        lambda: make_encoding_pipeline(make_xgboost(), sparse_threshold=1),
        "binary",
        to_training_frame,
        TREE_METHOD,
        "log-odds",
    ),
    "xgboost, zero missing": (
        lambda: make_encoding_pipeline(make_xgboost(xgboost.XGBRegressor, missing=0)),
        "continuous",
        to_training_frame,
        TREE_METHOD,
        "target",
    ),
    "xgboost, dart": (
        lambda: make_encoding_pipeline(make_xgboost(booster="dart", rate_drop=0.5)),
        "binary",
        to_training_frame,
        TREE_METHOD,
        "log-odds",
    ),
    "xgboost, three classes": (
        lambda: make_xgboost(enable_categorical=True),
        "multiclass",
        to_categorical_frame,
        ENUMERATION_METHOD,
        "probability",
    ),
    "lightgbm": (make_lightgbm, "string labels", to_categorical_frame, TREE_METHOD, "log-odds"),
    "lightgbm, ordered": (
        make_lightgbm,
        "string labels",
        lambda frame: to_categorical_frame(frame, ordered=True),
        TREE_METHOD,
        "log-odds",
    ),
    "lightgbm, zero missing": (
        lambda: make_encoding_pipeline(make_lightgbm(lightgbm.LGBMRegressor, zero_as_missing=True), sparse_threshold=1),
        "continuous",
        to_training_frame,
        TREE_METHOD,
        "target",
    ),
    "lightgbm, forest": (
        lambda: make_lightgbm(boosting_type="rf", subsample=0.7, subsample_freq=1),
        "string labels",
        to_categorical_frame,
        TREE_METHOD,
        "log-odds",
    ),
    "lightgbm, poisson": (
        lambda: make_lightgbm(lightgbm.LGBMRegressor, objective="poisson"),
        "count",
        to_categorical_frame,
        ENUMERATION_METHOD,
        "target",
    ),
    "logistic": (
        lambda: make_scaling_pipeline(make_logistic_regression()),
        "string labels",
        to_training_frame,
        LINEAR_METHOD,
        "log-odds",
    ),
    "ridge, sparse": (
        lambda: make_encoding_pipeline(linear_model.Ridge(), numeric_transformer=SimpleImputer(), sparse_threshold=1),
        "continuous",
        to_training_frame,
        LINEAR_METHOD,
        "target",
    ),
    "logistic, three classes": (
        lambda: make_scaling_pipeline(make_logistic_regression()),
        "multiclass",
        to_training_frame,
        ENUMERATION_METHOD,
        "probability",
    ),
    "polynomial features": (
        lambda: make_scaling_pipeline(preprocessing.PolynomialFeatures(), make_logistic_regression()),
        "string labels",
        to_training_frame,
        ENUMERATION_METHOD,
        "probability",
    ),
    "pca": (
        lambda: make_scaling_pipeline(PCA(3), make_forest()),
        "string labels",
        to_training_frame,
        ENUMERATION_METHOD,
        "probability",
    ),
    "knn imputer": (
        lambda: make_encoding_pipeline(make_forest(), numeric_transformer=KNNImputer()),
        "string labels",
        to_training_frame,
        ENUMERATION_METHOD,
        "probability",
    ),
    "calibrated": (
        lambda: CalibratedClassifierCV(make_encoding_pipeline(make_forest()), cv=2),
        "string labels",
        to_training_frame,
        ENUMERATION_METHOD,
        "probability",
    ),
    "calibrated lightgbm": (
        lambda: CalibratedClassifierCV(make_lightgbm(), cv=2),
        "string labels",
        to_categorical_frame,
        ENUMERATION_METHOD,
        "probability",
    ),
}


# Earlier versions cannot fit these on missing values, or do not record their categories.
MINIMUM_VERSIONS = dict.fromkeys(
    [
        "forest",
        "forest, three classes",
        "forest on an array",
        "target encoder",
        "grid search",
        "histogram boosting",
        "calibrated",
    ],
    ("sklearn", "1.4"),
) | dict.fromkeys(["xgboost", "xgboost, three classes"], ("xgboost", "3.1"))


@cache
def get_fitted_model(name):
    if name in MINIMUM_VERSIONS:
        library_versions.require_version(*MINIMUM_VERSIONS[name])
    build_model, target_kind, convert_input, *_ = MODEL_SPECS[name]
    frame, risk = make_loan_data()
    return build_model().fit(convert_input(frame), make_target(target_kind, risk))


def compute_reference_scores(name, frame):
    """Return the scores of model `name` by calling it directly, without the plainwhy predictor."""
    model, convert_input = get_fitted_model(name), MODEL_SPECS[name][2]
    return (
        model.predict_proba(convert_input(frame))
        if hasattr(model, "classes_")
        else model.predict(convert_input(frame))[:, None]
    )


def wrap_model(model, frame=None, **options):
    frame = make_loan_data()[0] if frame is None else frame
    return build_predictor(model, make_schema_from_frame(frame), sample=frame.head(50), **options)


def run_attribution(predictor, rows, background, output_index=0, **settings):
    return ShapleyExplainer(predictor, background, AttributionSettings(**settings)).explain(
        rows, np.full(len(rows), output_index)
    )


@cache
def load_german_credit():
    feature_names = list(
        yaml.safe_load((REPOSITORY_ROOT / "examples/german-credit/schema.yaml").read_text())["features"]
    )
    table = pd.read_csv(REPOSITORY_ROOT / "data/german.data", sep=" ", names=[*feature_names, "target"])
    frame = table[feature_names].astype(
        {name: float if table[name].dtype.kind == "i" else object for name in feature_names}
    )
    return frame, np.where(table.target == 1, "good", "bad")


def compute_brute_force_shapley(score_fn, rows, background):
    """Compute Shapley values by enumerating all coalitions. `score_fn` maps a frame to one score per row."""
    feature_count = rows.shape[1]
    coalitions = list(product([False, True], repeat=feature_count))
    masked_rows = np.where(
        np.array(coalitions)[None, :, None],
        to_object_array(rows)[:, None, None],
        to_object_array(background)[None, None],
    )
    frame = pd.DataFrame(masked_rows.reshape(-1, feature_count), columns=rows.columns).astype(rows.dtypes.to_dict())
    coalition_values = np.asarray(score_fn(frame), dtype=float).reshape(masked_rows.shape[:3]).mean(axis=2)
    shapley_values = np.zeros(rows.shape)
    for coalition_index, coalition in enumerate(coalitions):
        for feature_index in np.flatnonzero(np.logical_not(coalition)):
            extended_index = coalitions.index((*coalition[:feature_index], True, *coalition[feature_index + 1 :]))
            weight = (
                factorial(sum(coalition)) * factorial(feature_count - sum(coalition) - 1) / factorial(feature_count)
            )
            shapley_values[:, feature_index] += weight * (
                coalition_values[:, extended_index] - coalition_values[:, coalition_index]
            )
    return shapley_values
