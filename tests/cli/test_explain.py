import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

from plainwhy.cli import main
from tests import credit
from tests.llm.fake_server import FakeServer, build_completion, build_error_response
from tests.projects import write_user_files


@pytest.fixture
def run_explain(tmp_path, monkeypatch, capsys):
    def invoke_explain(rows, *flags):
        output_path = tmp_path / "out.jsonl"
        arguments = [
            "explain",
            *write_user_files(tmp_path, rows),
            f"--out={output_path}",
            "--writer=template",
            *map(str, flags),
        ]
        monkeypatch.setattr(sys, "argv", ["plainwhy", *arguments])
        with pytest.raises(SystemExit) as exc_info:
            main()
        records = [json.loads(line) for line in output_path.read_text().splitlines()] if output_path.exists() else None
        return exc_info.value.code, records, capsys.readouterr()

    return invoke_explain


def test_output_records_match_contract(run_explain):
    rows = credit.get_rows(12)
    exit_code, records, _ = run_explain(rows)
    assert exit_code == 0
    assert [record["id"] for record in records] == list(rows.applicant)
    scores = credit.get_model().predict_proba(rows)[:, 0]
    assert [record["score"] for record in records] == pytest.approx(scores)
    assert [record["decision"] for record in records] == ["bad" if score >= 0.35 else "good" for score in scores]
    for record in records:
        contributions = [item["contribution"] for item in record["contributions"]]
        assert {item["feature"] for item in record["contributions"]} == set(credit.SCHEMA.features)
        assert contributions == sorted(contributions, key=abs, reverse=True)
        assert record["base"] + sum(contributions) == pytest.approx(record["output"])
        assert (record["outcome"], record["opposite"], record["writer"]) == ("bad", "good", "template")
        assert bool(record["counterfactuals"]) == (record["decision"] == "bad")


def test_invalid_row_is_rejected_and_other_rows_are_explained(run_explain, tmp_path):
    rows = credit.get_rows(3)
    rows.iloc[1, rows.columns.get_loc("housing")] = "A152x"
    exit_code, records, output = run_explain(rows)
    assert (exit_code, len(records)) == (0, 2)
    assert 'housing is "A152x"' in json.loads((tmp_path / "out.set-aside.jsonl").read_text())["message"]
    assert "row 3, column housing" in output.err
    assert "A152x" not in output.err


def test_overridden_decision_is_not_attributed_to_model(run_explain):
    rows = credit.get_rows(2)
    model_decisions = ["bad" if score >= 0.35 else "good" for score in credit.get_model().predict_proba(rows)[:, 0]]
    _, (matching, overridden), _ = run_explain(rows.assign(decision=[model_decisions[0].upper(), "referred"]))
    assert matching["recorded"] == {"decision": model_decisions[0], "score": None, "matches": True}
    assert overridden["story"].startswith(
        f"The decision on record is “referred”, but the model's own result is “{model_decisions[1]}”."
    )


def test_recorded_score_match_tolerates_only_rounding(run_explain):
    rows = credit.get_rows(2)
    scores = credit.get_model().predict_proba(rows)[:, 0].round(3) + np.array([0, 0.002])
    _, records, _ = run_explain(rows.assign(pd=scores.round(3)), "--recorded-score=pd")
    assert [record["recorded"]["matches"] for record in records] == [True, False]


def test_unrelated_score_column_is_not_treated_as_recorded_score(run_explain):
    _, records, _ = run_explain(credit.get_rows(2).assign(score=[640, 710]))
    assert [record["recorded"] for record in records] == [None, None]


@pytest.mark.parametrize(
    ("flags", "expected_message"),
    [
        (["--outcome=badd"], 'Did you mean "bad"?'),
        (["--immutable=agee"], 'Did you mean "age"?'),
        (["--writer=gpt"], "is not a writer"),
        (["--writer=openai:any", "--base-url=http://127.0.0.1:9/v1", "--story=whole"], "--send-rows"),
        (["--diagnose"], "Use it with whole stories"),
        (["--goal-range=5"], "LOW:HIGH"),
    ],
)
def test_invalid_flags_suggest_fix_and_write_no_output(run_explain, flags, expected_message):
    exit_code, records, output = run_explain(credit.get_rows(1), *flags)
    assert (exit_code, records) == (2, None)
    assert expected_message in output.err


