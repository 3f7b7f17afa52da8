import pickle
import subprocess
import sys
from pathlib import Path

import joblib
import lightgbm
import numpy as np
import pytest
import xgboost
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from skops.io import dump

from plainwhy.errors import InputError, MissingExtraError
from plainwhy.evidence.attributions.explainer import ShapleyExplainer
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.models.loader import load_model
from tests.models import factories
from tests.models.factories import compute_reference_scores, get_fitted_model, make_loan_data, wrap_model
from tests.models.library_versions import require_version

FRAME, RISK = make_loan_data()
CATEGORICAL_FRAME = factories.to_categorical_frame(FRAME)


def load_predictor(path, **options):
    return wrap_model(load_model(path, **options))


def get_method_and_additivity(predictor):
    result = ShapleyExplainer(predictor, FRAME.head(20), AttributionSettings()).explain(
        FRAME.tail(5), np.zeros(5, dtype=int)
    )
    return result.method, result.is_additive.all()


@pytest.mark.parametrize(
    "name",
    ["grid search", "fixed threshold", "gradient boosting", "histogram boosting", "xgboost", "calibrated lightgbm"],
)
def test_skops_file_loads_without_trust_pickle(name, tmp_path):
    dump(get_fitted_model(name), tmp_path / "model.skops")
    assert (
        load_predictor(tmp_path / "model.skops").predict_scores(FRAME) == compute_reference_scores(name, FRAME)
    ).all()


@pytest.mark.parametrize(
    ("name", "filename", "expected_method"),
    [
        ("xgboost", "model.json", factories.TREE_METHOD),
        ("xgboost", "model.ubj", factories.TREE_METHOD),
        ("xgboost, three classes", "model.json", factories.ENUMERATION_METHOD),
        ("lightgbm", "model.txt", factories.TREE_METHOD),
        ("lightgbm, ordered", "model.txt", factories.TREE_METHOD),
        ("lightgbm, poisson", "model.txt", factories.ENUMERATION_METHOD),
    ],
)
def test_native_format_is_detected_from_content(name, filename, expected_method, tmp_path):
    getattr(get_fitted_model(name), "booster_", get_fitted_model(name)).save_model(tmp_path / filename)
    predictor = load_predictor((tmp_path / filename).rename(tmp_path / "model.pkl"))
    assert predictor.predict_scores(FRAME) == pytest.approx(compute_reference_scores(name, FRAME), abs=1e-7)
    assert get_method_and_additivity(predictor) == (expected_method, True)


@pytest.mark.parametrize(
    ("options", "target_kind", "expected_classes"),
    [
        ({"objective": "binary:logistic"}, "binary", ("0", "1")),
        ({"objective": "multi:softmax", "num_class": 3}, "multiclass", ("0", "1", "2")),
        ({"objective": "reg:squarederror"}, "continuous", ()),
    ],
)
def test_load_model_supports_xgboost_train_boosters(options, target_kind, expected_classes, tmp_path):
    require_version("xgboost", "3.1")
    dmatrix = xgboost.DMatrix(CATEGORICAL_FRAME, factories.make_target(target_kind, RISK), enable_categorical=True)
    booster = xgboost.train(options, dmatrix, 3)
    booster.save_model(tmp_path / "model.json")
    predictor = load_predictor(tmp_path / "model.json")
    scores = predictor.predict_scores(FRAME)
    assert predictor.classes == expected_classes
    assert (predictor.decide(scores) if target_kind == "multiclass" else scores[:, -1]) == pytest.approx(
        booster.predict(dmatrix)
    )
    assert get_method_and_additivity(predictor) == (
        factories.ENUMERATION_METHOD if target_kind == "multiclass" else factories.TREE_METHOD,
        True,
    )


def test_loaded_model_preserves_early_stopping_iteration(tmp_path):
    require_version("xgboost", "3.1")
    labels = (RISK > 0).astype(int)
    validation = [(CATEGORICAL_FRAME, 1 - labels)]
    xgboost_model = factories.make_xgboost(enable_categorical=True, early_stopping_rounds=2).fit(
        CATEGORICAL_FRAME, labels, eval_set=validation, verbose=False
    )
    lightgbm_model = factories.make_lightgbm().fit(
        CATEGORICAL_FRAME, labels, eval_X=CATEGORICAL_FRAME, eval_y=1 - labels, callbacks=[lightgbm.early_stopping(2)]
    )
    assert xgboost_model.best_iteration + 1 < xgboost_model.get_booster().num_boosted_rounds()
    xgboost_model.save_model(tmp_path / "xgb.json")
    lightgbm_model.booster_.save_model(tmp_path / "lgb.txt")
    for model, filename in [(xgboost_model, "xgb.json"), (lightgbm_model, "lgb.txt")]:
        predictor = load_predictor(tmp_path / filename)
        assert predictor.predict_scores(FRAME) == pytest.approx(model.predict_proba(CATEGORICAL_FRAME))
        assert get_method_and_additivity(predictor) == (factories.TREE_METHOD, True)


