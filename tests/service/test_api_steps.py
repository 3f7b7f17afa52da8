"""The API for corrections, reviews, follow-up answers, notices, and the auditor's filters."""

import ast
import re
from datetime import UTC, datetime, timedelta, timezone
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from fastapi.testclient import TestClient

from plainwhy.audit.crypto import compute_sha256
from plainwhy.service.app import create_app
from plainwhy.service.auth import AppState
from tests.service.fixtures import approve_new_draft, get_past_date

FILE_EXTENSIONS = {"css", "csv", "json", "jsonl", "key", "lock", "pem", "sqlite", "yaml", "zip"}
OCTET_STREAM = {"Content-Type": "application/octet-stream"}


def test_what_if_reads_number_in_given_language(caseworker, decision_number):
    def post_amount(amount, **options):
        return caseworker.post(
            f"/api/decisions/{decision_number}/what-if", json={"changes": {"amount": amount}, **options}
        )

    assert post_amount("15.000", language="de").json() == post_amount(15000).json()
    assert post_amount(15000).json()["understood"][0]["new"] == "15,000 DM"
    assert {post_amount(amount).status_code for amount in ("15.000", -500, "abc")} == {422}


def test_correction_uses_request_language_and_supersedes_decision(caseworker, request_url, decision_number):
    response = caseworker.post(f"{request_url}/corrections", json={"changes": {"amount": "15.000"}})
    (correction,) = response.json()["corrections"]
    assert (response.status_code, correction["changes"]) == (201, {"amount": 15000})
    old = caseworker.get(f"/api/decisions/{decision_number}").json()
    assert (old["status"], old["superseded_by"]) == ("superseded", correction["new_decision"])
    stale = caseworker.post(
        f"{request_url}/corrections", json={"changes": {"amount": 900}, "decision": decision_number}
    )
    assert stale.status_code == 409


@pytest.mark.parametrize(
    "question",
    [
        {"kind": "what_if", "changes": {"duration": 6}},
        {"kind": "how_much", "feature": "duration"},
        {"kind": "why", "feature": "duration"},
    ],
    ids=lambda question: question["kind"],
)
def test_follow_up_is_in_letter_only_once_added(caseworker, request_url, question):
    def draft_letter():
        caseworker.post(f"{request_url}/answer")
        return " ".join(caseworker.get(f"{request_url}/letter").json()["text"].split())

    answer = caseworker.post(f"{request_url}/follow-ups", json=question).json()
    text = " ".join(answer["letter_text"].split())
    assert answer["kind"] == question["kind"] and text not in draft_letter()
    caseworker.post(f"{request_url}/follow-ups/{answer['number']}", json={"in_letter": True})
    assert text in draft_letter()


def test_reviewer_cannot_draft_and_auditor_sees_no_step_text(make_client, caseworker, request_url):
    admin = make_client("admin")
    caseworker.post(f"{request_url}/extend", json={"reason": "Private extension"})
    caseworker.post(f"{request_url}/contests", json={"view": "Private view"})
    assert caseworker.post(f"{request_url}/answer").status_code == 409
    assert (
        admin.post(f"{request_url}/reviews", json={"outcome": "upheld", "reasons": "Private reasons"}).status_code
        == 201
    )
    assert [client.post(f"{request_url}/answer").status_code for client in (admin, caseworker)] == [409, 200]
    assert caseworker.get(request_url).text.count("Private") == 4
    auditor = make_client("auditor")
    for response in (
        auditor.get("/api/requests"),
        auditor.get(f"{request_url}/history"),
        auditor.post("/api/trail/search", json={}),
    ):
        assert response.status_code == 200 and "Private" not in response.text


def test_mark_sent_keeps_named_draft_and_rejects_ambiguity(caseworker, request_url, store):
    sent_draft, _ = (approve_new_draft(store, "R1", actor=actor) for actor in ("caseworker", "colleague"))
    assert caseworker.post(f"{request_url}/sent", json={}).status_code == 409
    assert caseworker.post(f"{request_url}/sent", json={"draft": sent_draft}).json()["status"] == "sent"
    assert caseworker.get(f"{request_url}/letter").json()["draft"] == sent_draft


def test_withdrawal_blocks_download_of_approved_letter(make_client, caseworker, request_url, decision_number, store):
    draft = approve_new_draft(store, "R1", actor="caseworker")
    response = make_client("admin").post(f"/api/decisions/{decision_number}/withdraw", json={"reason": "A trial"})
    assert response.status_code == 204
    assert {caseworker.get(f"{request_url}/letter.pdf{query}").status_code for query in ("", f"?draft={draft}")} == {
        409
    }
    assert caseworker.get(f"/api/decisions/{decision_number}").json()["status_reason"] == "A trial"


