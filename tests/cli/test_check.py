import json
import select
import socket
import sys

import pytest

from plainwhy.cli import main
from tests.stories.prose_cases import LOAN

VALID_RECORD = LOAN | {"story": "The loan term of 48 months counted against you."}
WRONG_DIRECTION_RECORD = LOAN | {"story": "The loan term counted in your favour.\x1b[2J"}


@pytest.fixture
def run_check(tmp_path, monkeypatch, capsys):
    def invoke_check(records, *flags):
        stories_path = tmp_path / "stories.jsonl"
        stories_path.write_text("".join(json.dumps(record) + "\n" for record in records))
        monkeypatch.setattr(sys, "argv", ["plainwhy", "check", str(stories_path), *flags])
        with pytest.raises(SystemExit) as exc_info:
            main()
        return exc_info.value.code, *capsys.readouterr()

    return invoke_check


def test_valid_stories_exit_zero(run_check):
    exit_code, stdout, _ = run_check([VALID_RECORD], "--json")
    assert exit_code == 0
    assert json.loads(stdout) == {"ok": True, "findings": [], "agreement": {"rank": 1, "sign": 1, "value": 1}}


def test_json_output_has_one_result_per_line_in_input_order(run_check):
    exit_code, stdout, _ = run_check([VALID_RECORD, WRONG_DIRECTION_RECORD] * 20, "--json")
    assert exit_code == 1
    assert [json.loads(line)["ok"] for line in stdout.splitlines()] == [True, False] * 20


def test_report_escapes_control_characters_in_findings(run_check):
    exit_code, stdout, _ = run_check([VALID_RECORD, WRONG_DIRECTION_RECORD])
    assert exit_code == 1
    assert 'Story 2: direction (dur_m). It pushes towards "bad".' in stdout
    assert r'"The loan term counted in your favour.\x1b[2J"' in stdout and "\x1b" not in stdout
    assert stdout.endswith("1 of 2 stories passed.\nAgreement: rank 100%, sign 50%, value 100%\n")


@pytest.mark.parametrize(
    ("records", "expected_message"),
    [
        ([], "contains no story"),
        ([LOAN], "line 1: story: Field required"),
        ([VALID_RECORD | {"story": "a" * 20_001}], "Keep it to 20,000"),
        ([VALID_RECORD | {"contributions": []}], "0 contributions"),
        ([VALID_RECORD | {"contributions": LOAN["contributions"] * 2}], "two contributions"),
    ],
)
def test_invalid_input_exits_two(run_check, records, expected_message):
    exit_code, stdout, stderr = run_check(records, "--json")
    assert (exit_code, stdout) == (2, "")
    assert expected_message in stderr


def test_hosted_second_reader_requires_send_rows(run_check, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.getsockname()[1]}/v1")
        exit_code, stdout, stderr = run_check([VALID_RECORD], "--second-reader", "openai:any")
        assert select.select([server], [], [], 0)[0] == []
    assert (exit_code, stdout) == (2, "")
    assert "--send-rows" in stderr


def test_second_reader_rejects_template_writer(run_check):
    exit_code, _, stderr = run_check([VALID_RECORD], "--second-reader", "template")
    assert exit_code == 2
    assert "needs an LLM" in stderr
