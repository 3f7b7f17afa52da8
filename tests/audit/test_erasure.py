import hashlib
from datetime import date, timedelta
from functools import partial

import pytest
from sqlalchemy import text

from plainwhy.audit import database
from plainwhy.audit.erasure import erase_expired
from plainwhy.audit.types import ConflictError, NotFoundError
from plainwhy.errors import InputError
from plainwhy.evidence.erasure_list import ErasureList, serialize_row
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import score_rows
from plainwhy.stages.project_files import locate_project_files
from tests.audit.helpers import (
    CONTROLLER,
    FEATURES,
    SCHEMA,
    SUBJECT_ID,
    erase_as_officer,
    execute_sql,
    find_files_with_bytes,
    make_explanation,
)
from tests.recording import record_decisions

sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def flush_and_get_data_directory(store, request):
    """Flush the store's tables to disk and return the directory that contains them."""
    if store.trail.database.file:
        return store.trail.database.file.parent
    execute_sql(store, "CHECKPOINT")
    with store.trail.database.begin_read() as connection:
        oid = connection.scalar(text("SELECT oid FROM pg_database WHERE datname = current_database()"))
    return request.getfixturevalue("postgres") / "data/base" / str(oid)


def test_erase_removes_subject_and_preserves_audit_log(populated_store, credit_project, tmp_path):
    populated_store.requests.open(SUBJECT_ID, actor="clerk", addressee="The Applicant")
    populated_store.requests.answer("R1", actor="clerk", controller=CONTROLLER)
    for name in ("letter.pdf", "edited.txt"):
        populated_store.requests.save_letter("R1", tmp_path / name, actor="clerk")
    (tmp_path / "edited.txt").write_text("my own notes")
    number = populated_store.decisions.find(SUBJECT_ID, actor="clerk")[0].number

    report = erase_as_officer(populated_store, SUBJECT_ID)

    assert (report.decisions, report.ended_requests, report.failed) == (1, ["R1"], [])
    assert not (tmp_path / "letter.pdf").exists() and (tmp_path / "edited.txt").exists()
    assert any("edited.txt" in line for line in report.out_of_reach)
    request = populated_store.requests.get("R1", actor="clerk")
    assert (request.status, request.subject, request.addressee) == ("erased", None, "")
    for operation in (
        lambda: populated_store.decisions.read(number, actor="clerk"),
        lambda: populated_store.requests.read_letter("R1", actor="clerk"),
        lambda: erase_as_officer(populated_store, SUBJECT_ID),
    ):
        with pytest.raises(NotFoundError):
            operation()
    receipt = record_decisions(populated_store, credit_project.explanations, actor="pipeline")
    assert (receipt.recorded, receipt.known, receipt.erased) == (0, 7, 1)
    assert populated_store.decisions.find(SUBJECT_ID, actor="clerk") == [] and populated_store.verify().ok
    assert (
        record_decisions(populated_store, [make_explanation(SUBJECT_ID)], actor="pipeline").recorded == 1
    )  # A new application is not blocked.


def test_erase_leaves_no_key_bytes_or_id_hashes_on_disk(store, request):
    subject_ids = [f"case-{number:05}" for number in range(1500)]
    for start in range(0, len(subject_ids), 100):
        record_decisions(store, map(make_explanation, subject_ids[start : start + 100]), actor="x")
    execute_sql(store, "ANALYZE")
    erased_ids = subject_ids[::150]
    with store.trail.begin_read() as transaction:
        secrets = [
            part
            for subject in map(transaction.find_subject, erased_ids)
            for part in (subject.key[:32], subject.key[32:], subject.lookup)
        ]
    assert find_files_with_bytes(flush_and_get_data_directory(store, request), *secrets)
    for subject_id in erased_ids:
        assert erase_as_officer(store, subject_id).failed == []
    hashes = [
        hashlib.new(algorithm, subject_id.encode())
        for algorithm in ("md5", "sha1", "sha256")
        for subject_id in erased_ids
    ]
    digests = [digest for id_hash in hashes for digest in (id_hash.digest(), id_hash.hexdigest())]
    assert find_files_with_bytes(flush_and_get_data_directory(store, request), *secrets, *digests, "case-0") == []


def test_erase_reports_open_reader_that_retains_key(location, monkeypatch, request):
    from plainwhy.audit.store import Store

    monkeypatch.setattr(database, "LOCK_TIMEOUT_SECONDS", 0.3)
    with Store(location, create=True) as store:
        record_decisions(store, [make_explanation("a")], actor="x")
        with store.trail.begin_read() as transaction:
            key = transaction.find_subject("a").key
            assert "old bytes of the key remain" in erase_as_officer(store, "a").failed[0]
        with pytest.raises(NotFoundError):
            erase_as_officer(store, "a")
        assert find_files_with_bytes(flush_and_get_data_directory(store, request), key) == []