def test_invalid_steps_leave_request_unchanged(caseworker, request_url):
    before = caseworker.get(request_url).json()
    for path, body, expected_status in [
        ("corrections", {"changes": {}}, 422),
        ("corrections", {"changes": {"age": 500}}, 422),
        ("corrections", {"changes": {"age": 30}, "decision": 10**30}, 422),
        ("contests", {"view": " "}, 422),
        ("reviews", {"outcome": "overturned", "reasons": "Why", "result": "maybe"}, 422),
        ("override-reasons", {"source": "rule", "reason": "Why"}, 409),
        ("follow-ups", {"kind": "why"}, 422),
        ("follow-ups", {"kind": "how_much", "feature": "age"}, 422),
        (f"follow-ups/{10**30}", {"in_letter": True}, 404),
        ("answer", {"today": "2020-01-01"}, 422),
    ]:
        response = caseworker.post(f"{request_url}/{path}", json=body)
        assert response.status_code == expected_status, (path, body)
        assert not re.search("plainwhy |--", response.json()["detail"])
    assert caseworker.get(request_url).json() == before


def test_notices_download_only_once_approved_and_can_be_closed(caseworker, seed_data):
    for table in (b"subject,name\n1,Private\n", b"", b"PK\x03\x04"):
        response = caseworker.post("/api/notices/recipients", content=table, headers=OCTET_STREAM)
        assert response.status_code == 422 and "Private" not in response.text and "/tmp" not in response.text
    recipients = {seed_data.declined.id: {"addressee": "Example Applicant", "language": "fr"}}
    assert caseworker.post("/api/notices", json={"recipients": recipients}).json()["references"] == ["N1"]
    assert caseworker.get("/api/notices/B1/letters.zip").status_code == 409
    ((caution, count),) = caseworker.get("/api/notices/B1/cautions").json().items()
    assert "no address" in caution and count == 1
    caseworker.post("/api/notices/B1/approve")
    with ZipFile(BytesIO(caseworker.get("/api/notices/B1/letters.zip?form=txt").content)) as archive:
        assert "Votre demande de prêt a été refusée" in archive.read("N1.txt").decode()
    caseworker.post("/api/notices/B1/close", json={"reason": "Wrong addresses"})
    assert caseworker.get("/api/notices").json()[0]["counts"] == {"closed": 1}
    assert caseworker.get("/api/notices/B1/letters.zip").status_code == 409


def test_trail_search_filters_and_pages(make_client, request_url, store):
    def search(**body):
        return [event["seq"] for event in make_client("auditor").post("/api/trail/search", json=body).json()]

    (opened,) = store.list_events(limit=1)
    assert search(reference=" r1 ") == search(actor="CaseWorker") == [opened.seq]
    assert search(pseudonym=opened.subject[:10], kind="request.opened") == [opened.seq] and search(pseudonym="%") == []
    instant = opened.at.astimezone(timezone(timedelta(hours=9))).isoformat()
    assert search(since=instant) == [opened.seq] and search(until=instant, limit=1) == [opened.seq - 1]
    recorded = search(kind="decision.recorded")
    assert len(recorded) == 20 and search(kind="decision.recorded", before=recorded[4], limit=5) == recorded[5:10]
    for body in ({"actor": "\0"}, {"before": 10**30}, {"since": datetime.min.replace(tzinfo=UTC).isoformat()}):
        assert make_client("auditor").post("/api/trail/search", json=body).status_code == 422


def test_token_without_expiry_still_works_and_gets_one_at_startup(store):
    with store.trail.begin_write("setup") as transaction:
        transaction.append("user.added", ref=compute_sha256(b"pw_old"), name="old", role="auditor")
        transaction.append(
            "user.added",
            ref=compute_sha256(b"pw_expired"),
            name="expired",
            role="auditor",
            expires_on=get_past_date(1).isoformat(),
        )
    client = TestClient(create_app(AppState(store)))
    old, expired = (
        client.get("/api/me", headers={"Authorization": f"Bearer pw_{name}"}) for name in ("old", "expired")
    )
    assert old.json()["expires_on"] == get_past_date(-90).isoformat()
    assert expired.status_code == 401 and "expired" in expired.json()["detail"]


def test_every_event_kind_has_label():
    package = Path(str(files("plainwhy")))
    strings = {
        node.value
        for path in (package / "audit").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    dotted_names = {text for text in strings if re.fullmatch(r"[a-z_]+\.[a-z_]+", text)}
    kinds = {name for name in dotted_names if name.partition(".")[2] not in FILE_EXTENSIONS}
    labelled = set(
        re.findall(r'^  "([a-z_.]+)": "', (package / "service/desk/trail.js").read_text(encoding="utf-8"), re.M)
    )
    assert len(kinds) > 40 and kinds - labelled == set()
