import threading

import mlflow.sklearn
import pytest
from mlflow.models import infer_signature
from sklearn.linear_model import LinearRegression

from plainwhy import Explainer, InputError, ModelError, ScoringEndpoint
from tests.models.library_versions import require_version
from tests.models.policies import (
    assert_scores_equal,
    explain_policies,
    fit_regional_pipeline,
    make_policies,
    make_regional_policies,
)
from tests.models.scoring_server import serve_mlflow, serve_open_inference

FRAME, _ = make_regional_policies()
MODEL = fit_regional_pipeline()
EXPECTED_SCORES = MODEL.predict_proba(FRAME)[:, 1]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("plainwhy.models.endpoint_client.RETRY_DELAY_SECONDS", 0)
    with serve_open_inference(MODEL) as server:
        yield server


def build_explainer(server, **settings):
    return Explainer(ScoringEndpoint(url=server.url, **settings), FRAME, outcome=1, writer="template")


@pytest.mark.parametrize("method", ["predict_proba", "predict"])
def test_mlflow_server_is_explained_unless_it_returns_labels(method, tmp_path):
    require_version("mlflow", "3")  # earlier servers do not start with this version of FastAPI
    options = {"signature": infer_signature(FRAME), "pyfunc_predict_fn": method, "pip_requirements": []}
    mlflow.sklearn.save_model(MODEL, tmp_path / "model", serialization_format="pickle", **options)
    with serve_mlflow(tmp_path / "model") as url:
        if method == "predict":
            with pytest.raises(ModelError, match='pyfunc_predict_fn="predict_proba"'):
                explain_policies(url, FRAME, outcome=1)
        else:
            assert_scores_equal(explain_policies(url, FRAME.iloc[:, ::-1], outcome=1), EXPECTED_SCORES)


def test_declared_inputs_are_matched_by_name():
    datatypes = {"premium": "INT64", "discount": "FP64", "region": "BYTES"}
    inputs = [{"name": name, "datatype": datatype, "shape": [-1, 1]} for name, datatype in datatypes.items()]
    with serve_open_inference(MODEL, inputs) as server:
        assert_scores_equal(explain_policies(server.url, FRAME.iloc[:, ::-1], outcome=1), EXPECTED_SCORES)


def test_matrix_input_regression():
    frame, risk = make_policies()
    model = LinearRegression().fit(frame.to_numpy(), risk)
    with serve_open_inference(model, [{"name": "x", "datatype": "FP64", "shape": [-1, 2]}]) as server:
        assert_scores_equal(explain_policies(server.url, frame), model.predict(frame.to_numpy()))


def test_requests_are_batched_and_counted(server):
    sizes = []
    server.intercept = lambda handler, rows: sizes.append(len(rows))
    explainer = build_explainer(server, batch_rows=250)
    assert_scores_equal(explainer.explain(FRAME.head(2)).explanations, EXPECTED_SCORES)
    assert (max(sizes), explainer.request_count) == (250, server.request_count)


@pytest.mark.parametrize(("status", "max_rows"), [(400, 200), (413, 32)])
def test_batch_size_is_reduced_to_limit_of_server(server, status, max_rows):
    server.intercept = lambda handler, rows: status * (len(rows) > max_rows)
    result = build_explainer(server).explain(FRAME.head(1))
    assert_scores_equal(result.explanations, EXPECTED_SCORES)


def test_transient_failure_is_retried(server):
    server.intercept = lambda handler, rows: 503 * (server.request_count % 3 == 0)
    assert_scores_equal(build_explainer(server).explain(FRAME.head(2)).explanations, EXPECTED_SCORES)


@pytest.mark.parametrize(("status", "message"), [(503, "HTTP 503"), (500, "scored before"), (401, "MODEL_TOKEN")])
def test_server_failure_stops_run_without_quoting_rows(server, status, message):
    explainer = build_explainer(server)
    last_request = server.request_count + 4
    server.intercept = lambda handler, rows: status * (server.request_count > last_request)
    with pytest.raises(ModelError, match=message) as raised:
        explainer.explain(FRAME.head(8))
    assert "west" not in str(raised.value)


def test_timeout_stops_run(server):
    released = threading.Event()
    server.intercept = lambda handler, rows: released.wait() and None
    with pytest.raises(ModelError, match=r"timeout of 0\.2 s"):
        build_explainer(server, timeout_seconds=0.2)
    released.set()


def test_row_that_server_rejects_is_set_aside(server):
    rows = FRAME.head(3).assign(discount=[5, None, 6])
    result = build_explainer(server).explain(rows)
    assert ([row.id for row in result.set_aside], len(result.explanations)) == (["2"], 2)


def test_token_is_sent_from_environment(server, monkeypatch):
    monkeypatch.setenv("PLAINWHY_MODEL_TOKEN", "test-token")
    server.intercept = lambda handler, rows: 401 * (handler.headers["Authorization"] != "Bearer test-token")
    assert_scores_equal(build_explainer(server).explain(FRAME.head(1)).explanations, EXPECTED_SCORES)


@pytest.mark.parametrize(
    ("old", "new", "message"), [("//", "//user:secret@", "bearer token"), ("/v2/", "/v1/", "ends in /invocations")]
)
def test_invalid_url_is_rejected_before_any_request(server, old, new, message):
    with pytest.raises(InputError, match=message) as raised:
        explain_policies(server.url.replace(old, new), FRAME)
    assert "secret" not in str(raised.value) and server.request_count == 0
