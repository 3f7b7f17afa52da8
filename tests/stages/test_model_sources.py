"""Each model source goes through init, dvc repro, record and audit replay."""

import json
import shutil

import mlflow.sklearn
import onnx
import pytest
from sklearn.linear_model import LogisticRegression

from plainwhy.evidence.types import Evidence
from plainwhy.files import read_jsonl
from plainwhy.stories.explanation import Explanation
from tests.models.onnx_models import convert_to_onnx
from tests.models.policies import assert_scores_equal, fit_regional_pipeline, make_regional_policies
from tests.models.scoring_server import serve_open_inference
from tests.projects import parse_executed_stages, run_command

FRAME, _ = make_regional_policies()
MODEL, RETRAINED_MODEL = fit_regional_pipeline(), fit_regional_pipeline(LogisticRegression(C=0.01))
TABLE_FLAGS = ["--background=background.csv", "--rows=rows.csv", "--id=policy", "--outcome=1", "--writer=template"]


@pytest.fixture(autouse=True)
def write_tables(tmp_path):
    table = FRAME.assign(policy=[f"P{index}" for index in FRAME.index])
    table.to_csv(tmp_path / "background.csv", index=False)
    table.head(4).to_csv(tmp_path / "rows.csv", index=False)


def build_and_record(model_source, directory, *flags):
    """Return the released explanations, and the output of `record`."""
    run_command("plainwhy", "init", "project", f"--model={model_source}", *TABLE_FLAGS, *flags, cwd=directory)
    dictionary = directory / "project/dictionary.csv"
    dictionary.write_text(dictionary.read_text().replace("premium,,", "premium,Yearly price,€"))
    run_command("dvc", "repro", cwd=directory / "project")
    released = directory / "project/reports/explanations.jsonl"
    explanations = list(read_jsonl(released, Explanation))
    assert_scores_equal(explanations, MODEL.predict_proba(FRAME)[:, 1])
    return explanations, run_command("plainwhy", "record", released, "--store=store", cwd=directory)


def assert_replays(directory, store="store"):
    output = run_command("plainwhy", "audit", "replay", "P1", f"--store={store}", "--json", cwd=directory)
    assert json.loads(output)["result"] == "same"


def test_onnx_file(tmp_path):
    onnx.save(convert_to_onnx(MODEL, FRAME.astype({"premium": float})), tmp_path / "model.onnx")
    explanations, _ = build_and_record(
        "model.onnx", tmp_path, "--about=renewal", "--class-labels=1=declined,0=approved"
    )
    assert explanations[0].story.startswith("Your renewal was") and "your yearly price is €" in explanations[0].story
    (tmp_path / "model.onnx").unlink()
    assert_replays(tmp_path)


def test_mlflow_directory(tmp_path):
    mlflow.sklearn.save_model(MODEL, tmp_path / "model", pip_requirements=[])
    build_and_record("model", tmp_path)
    shutil.rmtree(tmp_path / "model")
    assert_replays(tmp_path)


def test_mlflow_registry_alias(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/mlflow.db")
    client = mlflow.MlflowClient()
    client.create_registered_model("lapse")
    for name, model in [("first", MODEL), ("second", RETRAINED_MODEL)]:
        mlflow.sklearn.save_model(model, tmp_path / name, pip_requirements=[])
        client.create_model_version("lapse", (tmp_path / name).as_uri())
    client.set_registered_model_alias("lapse", "champion", "1")
    explanations, _ = build_and_record("models:/lapse@champion", tmp_path)
    assert explanations[0].provenance.items() >= {"model_name": "lapse", "model_version": "1"}.items()
    assert_replays(tmp_path)
    assert parse_executed_stages(run_command("dvc", "repro", "evidence", cwd=tmp_path / "project")) == ["download"]

    run_command("plainwhy", "explain", "--model=models:/lapse@champion", *TABLE_FLAGS, "--out=why.jsonl", cwd=tmp_path)
    client.set_registered_model_alias("lapse", "champion", "2")
    run_command("plainwhy", "record", "why.jsonl", "--store=other", cwd=tmp_path)
    assert_replays(tmp_path, "other")
    run_command("dvc", "repro", "evidence", cwd=tmp_path / "project")
    assert next(read_jsonl(tmp_path / "project/build/evidence.jsonl", Evidence)).provenance["model_version"] == "2"


def test_scoring_url(tmp_path):
    with serve_open_inference(MODEL) as server:
        explanations, record_output = build_and_record(server.url, tmp_path)
        assert "called at a scoring URL" in record_output and "Recording again" not in record_output
        assert parse_executed_stages(run_command("dvc", "repro", "evidence", cwd=tmp_path / "project")) == ["probe"]
        server.model = RETRAINED_MODEL
        run_command("dvc", "repro", "evidence", cwd=tmp_path / "project")
    evidence = list(read_jsonl(tmp_path / "project/build/evidence.jsonl", Evidence))
    assert_scores_equal(evidence, RETRAINED_MODEL.predict_proba(FRAME)[:, 1])
    assert evidence[0].provenance["model_sha256"] != explanations[0].provenance["model_sha256"]
