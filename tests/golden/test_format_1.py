"""Files written by release 0.1.0 keep their meaning. Fix a failure in the code, never in format-1/."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

import plainwhy
from plainwhy.audit.store import Store
from plainwhy.data.schema_io import load_schema, save_schema
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.files import read_yaml
from plainwhy.llm.base import LLMReply, LLMRequest
from plainwhy.llm.cache import ReplyCache
from plainwhy.llm.client import LLMClient
from plainwhy.stages.params import TabularParams
from plainwhy.stages.run_manifest import RunSource
from plainwhy.stories.migration import load_phrasebook, load_review
from plainwhy.study.settings import PROFILES

GOLDEN_DIRECTORY = Path(__file__).parent / "format-1"
ERASED_ID = "00804"
EDITED_ID = "00807"
EDITED_SENTENCE = "However, your loan term of 6 months worked in your favour."
APPROVED_ASSUMPTION = "very small loans may signal a lack of reserves."
EXPLAINER_ARGUMENTS = {
    "classifier": {
        "model": GOLDEN_DIRECTORY / "classifier.txt",
        "background": GOLDEN_DIRECTORY / "background.csv",
        "schema": GOLDEN_DIRECTORY / "schema.yaml",
        "target": "risk",
        "id": "applicant",
        "outcome": "bad",
        "threshold": 0.3,
        "classes": ["good", "bad"],
        "recorded_labels": {"approved": "good", "declined": "bad"},
    },
    "regression": {
        "model": GOLDEN_DIRECTORY / "regressor.txt",
        "background": GOLDEN_DIRECTORY / "houses-background.csv",
        "target": "price",
        "id": "house",
    },
}
ROW_FILES = {"classifier": "rows.csv", "regression": "houses-rows.csv"}

parametrize_task = pytest.mark.parametrize("task", ["classifier", "regression"])


def load_yaml(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def load_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def load_golden_records(task):
    return load_jsonl(GOLDEN_DIRECTORY / f"{task}.jsonl")


def list_reasons(record):
    sentences = (sentence for sentence in record["sentences"] if sentence["role"] in ("reason", "counterweight"))
    return [name for sentence in sentences for name in sentence["features"]]


def explain_golden_rows(task, **overrides):
    attributions = plainwhy.AttributionSettings(background_rows=100)  # the default of that release
    explainer = plainwhy.Explainer(
        **EXPLAINER_ARGUMENTS[task], writer="template", attributions=attributions, **overrides
    )
    result = explainer.explain(GOLDEN_DIRECTORY / ROW_FILES[task])
    return [json.loads(explanation.model_dump_json()) for explanation in result.explanations]


def run_command(*command, cwd):
    """Run `command`, require exit status 0, and return its stdout."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    process = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """A writable copy of the golden files, with `PLAINWHY_KEYS` set to its test key directory."""
    monkeypatch.setenv("PLAINWHY_KEYS", str(tmp_path / "format-1/test-keys"))
    return shutil.copytree(GOLDEN_DIRECTORY, tmp_path / "format-1")


@pytest.fixture
def project(workspace):
    """The released project, extracted beside its model and tables."""
    with tarfile.open(workspace / "project.tar.gz") as archive:
        archive.extractall(workspace, filter="data")
    return workspace / "project"


@parametrize_task
def test_explanations_round_trip(task):
    for record in load_golden_records(task):
        assert json.loads(plainwhy.Explanation.model_validate(record).model_dump_json()) == record


@pytest.mark.parametrize("file_name", ["schema.yaml", "schema-all-keys.yaml"])
def test_schema_round_trips(file_name, tmp_path):
    save_schema(tmp_path / file_name, load_schema(GOLDEN_DIRECTORY / file_name))
    assert load_yaml(tmp_path / file_name) == load_yaml(GOLDEN_DIRECTORY / file_name)


def test_erasure_list_round_trips(tmp_path):
    read_yaml(GOLDEN_DIRECTORY / "erased.yaml", ErasureList).save(tmp_path / "erased.yaml")
    assert load_yaml(tmp_path / "erased.yaml") == load_yaml(GOLDEN_DIRECTORY / "erased.yaml")


def test_review_migrates_every_claim(tmp_path):
    schema = load_schema(GOLDEN_DIRECTORY / "schema.yaml")
    review = load_review(GOLDEN_DIRECTORY / "review.yaml", schema)
    stored_claims = load_yaml(GOLDEN_DIRECTORY / "phrasebook.yaml")["entries"]
    approved_ids = load_yaml(GOLDEN_DIRECTORY / "review.yaml")["claims"]
    assert review.claims == {}
    assert {(entry.text, entry.approved) for entry in review.phrases.values()} == {
        (stored_claims[claim_id]["claim"]["fact"], True) for claim_id in approved_ids
    }
    review.save(tmp_path / "review.yaml")
    assert load_review(tmp_path / "review.yaml", schema) == review


def test_phrasebook_migrates_wording_other_than_template(tmp_path):
    content = load_yaml(GOLDEN_DIRECTORY / "phrasebook.yaml")
    content["entries"]["1f9ccdea01"] |= {
        "wording": "The biggest reason is your loan term of {value}: it is longer than {share} of the loans we see.",
        "assumption": "Long loans may be riskier.",
    }
    (tmp_path / "phrasebook.yaml").write_text(yaml.safe_dump(content), encoding="utf-8")
    phrasebook = load_phrasebook(tmp_path / "phrasebook.yaml", load_schema(GOLDEN_DIRECTORY / "schema.yaml"))
    assert [(entry.suggestion, entry.assumption) for entry in phrasebook.entries.values() if entry.suggestion] == [
        ("The biggest reason is your loan term of {value}.", "Long loans may be riskier.")
    ]
    assert (phrasebook.writer, phrasebook.revision) == (content["writer"], content["revision"])


@parametrize_task
def test_source_file_round_trips(task):
    path = GOLDEN_DIRECTORY / f"{task}.source.yaml"
    assert read_yaml(path, RunSource).model_dump(mode="json", exclude_unset=True) == load_yaml(path)


def test_params_round_trip(project):
    expected = load_yaml(project / "params.yaml")
    actual = read_yaml(project / "params.yaml", TabularParams).model_dump(
        mode="json", by_alias=True, exclude_unset=True
    )
    # `study.profile` names a preset, which loading expands to its settings.
    expected["study"]["profile"] = PROFILES[expected["study"]["profile"]].model_dump(mode="json")
    assert actual == expected


@parametrize_task
def test_explainer_reproduces_reasons_and_provenance(task):
    for actual, expected in zip(explain_golden_rows(task), load_golden_records(task), strict=True):
        assert list_reasons(actual) == list_reasons(expected)
        for key in ("model_sha256", "background_sha256", "schema_sha256", "attributions"):
            assert actual["provenance"][key] == expected["provenance"][key], key


def test_stories_stage_reads_released_evidence_and_phrasebook(project):
    expected_records = load_golden_records("classifier")
    # Provenance is cleared so that the stage cannot copy the expected hash from its input.
    evidence_lines = [json.dumps(record | {"provenance": {}}) + "\n" for record in expected_records]
    (project / "build/evidence.jsonl").write_text("".join(evidence_lines), encoding="utf-8")
    shutil.copy(GOLDEN_DIRECTORY / "phrasebook.yaml", project / "build/phrasebook.yaml")

    run_command("plainwhy", "stage", "stories", cwd=project)

    for actual, expected in zip(load_jsonl(project / "build/stories.jsonl"), expected_records, strict=True):
        assert list_reasons(actual) == list_reasons(expected)
        for key in ("prompts_sha256", "writer_revision"):
            assert actual["provenance"][key] == expected["provenance"][key], key


@pytest.mark.parametrize("case_name", ["plain", "json_schema", "images"])
def test_client_reads_reply_under_released_cache_key(case_name, tmp_path):
    case = load_yaml(GOLDEN_DIRECTORY / "llm-cache-keys.yaml")[case_name]
    cached_reply = LLMReply(text="Cached by the release.")
    cache = ReplyCache(tmp_path)
    cache.put(case["key"], cached_reply, personal=False)
    cache.close()
    backend = SimpleNamespace(
        name=case["writer"],
        revision=case["revision"],
        hosted=False,
        write=lambda requests: pytest.fail(f"Cache miss: the key of {case_name} is no longer {case['key']}."),
    )
    client = LLMClient(plainwhy.WriterSettings(), cache_dir=tmp_path, writer=backend)
    request = LLMRequest(**case["request"], images=case["request"].get("pictures", ()))
    assert client.generate_replies([request]) == [cached_reply]


def test_review_approvals_edit_and_assumption_apply():
    stories = plainwhy.StorySettings(approved_only=True)
    records = explain_golden_rows("classifier", review=GOLDEN_DIRECTORY / "review.yaml", stories=stories)

    stories = {record["id"]: record["story"] for record in records}
    # The one claim that was left unapproved states a fact that was approved in another claim.
    assert list(stories) == [record["id"] for record in load_golden_records("classifier")]
    assert EDITED_SENTENCE in stories[EDITED_ID]
    assert [row_id for row_id, story in stories.items() if APPROVED_ASSUMPTION in story] == [
        record["id"] for record in load_golden_records("classifier") if record["assumptions"]
    ]


def test_phrasebook_list_shows_migrated_review(project):
    output = run_command("plainwhy", "phrasebook", "list", "--feature", "duration", cwd=project)
    assert "approved  schema    One reason is that your loan term is 12 months." in output
    assert "counterweight, approved: However, your loan term of {value} worked in your favour." in output


@parametrize_task
def test_check_accepts_released_explanations(task, workspace):
    output = run_command("plainwhy", "check", f"{task}.jsonl", "--json", cwd=workspace)
    assert len(output.splitlines()) == len(load_golden_records(task))


@parametrize_task
def test_released_explanations_record_and_replay(task, workspace):
    run_command("plainwhy", "record", f"{task}.jsonl", "--store=audit", cwd=workspace)
    with Store(str(workspace / "audit")) as store:
        for record in load_golden_records(task):
            (decision,) = store.decisions.find(record["id"], actor="test")
            assert store.replay(decision.number, actor="test").result == "same", record["id"]


def test_released_project_reproduces_without_generate_and_omits_erased_subject(project):
    output_path = project / "reports/explanations.jsonl"
    expected_records = load_jsonl(output_path)
    output_path.unlink()
    run_command("git", "init", "--quiet", cwd=project)

    # Without --force, DVC skips the stages that the released dvc.lock marks as up to date.
    run_command("dvc", "repro", "--force", cwd=project)

    records = load_jsonl(output_path)
    all_ids = [record["id"] for record in load_golden_records("classifier")]
    assert ERASED_ID in all_ids
    assert [record["id"] for record in records] == [row_id for row_id in all_ids if row_id != ERASED_ID]
    assert list(map(list_reasons, records)) == list(map(list_reasons, expected_records))
    assert EDITED_SENTENCE in next(record["story"] for record in records if record["id"] == EDITED_ID)