def test_pickle_model_requires_trust_pickle(run_explain, tmp_path):
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(credit.get_model()))
    exit_code, _, output = run_explain(credit.get_rows(1), f"--model={tmp_path / 'model.pkl'}")
    assert exit_code == 2
    assert "--trust-pickle" in output.err
    assert run_explain(credit.get_rows(1), f"--model={tmp_path / 'model.pkl'}", "--trust-pickle")[0] == 0


def test_output_cannot_overwrite_input(run_explain, tmp_path):
    exit_code, _, _ = run_explain(credit.get_rows(1), f"--out={tmp_path / 'rows.csv'}")
    assert exit_code == 2
    assert (tmp_path / "rows.csv").read_text().startswith("checking_account,")


@pytest.fixture
def schema_flag(tmp_path):
    return credit.write_dictionary_schema(tmp_path)


def build_hosted_flags(server, provider="openai"):
    return [f"--writer={provider}:test-model", f"--base-url={server.get_base_url(provider)}"]


@pytest.mark.parametrize("provider", ["openai", "groq"])
def test_hosted_writer_receives_no_row_data(run_explain, provider, schema_flag):
    def collect_requests(rows):
        with FakeServer(lambda request: build_completion("No.", request=request)) as server:
            exit_code, (record,), _ = run_explain(rows, *build_hosted_flags(server, provider), schema_flag)
        assert exit_code == 0 and "ZQ-99173" not in server.traffic
        return record["story"], sorted(json.dumps(request.body) for request in server.requests)

    story, bodies = collect_requests(credit.get_rows(1).assign(applicant="ZQ-99173", amount=17431, remark="xyzzy"))
    assert "17,431" in story and bodies
    assert [value for value in ("17431", "17,431", "xyzzy") if value in "".join(bodies)] == []
    assert collect_requests(credit.get_rows(2).tail(1))[1] == bodies


def test_llm_is_not_asked_without_descriptions(run_explain):
    with FakeServer() as server:
        exit_code, (record,), _ = run_explain(credit.get_rows(1), *build_hosted_flags(server))
    assert (exit_code, record["writer"], server.requests) == (0, "template", [])


def test_provider_outage_fails_without_template_fallback(run_explain, schema_flag):
    with FakeServer(lambda request: build_error_response(429, "insufficient_quota")) as server:
        exit_code, records, _ = run_explain(credit.get_rows(1), *build_hosted_flags(server), schema_flag)
    assert (exit_code, records) == (2, None)


def test_dry_run_prints_requests_without_sending(run_explain, schema_flag):
    with FakeServer() as server:
        exit_code, records, output = run_explain(
            credit.get_rows(1), *build_hosted_flags(server), "--dry-run", "--story=whole", "--send-rows", schema_flag
        )
    bodies = [json.loads(line) for line in output.out.splitlines()]
    assert (exit_code, records, server.requests) == (0, None, [])
    assert " = " in bodies[0]["messages"][-1]["content"]
    assert "Your loan application was" in bodies[-1]["messages"][-1]["content"]


def test_cli_import_does_not_load_heavy_dependencies():
    script = "import sys, plainwhy.cli; print(*{'pandas', 'numpy', 'torch', 'pydantic'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize(
    ("command", "out", "existing_name"),
    [
        ("explain", "controller.yaml", "controller.yaml"),
        ("explain", "notes.jsonl", "notes.jsonl"),
        ("explain", "why.jsonl", "why.source.yaml"),
        ("explain", "why.jsonl", "why.set-aside.jsonl"),
        ("compare", "notes.jsonl", "notes.jsonl"),
        ("explain-image photo.png", "notes.json", "notes.json"),
        ("explain-image photo.png", "index.jsonl", "index.html"),
        ("kubeflow pack", "bundle.zip", "bundle.zip"),
    ],
)
def test_out_does_not_overwrite_unrelated_file(run_cli, tmp_path, monkeypatch, command, out, existing_name):
    monkeypatch.chdir(tmp_path)
    content = "PK, as a zip file starts" if out.endswith(".zip") else '{"id": 1, "name": "Example Bank"}\n'
    (tmp_path / existing_name).write_text(content)
    flags = "--model model.skops --background train.csv --rows rows.csv" if command in ("explain", "compare") else ""
    assert "would be overwritten" in run_cli(f"{command} {flags} --out {out}", exit_code=2)
    assert (tmp_path / existing_name).read_text() == content


def test_out_replaces_earlier_output(run_explain):
    rows = credit.get_rows(3).astype({"age": object})
    rows.loc[rows.index[0], "age"] = "unreadable"
    assert [len(run_explain(part, "--counterfactuals=none")[1]) for part in (rows, rows[:2])] == [2, 1]
