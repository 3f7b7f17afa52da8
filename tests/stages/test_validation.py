"""The validation stages of one project, run in this process. The tests share the project, and run in order."""

import json
from contextlib import chdir
from pathlib import Path

import pytest
from typer.testing import CliRunner

from plainwhy.audit.store import Store
from plainwhy.cli import app
from plainwhy.errors import ConfigError
from plainwhy.files import compute_file_sha256
from plainwhy.gates import GateError
from plainwhy.kubeflow.graph import TaskOutput, build_graph
from plainwhy.stages.dvcfile import build_dvcfile, require_up_to_date
from plainwhy.stages.project_files import locate_project_files
from plainwhy.stages.project_release import require_released
from plainwhy.stages.runner import read_params
from tests import credit
from tests.projects import update_params, write_user_files
from tests.stages.in_process import configure_project, run_stages

RELEASED, REPORT = Path("reports/explanations.jsonl"), Path("reports/validation.json")


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("validated")
    flags = write_user_files(directory, credit.get_rows(3))
    with chdir(directory):
        assert CliRunner().invoke(app, ["init", ".", *flags, "--counterfactuals=none"]).exit_code == 0
        yield


def test_validation_is_off_by_default_and_never_cached():
    assert "validate" not in build_dvcfile(read_params(Path()), with_code=False)["stages"]
    configure_project(validate={}, attributions={"background_rows": 20})
    stage = build_dvcfile(read_params(Path()), with_code=False)["stages"]["validate"]
    assert [list(output.values()) for output in stage["outs"] + stage["metrics"]] == [[{"cache": False}]] * 3


def test_small_batch_alerts_without_figures_and_does_not_withhold_stories():
    run_stages()
    report = json.loads(REPORT.read_text())
    assert "cannot be validated on 3 rows" in report["alerts"][0]["message"]
    assert not any(report[name] for name in ("importances", "decisions", "curves", "overview"))
    assert RELEASED.exists()


def test_block_release_withholds_stories_after_the_verdict_is_recorded():
    update_params(Path(), validate={"block_release": True})
    with pytest.raises(ConfigError, match=r"validate\.block_release"):
        require_up_to_date(Path(), read_params(Path()))
    credit.get_rows(60).to_csv("holdout.csv", index=False)
    configure_project(
        validate={
            "rows": "holdout.csv",
            "champion": "model.skops",
            "store": "audit",
            "min_roc_auc": 0.99,
            "lime_rows": 20,
        }
    )
    with pytest.raises(GateError, match="Validation alerts: 2"):
        run_stages("validate", "record-validation", "record-validation", "gate", "publish")
    with pytest.raises(GateError, match="Validation alerts"):
        require_released(Path("build/stories.jsonl"))
    assert not RELEASED.exists()
    assert json.loads(Path("reports/validation-metrics.json").read_text())["passed"] == 0
    with Store("audit") as store, store.trail.begin_read() as transaction:
        (event,) = [event for event in transaction.read_events() if event.kind == "model.validated"]
    assert (event.details["outcome"], event.details["alerts"]) == ("not passed", ["performance", "protected_reason"])
    assert event.details["champion_sha256"] == compute_file_sha256(Path("model.skops"))
    assert event.details["json_sha256"] == compute_file_sha256(REPORT)


def test_kubeflow_gate_waits_for_the_validation_and_erasure_finds_the_holdout():
    graph = build_graph(Path(), read_params(Path()), production=True)
    sources = {instance.name: sources for instance, sources in graph.tasks}
    assert sources["gate"]["validation"] == TaskOutput("validate", "validation")
    assert sources["validate"]["holdout"].path == Path("holdout.csv")
    assert Path("holdout.csv") in {location.path for location in locate_project_files(Path())}