@sqlite_only
@pytest.mark.parametrize("has_id_column", [True, False])
def test_erase_removes_subject_from_stored_background(store, credit_project, has_id_column):
    background = credit_project.background if has_id_column else credit_project.background[FEATURES]
    explanations, snapshot = credit_project.explain_rows(background=background, rows=credit_project.background[:2])
    store.save_snapshot(snapshot, actor="x")
    record_decisions(store, explanations, actor="x")
    (other_decision,) = store.decisions.find("case-00001", actor="x")
    assert 1169 in set(store.get_replayer().get_model(other_decision).background.amount)
    assert erase_as_officer(store, "case-00000").background_rows == 1
    assert 1169 not in set(store.get_replayer().get_model(other_decision).background.amount)
    replay = store.replay(other_decision.number, actor="x")
    assert (replay.result, replay.erased_background_rows) == ("partial", 1) and replay.largest_gap > 0
    assert store.verify().ok


def test_retention_skips_legal_holds_and_open_requests(store, credit_project):
    old_date, recent_date = date.today() - timedelta(days=400), date.today() - timedelta(days=300)
    store.save_snapshot(credit_project.snapshot, actor="x")
    record_decisions(store, credit_project.explanations[:4], actor="x", decided_on=old_date)
    _, held_id, requester_id, reapplicant_id = (explanation.id for explanation in credit_project.explanations[:4])
    record_decisions(store, [make_explanation(reapplicant_id)], actor="x", decided_on=recent_date)
    store.retention.place_hold(held_id, actor="counsel", reason="a claim in court")
    store.requests.open(requester_id, actor="clerk")
    with pytest.raises(ConflictError, match="legal hold"):
        erase_as_officer(store, held_id)
    assert [(hold.subject, hold.reason) for hold in store.retention.list_holds(actor="x")] == [
        (held_id, "a claim in court")
    ]
    store.retention.set_days(365, actor="admin")
    report = erase_expired(store.trail, actor="admin", locate_project_files=locate_project_files)
    assert (report.subjects, report.decisions, report.background_rows) == (1, 1, 0)
    store.retention.lift_holds(held_id, actor="counsel")
    erase_as_officer(store, requester_id)
    store.retention.set_days(200, actor="admin")
    report = erase_expired(store.trail, actor="admin", locate_project_files=locate_project_files)
    assert (report.decisions, report.background_rows) == (3, 30) and store.verify().ok


def test_erased_rows_are_excluded_by_id_or_by_values(credit_project, monkeypatch, tmp_path):
    first_row_text = serialize_row(credit_project.background[FEATURES].to_dict("records")[0])
    erasure_list = ErasureList().with_added([SUBJECT_ID, first_row_text])
    rows = credit_project.rows.astype({"amount": object})
    rows.loc[rows.applicant == SUBJECT_ID, "amount"] = "unreadable"

    def make_model_context():
        settings = {
            "schema": SCHEMA,
            "columns": ColumnSettings(id="applicant"),
            "rule": DecisionRule(),
            "erased": erasure_list,
        }
        return ModelContext(credit_project.model_path, credit_project.background[FEATURES], **settings)

    batch = score_rows(make_model_context(), rows)
    assert (len(make_model_context().background.ids), len(batch.rows.ids), batch.set_aside) == (29, 7, [])
    monkeypatch.setenv("PLAINWHY_KEYS", str(tmp_path))
    with pytest.raises(InputError, match=r"Copy erasure\.key"):
        make_model_context()


def test_subject_column_identifies_and_excludes_all_rows_of_subject(credit_project):
    rows = credit_project.rows[:4].assign(customer=["007", "007", "008", ""])
    settings = {"schema": SCHEMA, "columns": ColumnSettings(id="applicant", subject="customer"), "rule": DecisionRule()}
    create_context = partial(ModelContext, credit_project.model_path, credit_project.background, **settings)
    batch = score_rows(create_context(erased=ErasureList()), rows)
    assert (batch.subjects, [row.column for row in batch.set_aside]) == (["007", "007", "008"], ["customer"])
    batch_after_erasure = score_rows(create_context(erased=ErasureList().with_added(["007"])), rows)
    assert batch_after_erasure.subjects == ["008"]
