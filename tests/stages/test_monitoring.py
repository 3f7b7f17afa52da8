"""The monitoring stages of one project, run in this process. The tests share the project, and run in order."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from plainwhy.cli import app
from plainwhy.errors import ConfigError
from plainwhy.gates import GateError
from plainwhy.kubeflow.graph import TaskOutput, build_graph
from plainwhy.stages.dvcfile import build_dvcfile, require_up_to_date
from plainwhy.stages.project_files import locate_project_files
from plainwhy.stages.runner import get_stages, read_params
from tests import credit
from tests.projects import update_params, write_user_files
from tests.stages.in_process import configure_project, run_stages

RELEASED = Path("reports/explanations.jsonl")


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("monitored")
    flags = write_user_files(directory, credit.get_rows(40).assign(duration=lambda rows: rows.duration * 12))
    with chdir(directory):
        assert CliRunner().invoke(app, ["init", ".", *flags, "--writer=template"]).exit_code == 0
        yield


def read_report():
    return json.loads(Path("reports/monitor.json").read_text())


def test_monitoring_is_off_by_default_and_never_cached():
    assert "monitor" not in build_dvcfile(read_params(Path()), with_code=False)["stages"]
    configure_project(
        monitor={"baseline_rows": 100}, counterfactuals={"method": "none"}, attributions={"background_rows": 20}
    )
    stages = build_dvcfile(read_params(Path()), with_code=False)["stages"]
    outputs = stages["baseline"]["outs"] + stages["monitor"]["outs"]
    assert [list(output.values()) for output in outputs] == [[{"cache": False}]] * 4


def test_alerts_do_not_withhold_stories_and_history_outlives_outputs():
    run_stages()
    assert read_report()["alerts"][0]["feature"] == "duration"
    shutil.rmtree("reports/plots")
    run_stages("monitor")
    assert RELEASED.exists()
    assert pd.read_csv("reports/plots/monitor-history.csv")[["day", "rows"]].to_numpy().tolist() == [[0, 40]]


def test_block_release_fails_the_gate_after_the_page_is_written():
    update_params(Path(), monitor={"block_release": True})
    with pytest.raises(ConfigError, match="block_release"):
        require_up_to_date(Path(), read_params(Path()))
    configure_project()
    with pytest.raises(GateError, match="Drift alerts"):
        run_stages("monitor", "gate", "publish")
    assert Path("reports/monitor.html").exists()
    assert not RELEASED.exists()
    tasks = {item.name: sources for item, sources in build_graph(Path(), read_params(Path()), production=True).tasks}
    assert tasks["gate"]["drift"] == TaskOutput("monitor", "drift")


def test_named_baseline_replaces_the_stage_and_erasure_finds_both():
    shutil.copy("build/stories.jsonl", "january.jsonl")
    configure_project(monitor={"baseline": "january.jsonl"})
    assert "baseline" not in [stage.name for stage in get_stages(read_params(Path()))]
    run_stages("monitor", "gate", "publish")
    assert RELEASED.exists()
    kinds = {location.path.as_posix(): location.kind for location in locate_project_files(Path())}
    assert (kinds["january.jsonl"], kinds["build/baseline.jsonl"]) == ("lines", "output")
    assert not any("history" in path for path in kinds)


def test_small_batch_is_reported_as_not_compared():
    evidence = Path("build/evidence.jsonl")
    evidence.write_text("".join(evidence.read_text().splitlines(keepends=True)[:5]))
    run_stages("monitor")
    assert (read_report()["findings"], len(read_report()["history"])) == (None, 1)
    assert "Not compared" in Path("reports/monitor.html").read_text()