def test_lightgbm_file_with_crlf_line_endings_loads(tmp_path):
    (tmp_path / "model.txt").write_text(get_fitted_model("lightgbm").booster_.model_to_string(), newline="\r\n")
    assert load_predictor(tmp_path / "model.txt").predict_scores(FRAME) == pytest.approx(
        compute_reference_scores("lightgbm", FRAME)
    )


@pytest.mark.parametrize("compress", [0, "zlib", "gzip", "bz2", "xz", "lzma"])
def test_pickle_requires_trust_regardless_of_extension(compress, tmp_path):
    joblib.dump(get_fitted_model("forest"), tmp_path / "model.skops", compress=compress)
    with pytest.raises(InputError, match=r"runs any code inside it.*--trust-pickle"):
        load_model(tmp_path / "model.skops")
    assert (
        load_predictor(tmp_path / "model.skops", trust_pickle=True).predict_scores(FRAME)
        == compute_reference_scores("forest", FRAME)
    ).all()


def test_untrusted_pickle_is_not_executed(tmp_path):
    class MarkerFilePayload:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "model.json").write_bytes(pickle.dumps(MarkerFilePayload()))
    with pytest.raises(InputError, match="--trust-pickle"):
        load_model(tmp_path / "model.json")
    assert not (tmp_path / "ran").exists()


def test_skops_error_names_untrusted_type_from_known_library(tmp_path):
    model = make_pipeline(FunctionTransformer(np.copy), factories.make_logistic_regression()).fit(np.eye(2), [0, 1])
    dump(model, tmp_path / "model.skops")
    with pytest.raises(InputError, match=r"not known to be safe: numpy\.copy"):
        load_model(tmp_path / "model.skops")
    assert list(load_model(tmp_path / "model.skops", trust_pickle=True).predict(np.eye(2))) == [0, 1]


def test_python_function_requires_trust(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "rule.py").write_text("def score(frame):\n    return frame.age * 2\n")
    with pytest.raises(InputError, match="--trust-pickle"):
        load_model(tmp_path / "rule.py:score")
    with pytest.raises(InputError, match='Did you mean "score"'):
        load_model(tmp_path / "rule.py:scores", trust_pickle=True)
    assert (
        load_predictor(tmp_path / "rule.py:score", trust_pickle=True).predict_scores(FRAME)[:, 0] == FRAME.age * 2
    ).all()


@pytest.mark.parametrize(
    ("make_content", "message"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"age,housing\n3,rent\n", "not a model file"),
        (lambda: b"PK\x03\x04 and no more", "damaged"),
        (lambda: pickle.dumps(get_fitted_model("forest"))[:500], "damaged"),
        (lambda: get_fitted_model("xgboost").get_booster().save_raw("json")[:900], "damaged"),
        (lambda: get_fitted_model("xgboost").get_booster().save_raw("ubj")[:900], "damaged"),
        (lambda: get_fitted_model("lightgbm").booster_.model_to_string().encode()[:900], "truncated"),
        (lambda: get_fitted_model("lightgbm").booster_.model_to_string().encode()[:-300], "truncated"),
        (lambda: pickle.dumps(factories.make_encoding_pipeline(factories.make_xgboost())), "not been fitted"),
        (lambda: pickle.dumps([1]), "list, which cannot predict"),
    ],
)
def test_load_model_rejects_invalid_file_with_cause(make_content, message, tmp_path):
    (tmp_path / "model").write_bytes(make_content())
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model", trust_pickle=True)


def test_load_model_reports_missing_file_or_library(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="Check the path"):
        load_model(tmp_path / "model.txt")
    get_fitted_model("lightgbm").booster_.save_model(tmp_path / "model.txt")
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(MissingExtraError, match=r"\.\[lightgbm\]"):
        load_model(tmp_path / "model.txt")


def test_loading_skops_file_skips_torch_import_and_leaves_it_importable(tmp_path):
    require_version("sklearn", "1.7")
    dump(get_fitted_model("gradient boosting"), tmp_path / "model.skops")
    script = (
        "import sys, pathlib; from plainwhy.models.loader import load_model; load_model(pathlib.Path('model.skops'));"
        "print('torch' in sys.modules); import sklearn.externals.array_api_compat.torch; print('torch' in sys.modules)"
    )
    process = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert process.stdout.split() == ["False", "True"]
