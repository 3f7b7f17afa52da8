import json
import re
import shlex
from pathlib import Path

import pytest

from plainwhy.cli import app
from plainwhy.errors import PlainwhyError
from plainwhy.files import write_yaml
from tests.audit.requests.helpers import DECLINED_ID, TRANSLATED_CONTROLLER, record_override


@pytest.fixture
def run_cli(credit_store, tmp_path, monkeypatch, capsys):
    """Return a function that runs a command on the credit store, and returns stdout, stderr and the error text."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLAINWHY_STORE", "store")
    write_yaml(Path("controller.yaml"), TRANSLATED_CONTROLLER.model_dump(mode="json"))

    def invoke_command(command, *, actor="clerk", exit_code=0):
        monkeypatch.setenv("PLAINWHY_ACTOR", actor)
        actual_exit_code, message = 0, ""
        capsys.readouterr()
        try:
            app(shlex.split(command), standalone_mode=False)
        except PlainwhyError as error:
            actual_exit_code, message = error.exit_code, str(error)
        output = " ".join(("".join(capsys.readouterr()) + message).split())
        assert actual_exit_code == exit_code, output
        return output

    return invoke_command


def test_request_goes_through_follow_ups_correction_and_review(run_cli):
    assert "weekends only" in run_cli("request holidays")
    assert "holidays of DE-BY" in run_cli("request holidays de --subdivision by")
    assert "due on 2026-04-07" in run_cli(f"request open {DECLINED_ID} --language de --received-on 2026-03-03")
    assert "pass --second" in run_cli(f"request open {DECLINED_ID} --kind contest", exit_code=2)
    assert "“declined”" in run_cli("request what-if R1 Kreditbetrag=15.000")
    assert "Kreditbetrag: 7.472 DM" in run_cli("request why R1 amount")
    run_cli(re.search(r"request include R1 \d+", run_cli("request how-much R1 Laufzeit"))[0])
    assert "Wie viel hätte gereicht?" in run_cli("request answer R1")
    run_cli("request approve R1", actor="lead")
    assert "not NAME=VALUE" in run_cli("request correct R1 amount 7000", exit_code=2)
    assert "7,500 DM instead of 7,472 DM" in run_cli("request correct R1 'amount = 7.500'")
    assert "pass --outdated" in run_cli("request sent R1", exit_code=2)
    assert "Its draft is outdated" in run_cli("request sent R1 --outdated")
    run_cli("request contest R1 --view 'Ich habe eine neue Stelle.'")
    review = "request review R1 --outcome overturned --reasons 'Das Einkommen reicht.'"
    assert "You drafted" in run_cli(review, exit_code=2)
    assert "was overturned" in run_cli(review, actor="lead")
    draft = re.search(r"--draft (\d+)", run_cli("request answer R1 --out letter.txt"))[1]
    run_cli(f"request approve R1 --draft {draft}", actor="lead")
    assert "R1 was sent" in run_cli(f"request sent R1 --draft {draft}")
    assert "Das Einkommen reicht." in Path("letter.txt").read_text(encoding="utf-8")
    details = run_cli("request show R1")
    assert all(text in details for text in ("Sent while outdated", "neue Stelle", "overturned: Das", "7,500 DM"))
    assert json.loads(run_cli("request show R1 --json"))["draft"] == int(draft)


def test_notices_go_from_address_table_to_files(run_cli, credit_store, credit_project):
    subject = record_override(credit_store, credit_project)
    Path("addresses.csv").write_text(f"subject,name,address\n{subject},Example Applicant,Example Street 2\n")
    output = run_cli("notices draft --addresses addresses.csv", exit_code=1)
    assert "Notices drafted: 1" in output and "Skipped: 3" in output
    run_cli("request override-reason N1 --source rule --reason 'You live abroad.'")
    assert "outdated" in run_cli("notices approve B1", exit_code=1)
    run_cli("request answer N1")
    run_cli("notices approve B1")
    run_cli("notices save B1 --out out --format txt")
    assert "You live abroad." in Path("out/N1.txt").read_text(encoding="utf-8")
    assert "is dated" in run_cli("notices sent B1 --on 2026-01-01", exit_code=2)
    run_cli("notices sent B1")
    assert run_cli("notices list B1") == f"N1 was sent. Subject: {subject}"
    run_cli("notices draft --no-replay")
    run_cli("notices close B2 --reason 'No addresses.'")
    assert re.fullmatch(r"B2.*3 closed B1.*1 sent", run_cli("notices list"))
