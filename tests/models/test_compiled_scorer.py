import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, preprocessing
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline

from plainwhy.evidence.counterfactuals.codes import RowCodec, list_columns
from plainwhy.evidence.counterfactuals.row_scorer import RowScorer, SearchModel
from plainwhy.models.compiled.cells import Cells
from plainwhy.models.compiled.encoding import build_frame
from plainwhy.models.compiled.scorer import build_compiled_scorer
from tests.models import factories
from tests.models.factories import MODEL_SPECS, get_fitted_model, make_loan_data, wrap_model

FRAME, RISK = make_loan_data()
BACKGROUND = FRAME.dropna().query("housing != 'café'").head(40)  # so that some values miss the encoder's cache
EXACT_MODELS = [name for name, spec in MODEL_SPECS.items() if spec[3] != factories.ENUMERATION_METHOD]


@pytest.mark.parametrize("name", [*EXACT_MODELS, "xgboost, three classes"])
def test_scorer_matches_model_on_changed_rows_and_between_split_points(name):
    predictor = wrap_model(get_fitted_model(name))
    scorer = build_compiled_scorer(predictor, BACKGROUND)
    points = scorer.find_split_points(0)
    amounts = np.array([np.nan, 0, -50, 50, *([] if points is None else [*points, *np.nextafter(points, np.inf)])])
    row_indices = np.arange(len(amounts)) % 30
    expected = FRAME.iloc[row_indices].reset_index(drop=True).assign(**{"loan amount": amounts})
    expected.loc[1, "housing"] = "café"

    scores = scorer.predict_scores(expected)

    assert scores == pytest.approx(predictor.predict_scores(expected), abs=1e-5)
    assert_edits_match_whole_rows(predictor, scorer)
    if points is not None:
        ends = np.r_[-60, np.column_stack([points, np.nextafter(points, np.inf)]).ravel(), 60]
        for row_index in (0, 1):
            rows = FRAME.iloc[[row_index] * len(ends)].assign(**{"loan amount": ends})
            end_scores = predictor.predict_scores(rows)
            assert end_scores[::2] == pytest.approx(end_scores[1::2], abs=1e-7)


@pytest.mark.parametrize(
    ("transformer", "has_split_points"),
    [
        (preprocessing.MinMaxScaler(), True),
        (preprocessing.RobustScaler(), True),
        (preprocessing.MinMaxScaler(clip=True), False),
        (preprocessing.FunctionTransformer(np.cos), False),
    ],
)
def test_split_points_require_scaled_number(transformer, has_split_points):
    table = pd.DataFrame({"x": np.arange(40.0)})
    model = make_pipeline(transformer, ensemble.GradientBoostingRegressor(n_estimators=2)).fit(table, table.x > 20)
    scorer = build_compiled_scorer(wrap_model(model, table), table)
    assert scorer.predict_scores(table * 1.7)[:, 0] == pytest.approx(model.predict(table * 1.7))
    assert scorer.find_split_points(0) == (pytest.approx([20.5]) if has_split_points else None)


@pytest.mark.parametrize(
    ("estimator", "target_kind"),
    [
        (CalibratedClassifierCV(factories.make_forest(), cv=2, method="isotonic"), "binary"),
        (CalibratedClassifierCV(factories.make_xgboost(), cv=2), "binary"),
        (CalibratedClassifierCV(factories.make_logistic_regression(), cv=2), "multiclass"),
        (ensemble.HistGradientBoostingClassifier(max_iter=3), "multiclass"),
        (ensemble.GradientBoostingClassifier(n_estimators=3), "multiclass"),
        (factories.make_lightgbm(), "multiclass"),
        (factories.make_logistic_regression(), "multiclass"),
        (ensemble.HistGradientBoostingRegressor(max_iter=3, loss="poisson"), "count"),
    ],
)
def test_scorer_reproduces_calibration_and_link(estimator, target_kind):
    model = factories.make_scaling_pipeline(estimator)
    predictor = wrap_model(model.fit(factories.to_training_frame(FRAME), factories.make_target(target_kind, RISK)))
    assert_edits_match_whole_rows(predictor, build_compiled_scorer(predictor, BACKGROUND))
    scorer = build_compiled_scorer(predictor, BACKGROUND)
    assert scorer.predict_scores(FRAME) == pytest.approx(predictor.predict_scores(FRAME), abs=1e-5)


def test_function_has_no_scorer():
    assert build_compiled_scorer(wrap_model(lambda frame: frame.age), BACKGROUND) is None


def assert_edits_match_whole_rows(predictor, scorer):
    """Edit three rows 100 times each, which exceeds a group of the kernel, with values from other rows."""
    rng, codec, columns = np.random.default_rng(0), RowCodec(predictor.schema), list_columns(FRAME)
    levels = {index: np.arange(len(item.levels)) for index, item in enumerate(codec.features) if item.levels}
    row_scorer = RowScorer(SearchModel(predictor, scorer, codec, levels), columns)
    rows, donors = np.arange(300) % 3, rng.integers(len(FRAME), size=300)
    donor_codes = row_scorer.codes[donors]
    is_editable = [item.kind != "text" for item in codec.features] & ~np.isnan(donor_codes)
    is_edited = is_editable & (rng.random(donor_codes.shape) < 0.4)
    edited = [np.where(is_edited[:, index], values[donors], values[rows]) for index, values in enumerate(columns)]

    scores = row_scorer.predict_edits(rows, Cells(*is_edited.nonzero(), donor_codes[is_edited]), np.ones(300, bool))

    assert scores == pytest.approx(scorer.predict_scores(build_frame(list(FRAME), edited)), abs=1e-12)
