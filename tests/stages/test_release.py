"""Every way out of a project refuses withheld stories, and no setting is ignored."""

import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from plainwhy.audit.store import Store
from plainwhy.files import compute_file_sha256, read_json, write_json
from plainwhy.gates import GateVerdict
from plainwhy.stages.artifacts import PHRASEBOOK, RELEASED, STORIES, STUDY, VERDICT
from plainwhy.stages.dvcfile import build_dvcfile, write_dvcfile
from plainwhy.stages.runner import get_stages, read_params, run_stage
from tests import credit
from tests.kubeflow.projects import make_project
from tests.projects import DVC_FAILURE_EXIT_CODE, parse_executed_stages, run_command, update_params
from tests.study.factories import NO_REPLY_SCORES, PASSING_SCORES, evaluate_study

ROWS = credit.get_rows(6)
SUBJECT_ID = ROWS.applicant.iloc[0]


@pytest.fixture(scope="module")
def built_directory(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("built"), ROWS, counterfactuals={"method": "none"})
    with chdir(project):
        for stage in get_stages(params := read_params(project)):
            run_stage(stage.name, params)
    return project.parent


@pytest.fixture(autouse=True)
def project(built_directory, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built_directory, tmp_path / "copy") / "project")
    return Path.cwd()


def fail_gate(project):
    verdict = read_json(project / VERDICT.path, GateVerdict)
    verdict.results[-1].passed = False
    write_json(project / VERDICT.path, verdict)


def add_study(project, translator_scores=NO_REPLY_SCORES):
    update_params(project, writer={"spec": "local:test-model"})
    write_dvcfile(project, read_params(project))
    study = evaluate_study(PASSING_SCORES, translator_scores)
    study.llms["writer"].trials["own"].phrasebook_sha256 = compute_file_sha256(project / PHRASEBOOK.path)
    write_json(project / STUDY.path, study)


def remove_study_result(project):
    add_study(project)
    (project / STUDY.path).unlink()
    (project / RELEASED.path).unlink()


def remove_verdict(project):
    (project / VERDICT.path).unlink()


@pytest.mark.parametrize("erases_first", [False, True])
@pytest.mark.parametrize("withhold", [fail_gate, add_study, remove_study_result, remove_verdict])
def test_withheld_stories_are_neither_recorded_nor_surveyed(project, run_cli, withhold, erases_first):
    withhold(project)
    if erases_first:
        run_cli(f"erase {SUBJECT_ID}")
    Path("../part.jsonl").write_text(Path(STORIES.path).read_text().splitlines()[-1])
    for file in filter(Path.exists, map(Path, (STORIES.path, RELEASED.path, "../part.jsonl"))):
        for command in (f"record {file}", f"survey make --stories {file} --out survey"):
            assert "withheld" in run_cli(command, exit_code=1)
    with chdir(project.parent):
        assert "withheld" in run_cli(f"record project/{STORIES.path} --store store", exit_code=1)
    assert not Path(".plainwhy/audit").exists() and not Path("survey").exists()


def test_released_stories_stay_released_after_erasure(project, run_cli):
    add_study(project, PASSING_SCORES)
    run_cli(f"erase {SUBJECT_ID}")
    assert "5 decisions were recorded" in run_cli(f"record {RELEASED.path}")
    with Store(".plainwhy/audit") as store:
        assert store.decisions.find(ROWS.applicant.iloc[1], actor="x")[0].origin.gate["passed"]


@pytest.mark.parametrize(
    ("sections", "stage", "exit_code"),
    [({}, "report", 0), ({"data": {"rows": "missing.csv"}}, "evidence", 2), ({"gate": {"misspelled": 1}}, "gate", 2)],
)
def test_earlier_stage_deletes_released_file(project, run_cli, sections, stage, exit_code):
    update_params(project, **sections)
    run_cli(f"stage {stage}", exit_code=exit_code)
    assert not Path(RELEASED.path).exists()


def test_dvc_cannot_restore_released_file_of_public_data(project):
    update_params(project, data={"personal": False})
    stages = build_dvcfile(read_params(project), with_code=False)["stages"]
    assert stages["publish"]["outs"] == [{RELEASED.path: {"cache": False}}]


@pytest.mark.parametrize(
    ("sections", "expected_message"),
    [
        ({"record": {"store": "audit"}}, "stage record"),
        ({"study": {"llms": {"small": "local:test-model"}}}, "stage study"),
        (
            {"writer": {"spec": "local:test-model"}, "study": {"gate": {"translator": {"max_invalid_rate": 0}}}},
            "stage study",
        ),
        ({"model": {"function": "score"}}, "model.function"),
        ({"model": {"file": "build/model", "uri": "models:/loans/1"}}, "stage download"),
    ],
)
def test_setting_that_dvc_yaml_lacks_stops_run(project, run_cli, sections, expected_message):
    update_params(project, **sections)
    output = run_cli("stage publish", exit_code=2)
    assert expected_message in output and "plainwhy generate" in output
    write_dvcfile(project, read_params(project))
    assert "no stage" in run_cli("stage unknown", exit_code=2)


def test_prepare_without_train_is_rejected(project, run_cli):
    update_params(project, prepare={"source": "german.data"})
    assert "Set both" in run_cli("stage publish", exit_code=2)


def test_dvc_notices_record_setting_and_records_no_experiment(project):
    run_command("dvc", "commit", "--force", cwd=project)
    update_params(project, record={"store": ".plainwhy/audit"})
    assert "plainwhy generate" in run_command("dvc", "repro", cwd=project, expected_exit_code=DVC_FAILURE_EXIT_CODE)
    write_dvcfile(project, read_params(project))
    run_command("git", "add", ".", cwd=project)
    run_command("git", "commit", "-m", "Record", cwd=project)
    assert parse_executed_stages(run_command("dvc", "exp", "run", cwd=project)) == ["publish", "record"]
    assert not Path(".plainwhy/audit").exists()
    assert "6 decisions were recorded" in run_command("dvc", "repro", cwd=project)
