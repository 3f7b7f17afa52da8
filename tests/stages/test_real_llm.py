"""End-to-end tests with a real small LLM: `init`, then `dvc repro`."""

import json

import pytest

from plainwhy.stories.phrase_types import PhraseKey
from tests import credit
from tests.projects import DVC_FAILURE_EXIT_CODE, run_command, update_params, write_user_files

WRITER = "local:HuggingFaceTB/SmolLM2-360M-Instruct"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("real")
    flags = [
        *write_user_files(directory, credit.get_rows(40)),
        credit.write_dictionary_schema(directory),
        f"--writer={WRITER}",
        "--public",
    ]
    run_command("plainwhy", "init", directory, *flags, cwd=directory)
    # The smallest study that still runs every stage.
    update_params(
        directory, study={"profile": {"name": "sample", "own_rows": 1, "stability_rows": 1, "max_columns": 1}}
    )
    return directory


def read_metrics(project):
    return json.loads((project / "reports/metrics.json").read_text())


def test_llm_stories_are_released_and_pass_check(project):
    # Few of a small LLM's drafts pass unreviewed, so a reviewer approves one for a frequent reason.
    run_command("dvc", "repro", "wording", cwd=project)
    key = PhraseKey(feature="property", level="A124", form="says")
    run_command("plainwhy", "phrasebook", "approve", key.id, "--suggestion", cwd=project)
    run_command("dvc", "repro", cwd=project)
    released_path = project / "reports/explanations.jsonl"
    records = [json.loads(line) for line in released_path.read_text().splitlines()]
    assert len(records) == 40 and WRITER in {record["writer"] for record in records}
    assert read_metrics(project)["stories"]["llm_share"] > 0
    assert read_metrics(project)["properties"]["llms"]["writer"]["translator"]["passed"]
    run_command("plainwhy", "check", released_path, cwd=project)


def test_corrupted_prompt_fails_gate_despite_repaired_stories(project):
    prompt_path = project / "prompts/phrase.jinja"
    prompt_path.write_text("Describe the weather at sea in one line.")
    # Skip the study stages, which would take minutes to draft their phrases with this prompt.
    stages = ("wording", "stories", "gate", "report", "publish")
    output = run_command(
        "dvc", "repro", "--single-item", *stages, cwd=project, expected_exit_code=DVC_FAILURE_EXIT_CODE
    )
    assert "Answers that could not be used" in output
    assert not (project / "reports/explanations.jsonl").exists()
    assert read_metrics(project)["gate"]["passed"] is False
    run_command("plainwhy", "check", "build/stories.jsonl", cwd=project)
