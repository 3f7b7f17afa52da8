"""For any model family, column kinds, dtypes and column order, explanations agree with the user's own predictions."""

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xgboost
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from plainwhy import AttributionSettings, Explainer
from tests.models.onnx_models import convert_to_onnx, predict_onnx
from tests.models.policies import POLICY_COUNT, make_policies

EXPLAINED_COUNT = 6
FRAME, RISK = make_policies()
RNG = np.random.default_rng(1)
CHOICES = RNG.integers(3, size=(4, POLICY_COUNT))
DATES = pd.Timestamp("2019-01-01") + pd.to_timedelta(RNG.integers(1500, size=POLICY_COUNT), unit="D")
DAYS_IDLE = np.where(RNG.random(POLICY_COUNT) < 0.2, -999, RNG.integers(41, size=POLICY_COUNT))
CHANNELS = pd.Series(np.array(["agent", "phone", "web"])[CHOICES[0]])

# For each kind, the columns that the user's table has. The first column has an effect on the label.
COLUMNS_BY_KIND = {
    "string": pd.DataFrame({"region": np.array(["east", "north", "west"])[CHOICES[1]]}),
    "code": pd.DataFrame({"plan": np.array([10, 20, 70])[CHOICES[2]]}),
    "flag": pd.DataFrame({"has_claimed": CHOICES[3] == 0}),
    "one-hot": pd.get_dummies(CHANNELS, prefix="channel"),
    "dropped level": pd.get_dummies(CHANNELS.sample(frac=1, random_state=0, ignore_index=True), "via", drop_first=True),
    "sentinel": pd.DataFrame({"days_idle": DAYS_IDLE}),
    "date": pd.DataFrame({"start": DATES.strftime("%Y%m%d").astype(int)}),
    "derived": pd.DataFrame({"premium_squared": FRAME.premium**2, "log_discount": np.log(FRAME.discount)}),
    "constant": pd.DataFrame({"intercept": np.ones(POLICY_COUNT)}),
}
DTYPE_CASTS = {
    "default": {},
    "narrow": {"int64": "int32", "bool": "uint8"},
    "float": {"int64": "float64", "bool": "float64"},
}


def fit_pipeline(estimator, frame, labels):
    categorical = [name for name in frame if name in ("region", "plan")]
    columns = make_column_transformer((OneHotEncoder(sparse_output=False), categorical), remainder=StandardScaler())
    model = make_pipeline(columns, estimator).fit(frame, labels)
    return model, lambda rows: model.predict_proba(rows)[:, 1]


def fit_native(model, frame, labels):
    categories = {"region": pd.CategoricalDtype(["west", "east", "north"])} if "region" in frame else {}
    model.fit(frame.astype(categories), labels)
    return model, lambda rows: model.predict_proba(rows.astype(categories))[:, 1]


def fit_catboost(frame, labels):
    categorical = [name for name in frame if name == "region" or (name == "plan" and frame.plan.dtype.kind == "i")]
    model = catboost.CatBoostClassifier(10, depth=3, cat_features=categorical, silent=True, allow_writing_files=False)
    model.fit(frame, labels)
    return model, lambda rows: model.predict_proba(rows)[:, 1]


def fit_statsmodels(frame, labels):
    terms = [f"C({name})" if name in ("region", "plan") else name for name in frame]
    model = sm.GLM.from_formula(
        f"lapsed ~ {' + '.join(terms)}", frame.assign(lapsed=labels), family=sm.families.Binomial()
    ).fit()
    return model, model.predict


def fit_function(frame, labels):
    def encode(rows):
        return pd.get_dummies(rows, columns=[name for name in rows if name in ("region", "plan")])

    encoded = encode(frame)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(encoded, labels)

    def predict(rows):
        return model.predict_proba(encode(rows).reindex(columns=encoded.columns, fill_value=0))

    return predict, lambda rows: predict(rows)[:, 1]


def fit_onnx(frame, labels):
    frame = frame.astype({name: "float64" for name in frame if name != "region"})
    columns = make_column_transformer((OneHotEncoder(), ["region"] * ("region" in frame)), remainder=StandardScaler())
    model = convert_to_onnx(make_pipeline(columns, LogisticRegression()).fit(frame, labels), frame)
    return model, lambda rows: predict_onnx(model, rows)[:, 1]


