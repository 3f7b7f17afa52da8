import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from plainwhy.audit.types import RecordReceipt, SecondResultError
from plainwhy.files import read_json, read_yaml, write_jsonl, write_text, write_yaml
from plainwhy.llm.base import LLMReply
from plainwhy.llm.cache import ReplyCache
from plainwhy.stages.definitions import RECORD
from plainwhy.stages.params import RecordSettings, TabularParams
from plainwhy.stages.record import record_released
from plainwhy.stages.run_manifest import write_source_file
from plainwhy.stages.runner import get_stages, resolve_path, run_stage
from tests.audit.helpers import CONTROLLER, PARAMS, SUBJECT_ID, find_files_with_bytes, train_model
from tests.projects import run_command


def run_pipeline():
    params = read_yaml(Path("params.yaml"), TabularParams)
    for stage in get_stages(params):
        run_stage(stage.name, params)
    paths = {name: resolve_path(artifact, params) for name, artifact in (RECORD.inputs | RECORD.outputs).items()}
    settings = {"columns": params.columns, "decision": params.decision, "trust_pickle": False}
    record_released(**paths, **settings, record=RecordSettings(store="store"))
    return read_json(paths["receipt"], RecordReceipt)


def test_record_retrain_answer_export_erase_end_to_end(run_cli, tmp_path, monkeypatch):
    write_yaml(Path("params.yaml"), PARAMS)
    write_yaml(Path("controller.yaml"), CONTROLLER.model_dump())
    write_yaml(Path("review.yaml"), {})
    write_yaml(Path("dvc.yaml"), {"stages": {}})
    shutil.copytree(Path(__file__).parents[2] / "prompts", "prompts")
    assert run_pipeline() == RecordReceipt(recorded=8)
    assert "0 decisions were recorded. 8 were there" in run_cli("record reports/explanations.jsonl")
    train_model(Path("model.skops"), inverse_regularization=0.01)
    with pytest.raises(SecondResultError, match="for 8 of these rows"):
        run_pipeline()
    assert "8 decisions were recorded" in run_cli("record reports/explanations.jsonl --new-decision")

    old_decision, new_decision = map(json.loads, run_cli(f"audit show {SUBJECT_ID} --json").splitlines())
    assert (
        old_decision["explanation"]["score"] != new_decision["explanation"]["score"]
        and old_decision["origin"]["gate"]["passed"]
    )
    assert run_cli(f"audit replay {SUBJECT_ID}").count("as recorded") == 2
    run_cli(f"request open {SUBJECT_ID} --decision {old_decision['number']} --received-on 2026-01-31")
    assert "due on 2026-03-02: OVERDUE" in run_cli("request list")
    assert f"Decision {old_decision['number']} was replayed" in run_cli(
        "request answer R1 --out letter.txt --out letter.pdf"
    )
    run_cli("request approve R1")
    run_cli("request sent R1")
    run_cli("audit checkpoint --out checkpoint.json")
    run_cli(f"audit export --out bundle.zip --subject {SUBJECT_ID}")
    Path("public.pem").write_text(run_cli("audit key").partition("Your private")[0])
    with monkeypatch.context() as patch:
        patch.setenv("PLAINWHY_KEYS", str(tmp_path / "no keys"))
        patch.delenv("PLAINWHY_STORE")
        run_cli("audit verify --bundle bundle.zip", exit_code=2)
        assert "intact" in run_cli("audit verify --bundle bundle.zip --public-key public.pem")

    with closing(ReplyCache(Path(".plainwhy/cache"))) as cache:
        cache.put("whole story", LLMReply(text=f"Dear {SUBJECT_ID}"), personal=True)
    shutil.copy("build/stories.jsonl", "build/.stories.jsonl.plainwhy-killed.part")
    write_text(Path(".plainwhy/kubeflow-killed/task/evidence"), SUBJECT_ID)
    assert "rows.csv: your own input" in run_cli(f"erase {SUBJECT_ID}")
    assert find_files_with_bytes(".", SUBJECT_ID) == ["rows.csv"]
    assert not any(Path(name).exists() for name in ("reports/index.html", "letter.pdf", "letter.txt", "bundle.zip"))
    assert run_pipeline() == RecordReceipt(known=7)
    assert find_files_with_bytes(".", SUBJECT_ID) == ["rows.csv"]
    assert "agrees with 1 signed checkpoint" in run_cli("audit verify --checkpoint checkpoint.json")

    run_cli(f"audit readmit {SUBJECT_ID}")
    with Path("rows.csv").open("a") as rows:
        rows.write(f"A14,6,500,40,good,{SUBJECT_ID}\n")
    Path("rows.csv").write_text("".join(Path("rows.csv").read_text().splitlines(keepends=True)[::9]))
    assert run_pipeline().recorded == 1


