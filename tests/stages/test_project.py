"""End-to-end tests of an `init` project with DVC. The tests share one project, and run in order."""

import json

import pytest
import yaml

from tests import credit
from tests.projects import (
    DVC_FAILURE_EXIT_CODE,
    find_files_containing,
    parse_executed_stages,
    run_command,
    update_params,
    write_user_files,
)

APPLICANT_ID = "ZQ-99173"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("a project")
    rows = credit.get_rows(25)
    rows.iloc[0, rows.columns.get_loc("applicant")] = APPLICANT_ID
    run_command("plainwhy", "init", directory, *write_user_files(directory, rows), "--writer=template", cwd=directory)
    return directory


def read_metrics(project):
    return json.loads((project / "reports/metrics.json").read_text())


def test_repro_runs_all_stages_then_is_up_to_date(project):
    first_output = run_command("dvc", "repro", cwd=project)
    assert parse_executed_stages(first_output) == ["evidence", "wording", "stories", "gate", "report", "publish"]
    assert APPLICANT_ID not in first_output
    assert read_metrics(project)["stories"]["count"] == 25
    assert len((project / "reports/explanations.jsonl").read_text().splitlines()) == 25
    assert parse_executed_stages(run_command("dvc", "repro", cwd=project)) == []


def test_metrics_plots_and_experiments_work_without_leaking_ids(project):
    assert "25" in run_command("dvc", "metrics", "show", cwd=project)
    assert "mean_abs_contribution" in run_command("dvc", "plots", "show", "--json", cwd=project)
    run_command("git", "add", ".", cwd=project)
    run_command("git", "commit", "-m", "Start", cwd=project)
    searched_before = read_metrics(project)["counterfactuals"]["searched"]
    run_command("dvc", "exp", "run", "-S", "decision.threshold=0.5", cwd=project)
    assert read_metrics(project)["counterfactuals"]["searched"] < searched_before
    assert APPLICANT_ID not in run_command("git", "log", "--all", "--patch", "--text", cwd=project)
    files_with_id = set(find_files_containing(project, APPLICANT_ID)) - {"reports/index.html"}
    assert files_with_id == {"rows.csv", "build/evidence.jsonl", "build/stories.jsonl", "reports/explanations.jsonl"}


def test_reviewer_edit_is_validated_and_survives_rerun(project):
    listing_lines = run_command(
        "plainwhy", "phrasebook", "list", "--feature=checking_account", cwd=project
    ).splitlines()
    claim = next(line for line in listing_lines if line.endswith("[checking account: A11]")).split()[0]
    assert "fails the check" in run_command(
        "plainwhy", "phrasebook", "edit", claim, "You are poor.", cwd=project, expected_exit_code=2
    )
    run_command(
        "plainwhy",
        "phrasebook",
        "edit",
        claim,
        "The biggest reason is that the checking account is {value}.",
        cwd=project,
    )
    run_command("plainwhy", "phrasebook", "approve", claim, cwd=project)
    prompt_path = project / "prompts/phrase.jinja"
    prompt_path.write_text(prompt_path.read_text() + "{# a comment #}")
    assert parse_executed_stages(run_command("dvc", "repro", cwd=project)) == [
        "wording",
        "stories",
        "gate",
        "report",
        "publish",
    ]
    assert "The biggest reason" in (project / "reports/explanations.jsonl").read_text()


def test_failed_gate_blocks_publication_and_writes_report(project):
    update_params(project, gate={"max_flesch_kincaid": 1})
    output = run_command("dvc", "repro", cwd=project, expected_exit_code=DVC_FAILURE_EXIT_CODE)
    assert parse_executed_stages(output) == ["gate", "report", "publish"]
    assert "expected at most 1" in output
    assert not (project / "reports/explanations.jsonl").exists()
    assert "withheld" in (project / "reports/index.html").read_text()


def test_enabling_personal_data_requires_regenerating_pipeline(project):
    update_params(project, data={"personal": False})
    run_command("plainwhy", "generate", cwd=project)
    assert "build/evidence.jsonl" in yaml.safe_load((project / "dvc.yaml").read_text())["stages"]["evidence"]["outs"]
    update_params(project, data={"personal": True})
    assert "plainwhy generate" in run_command("plainwhy", "stage", "evidence", cwd=project, expected_exit_code=2)


def test_init_rejects_existing_project(project):
    flags = write_user_files(project, credit.get_rows(1))
    assert "already contains params.yaml" in run_command(
        "plainwhy", "init", project, *flags, cwd=project, expected_exit_code=2
    )