def fit_xgboost(frame, labels):
    if xgboost.__version__ < "3.1":  # it does not record categories
        return fit_pipeline(xgboost.XGBClassifier(n_estimators=8, max_depth=3), frame, labels)
    return fit_native(xgboost.XGBClassifier(n_estimators=8, max_depth=3, enable_categorical=True), frame, labels)


FAMILIES = {
    "linear": lambda *data: fit_pipeline(LogisticRegression(), *data),
    "forest": lambda *data: fit_pipeline(RandomForestClassifier(5, max_depth=4, random_state=0), *data),
    "histogram boosting": lambda *data: fit_pipeline(HistGradientBoostingClassifier(max_iter=8), *data),
    "calibrated": lambda *data: fit_pipeline(CalibratedClassifierCV(LogisticRegression(), cv=2), *data),
    "lightgbm": lambda *data: fit_native(lightgbm.LGBMClassifier(n_estimators=8, verbose=-1), *data),
    "xgboost": fit_xgboost,
    "catboost": fit_catboost,
    "statsmodels": fit_statsmodels,
    "function": fit_function,
    "onnx": fit_onnx,
}


def assert_possible_row(row, original, kinds):
    for kind in kinds:
        values, table = row[COLUMNS_BY_KIND[kind].columns], COLUMNS_BY_KIND[kind]
        if kind == "derived":
            np.testing.assert_allclose(values.iloc[0], [row.premium.item() ** 2, np.log(row.discount.item())])
        elif kind in ("date", "constant"):
            assert values.equals(original[table.columns])
        else:
            assert (table == values.iloc[0]).all(axis=1).any(), kind


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=3, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@example(kinds=list(COLUMNS_BY_KIND), dtypes="default", source="csv", seed=0)
@given(
    kinds=st.lists(st.sampled_from(list(COLUMNS_BY_KIND)), min_size=2, max_size=5, unique=True),
    dtypes=st.sampled_from(list(DTYPE_CASTS)),
    source=st.sampled_from(["frame", "csv", "parquet"]),
    seed=st.integers(0, 1000),
)
def test_scores_match_model_and_counterfactuals_are_possible_rows(
    family, tmp_path_factory, kinds, dtypes, source, seed
):
    frame = pd.concat([FRAME, *(COLUMNS_BY_KIND[kind] for kind in kinds)], axis=1).sample(
        frac=1, axis=1, random_state=seed
    )
    casts = DTYPE_CASTS[dtypes]
    frame = frame.astype({name: casts[str(dtype)] for name, dtype in frame.dtypes.items() if str(dtype) in casts})
    first_columns = [COLUMNS_BY_KIND[kind].iloc[:, 0] for kind in kinds]
    effects = sum((column == column[0]) - (column == column[0]).mean() for column in first_columns)
    model, predict = FAMILIES[family](frame, (RISK + 2 * effects > 0).astype(int))
    table = shuffled = frame.sample(frac=1, axis=1, random_state=seed + 1)
    if source != "frame":
        table = tmp_path_factory.mktemp("table") / f"policies.{source}"
        getattr(shuffled, f"to_{source}")(table, index=False)

    attributions = AttributionSettings(background_rows=60)
    explainer = Explainer(model, table, outcome=1, writer="template", attributions=attributions)
    explained = frame.iloc[np.argsort(np.abs(np.asarray(predict(frame)) - 0.6))[:EXPLAINED_COUNT]]
    result = explainer.explain(explained[shuffled.columns])

    assert not result.set_aside
    assert [item.score for item in result.explanations] == pytest.approx(list(predict(explained)), abs=1e-6)
    assert any(item.counterfactuals for item in result.explanations)
    for index, explanation in enumerate(result.explanations):
        original = explained.iloc[[index]]
        for counterfactual in explanation.counterfactuals:
            row = original.assign(**counterfactual.changes).astype(frame.dtypes)
            assert np.ravel(predict(row))[0] == pytest.approx(counterfactual.score, abs=1e-6)
            assert_possible_row(row, original, kinds)