def test_erase_purges_dvc_cache(run_cli, credit_project, monkeypatch):
    monkeypatch.delenv("PLAINWHY_STORE")
    write_yaml(Path("params.yaml"), PARAMS)
    output_paths = ["build/stories.jsonl", "reports/index.html"]
    stage = {
        "cmd": f"cp given.jsonl {output_paths[0]} && gzip -c given.jsonl > {output_paths[1]}",
        "deps": ["given.jsonl"],
    }
    write_yaml(Path("dvc.yaml"), {"stages": {"stories": stage | {"outs": output_paths}}})
    for directory in ("build", "reports"):
        Path(directory).mkdir()
    write_text(Path(".dvc/config"), "[core]\nno_scm = true\nanalytics = false\ncheck_update = false\n")
    for explanations in (credit_project.explanations, credit_project.explanations[:2]):
        write_jsonl(Path("given.jsonl"), explanations)
        run_command("dvc", "repro", cwd=".")
    assert (
        len(find_files_with_bytes(".dvc", SUBJECT_ID)) == 1
    )  # Only the cached version that dvc.lock no longer references.
    write_jsonl(Path("build/stories.jsonl"), credit_project.explanations)
    run_cli(f"erase {SUBJECT_ID}")
    assert find_files_with_bytes(".", SUBJECT_ID) == ["rows.csv"]
    assert (
        find_files_with_bytes(".dvc/cache", b"\x1f\x8b") == [] and len(find_files_with_bytes(".dvc", "case-00800")) == 1
    )


def test_explain_output_can_be_recorded_replayed_and_erased(run_cli, credit_project):
    write_jsonl(Path("out/day.jsonl"), credit_project.explanations)
    Path("out/day.set-aside.jsonl").write_text('{"id":"case-9","cause":"x","message":"x"}\n{"id":"case-99"}\n')
    output = run_cli("record out/day.jsonl")
    assert "Add --model and --background" in output and "8 cannot be replayed" in output
    flags = "--model model.skops --schema schema.yaml --id applicant --background"
    assert "background is not the one" in run_cli(f"record out/day.jsonl {flags} rows.csv")
    write_source_file(Path("out/day.jsonl"), TabularParams.model_validate(PARAMS), cache=None)
    assert "cannot be replayed" not in run_cli("record out/day.jsonl")
    assert "as recorded" in run_cli(f"audit replay {SUBJECT_ID}")

    original_lines = Path("out/day.jsonl").read_text().splitlines()
    shutil.copy("out/day.jsonl", "copy.jsonl")
    run_cli(f"erase {SUBJECT_ID} --also copy.jsonl")
    run_cli("erase case-9")
    assert Path("out/day.jsonl").read_text().splitlines() == original_lines[:3] + original_lines[4:]
    assert Path("out/day.set-aside.jsonl").read_text() == '{"id":"case-99"}\n'
    assert find_files_with_bytes(".", SUBJECT_ID) == ["rows.csv"]
    assert "case-0080" not in run_cli("erase case-0080", exit_code=2)


def test_erase_removes_all_rows_of_subject(run_cli, credit_project):
    subjects = ["ann", "ann", "case-00800"]
    explanations = [
        explanation.model_copy(update={"subject": subject})
        for explanation, subject in zip(credit_project.explanations, subjects, strict=False)
    ]
    write_jsonl(Path("out.jsonl"), explanations)
    run_cli("record out.jsonl")
    assert "decisions 2" in run_cli("erase ann")
    assert Path("out.jsonl").read_text() == explanations[2].model_dump_json() + "\n"


def test_row_number_ids_are_scoped_per_file(run_cli, credit_project):
    for name, rows in (("monday", credit_project.rows[:3]), ("tuesday", credit_project.rows[3:6])):
        write_jsonl(Path(f"{name}.jsonl"), credit_project.explain_rows(rows=rows, id=None)[0])
    assert "called row:1, row:2" in run_cli("record monday.jsonl")
    assert "called row:2/1, row:2/2" in run_cli("record tuesday.jsonl")
    assert "row:5" in run_cli("erase 1", exit_code=2)
    run_cli("erase 2/1")
    assert [len(Path(f"{name}.jsonl").read_text().splitlines()) for name in ("monday", "tuesday")] == [3, 2]
    assert "0 decisions were recorded" in run_cli("record tuesday.jsonl")


def test_verify_exits_1_for_corrupt_store_and_2_for_missing_store(run_cli, credit_project):
    run_cli("audit verify", exit_code=2)
    Path("out.jsonl").write_text('{"id": 1}\n')
    assert "line 1" in run_cli("record out.jsonl", exit_code=2) and not Path("store").exists()
    write_jsonl(Path("out.jsonl"), credit_project.explanations)
    run_cli("record out.jsonl")
    run_cli("audit verify")
    for assignment in ("actor = 'someone'", "details = x'00ff'", "at = CAST(x'ff' AS TEXT)"):
        with closing(sqlite3.connect("store/audit.sqlite")) as connection, connection:
            connection.execute(f"UPDATE plainwhy_events SET {assignment} WHERE seq = 3")
        run_cli("audit verify", exit_code=1)
    Path("store/audit.sqlite").write_bytes(b"not a database" * 100)
    assert "damaged" in run_cli("audit verify", exit_code=1)


def test_record_settings_reject_password_in_store_url():
    with pytest.raises(ValueError, match="PGPASSWORD"):
        RecordSettings(**yaml.safe_load("store: postgresql://me:secret@/audit"))


def test_store_imports_no_table_or_model_library():
    code = (
        "import sys, plainwhy.audit.store, plainwhy.audit.ingest, plainwhy.audit.requests.notices;"
        "print(*{'pandas', 'pyarrow', 'scipy', 'sklearn', 'numba', 'jinja2', 'reportlab'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
