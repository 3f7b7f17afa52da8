import ast
import gzip
import json
import re
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import pytest

from plainwhy.audit.database import FILE_NAME
from plainwhy.audit.decisions import RECORDED, DecisionPayload, get_snapshot_id
from plainwhy.audit.letters import builder
from plainwhy.audit.requests import repository
from plainwhy.audit.requests.dates import add_months
from plainwhy.audit.requests.reviews import review_decision
from plainwhy.audit.requests.types import DuplicateRequestError, OutdatedDraftError
from plainwhy.audit.store import Store
from plainwhy.audit.types import ConflictError
from plainwhy.errors import InputError
from tests.audit.helpers import CONTROLLER, SUBJECT_ID, erase_as_officer, make_explanation, train_model
from tests.audit.requests.helpers import (
    DECIDED_ON,
    DECLINED_ID,
    draft_and_approve,
    draft_letter,
    draft_text,
    open_request,
    read_cautions,
    read_decisions,
    read_text,
)
from tests.audit.test_format import FORMAT_1_DIRECTORY
from tests.recording import record_decisions

sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def get_past_date(days):
    return date.today() - timedelta(days=days)


def answer_request(store, reference="R1", **options):
    return store.requests.answer(reference, actor="clerk", controller=CONTROLLER, **options)


def test_request_lifecycle_from_open_to_sent_retains_letter(populated_store, credit_project):
    requests = populated_store.requests
    assert requests.open(SUBJECT_ID, actor="clerk", addressee="The Applicant").reference == "R1"
    with pytest.raises(ConflictError, match="Answer it first"):
        requests.approve("R1", actor="lead")
    first_answer = answer_request(populated_store)
    assert list(first_answer.replays.values()) == ["same"]
    requests.approve("R1", actor="lead", draft=first_answer.draft)
    assert answer_request(populated_store).approved_by is None
    with pytest.raises(ConflictError, match="Approve it first"):
        requests.mark_sent("R1", actor="clerk")
    with pytest.raises(ConflictError, match="newer letter"):
        requests.approve("R1", actor="lead", draft=first_answer.draft)
    requests.approve("R1", actor="lead")
    approved_letter = requests.read_letter("R1", actor="lead")
    sent_request = requests.mark_sent("R1", actor="clerk", draft=approved_letter.draft)
    assert (sent_request.status, sent_request.approved_by, sent_request.sent_on, sent_request.days_left) == (
        "sent",
        "lead",
        date.today(),
        None,
    )
    with pytest.raises(ConflictError, match="Open a new request"):
        answer_request(populated_store)
    assert requests.read_letter("R1", actor="auditor") == approved_letter
    assert (
        approved_letter.pdf.startswith(b"%PDF")
        and "The Applicant" in approved_letter.text
        and "The Applicant" in approved_letter.html
    )
    assert not [
        explanation.id
        for explanation in credit_project.explanations
        if explanation.id != SUBJECT_ID and explanation.id in approved_letter.text
    ]
    assert "request.sent" in [event.kind for event in populated_store.get_history(request="R1", actor="auditor")]
    assert requests.queue(actor="clerk") == [] and populated_store.verify().ok


def test_queue_sorts_overdue_requests_first(store):
    record_decisions(store, [make_explanation("a")], actor="x")
    for days in (1, 45, 20, 40, 100):
        store.requests.open("a", actor="clerk", received_on=get_past_date(days), allow_second=True)
    with pytest.raises(ConflictError, match="only if the person is told"):
        store.requests.extend("R2", actor="clerk", reason="complex")
    extended = store.requests.extend("R2", actor="clerk", reason="complex", told_on=get_past_date(30))
    assert 0 <= (extended.due_on - add_months(get_past_date(45), 3)).days <= 2  # a weekend moves it
    with pytest.raises(ConflictError, match="already"):
        store.requests.extend("R2", actor="clerk", reason="complex")
    store.requests.close("R5", actor="clerk", reason="withdrawn")
    queue = store.requests.queue(actor="clerk", ended=True)
    assert [(request.reference, request.overdue) for request in queue] == [
        ("R4", True),
        *((reference, False) for reference in ("R3", "R1", "R2", "R5")),
    ]


@sqlite_only
def test_answer_explains_each_decision_and_rejects_other_subjects(store, credit_project, tmp_path):
    train_model(tmp_path / "new.skops", inverse_regularization=0.01)
    new_explanations, snapshot = credit_project.explain_rows(model_path=tmp_path / "new.skops")
    store.save_snapshot(snapshot, actor="x")
    record_decisions(store, [credit_project.explanations[3]], actor="x", decided_on=get_past_date(90))
    record_decisions(store, new_explanations, actor="x", second_result="new decision")
    old_number, retrained_number = (decision.number for decision in store.decisions.find(SUBJECT_ID, actor="x"))
    store.requests.open(SUBJECT_ID, actor="clerk")
    assert answer_request(store).replays == {old_number: "impossible", retrained_number: "same"}
    assert answer_request(store, decisions=[retrained_number]).decisions == [retrained_number]
    assert f"other decisions under this id: {old_number}" in store.requests.read_letter("R1", actor="x").cautions[-1]
    with pytest.raises(InputError, match="not this subject's"):
        answer_request(store, decisions=[store.decisions.find(new_explanations[0].id, actor="x")[0].number])


@sqlite_only
def test_answer_rejects_decision_that_fails_replay(populated_store, credit_project):
    record_decisions(
        populated_store, [credit_project.explanations[0].model_copy(update={"id": "x", "base": 9.0})], actor="x"
    )
    populated_store.requests.open("x", actor="clerk")
    with pytest.raises(ConflictError, match="may be false"):
        answer_request(populated_store)
    assert populated_store.requests.get("R1", actor="clerk").status == "open"


@sqlite_only
def test_answer_rejects_ambiguous_row_number_subject(populated_store, credit_project):
    for rows in (credit_project.rows[:1], credit_project.rows[1:2]):
        append_format_1_decision(populated_store, credit_project.explain_rows(rows=rows, id=None)[0][0])
    populated_store.requests.open("1", actor="clerk")
    with pytest.raises(ConflictError, match="row number"):
        answer_request(populated_store)


def append_format_1_decision(store, explanation, decided_on=DECIDED_ON):
    """Append a decision as format 1 did, which had no check for duplicates or second results."""
    with store.trail.begin_write("pipeline") as transaction:
        (subject_keys,) = transaction.ensure_subjects([transaction.compute_lookup(explanation.id)]).values()
        return transaction.append(
            RECORDED,
            subject=subject_keys,
            payload=DecisionPayload(subject=explanation.id, explanation=explanation).model_dump_json().encode(),
            decided_on=decided_on.isoformat(),
            kit=get_snapshot_id(explanation.provenance),
            origin=transaction.append("origin.noted"),
        )


def get_explanation(project, **update):
    return next(item for item in project.explanations if item.id == DECLINED_ID).model_copy(update=update)


def record_new_decision(store, project):
    record_decisions(store, [get_explanation(project)], actor="pipeline", decided_on=date.today())
    return read_decisions(store)[-1].number


def format_date(day):
    return f"{day.day} {day:%B %Y}"


def test_format_1_subject_with_row_number_and_real_id_needs_named_decision(credit_store, credit_project):
    append_format_1_decision(credit_store, credit_project.explain_rows(rows=credit_project.rows[:1], id=None)[0][0])
    number = append_format_1_decision(credit_store, get_explanation(credit_project, id="1"))
    open_request(credit_store, "1")
    with pytest.raises(ConflictError, match="row number"):
        draft_letter(credit_store)
    assert "1,597" not in draft_text(credit_store, decisions=[number])


def test_row_recorded_on_two_dates_has_same_date_in_request_and_letter(credit_store, credit_project):
    original = get_explanation(credit_project, id="old")
    first = append_format_1_decision(credit_store, original)
    duplicate = append_format_1_decision(credit_store, original.model_copy(update={"story": "Reworded."}), date.today())
    assert open_request(credit_store, "old", decisions=[duplicate]).decisions == [first]
    assert draft_letter(credit_store).decisions == [first]
    assert credit_store.decisions.read(first, actor="clerk").decided_on == DECIDED_ON
    assert read_text(credit_store).count("The decision of") == 1
    assert f"The decision of {format_date(DECIDED_ON)}" in read_text(credit_store)


def test_superseding_format_1_decision_also_hides_its_duplicate(credit_store, credit_project):
    original = get_explanation(credit_project, id="old")
    for explanation in (original, original.model_copy(update={"story": "Reworded."})):
        append_format_1_decision(credit_store, explanation)
    open_request(credit_store, "old")
    request = review_decision(credit_store, "R1", actor="lead", outcome="overturned", reasons="Steady income.")
    assert draft_letter(credit_store).decisions == [request.reviews[0].new_decision]


def test_format_1_trial_blocks_letter_until_withdrawn(credit_store, credit_project):
    original = get_explanation(credit_project, id="old")
    real = append_format_1_decision(credit_store, original)
    trial = append_format_1_decision(credit_store, original.model_copy(update={"threshold": 0.5, "decision": "good"}))
    open_request(credit_store, "old")
    with pytest.raises(ConflictError, match="may be a trial"):
        draft_letter(credit_store)
    credit_store.decisions.withdraw(trial, actor="admin", reason="An experiment.")
    assert draft_letter(credit_store).decisions == [real]


def test_format_1_sent_request_keeps_its_letter_and_dates(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(gzip.decompress((FORMAT_1_DIRECTORY / f"{FILE_NAME}.gz").read_bytes()))
    with Store(tmp_path) as store:
        request, letter = store.requests.get("R1", actor="x"), store.requests.read_letter("R1", actor="x")
        with store.trail.begin_read() as transaction:
            stored = json.loads(transaction.read_payloads(repository.events.c.seq == request.draft)[request.draft])
    assert letter.model_dump(mode="json") == stored and letter.approved
    assert (request.kind, request.status, request.outdated) == ("explanation", "sent", [])
    assert request.drafted_on <= request.sent_on


def test_mark_sent_keeps_the_draft_that_was_sent(credit_store):
    open_request(credit_store)
    sent_draft = draft_and_approve(credit_store).draft
    sent_letter = credit_store.requests.read_letter("R1", actor="clerk")
    newer_draft = credit_store.requests.answer(
        "R1", actor="colleague", controller=CONTROLLER.model_copy(update={"dpo": "dpo@example.com"})
    ).draft
    with pytest.raises(ConflictError, match="not approved"):
        credit_store.requests.mark_sent("R1", actor="clerk", draft=newer_draft)
    credit_store.requests.approve("R1", actor="colleague")
    with pytest.raises(ConflictError, match="Name the one that was sent"):
        credit_store.requests.mark_sent("R1", actor="clerk")
    with pytest.raises(InputError, match="has no draft 1"):
        credit_store.requests.mark_sent("R1", actor="clerk", draft=1)
    request = credit_store.requests.mark_sent("R1", actor="clerk", draft=sent_draft)
    assert (request.status, request.draft, request.approved_by) == ("sent", sent_draft, "lead")
    assert credit_store.requests.read_letter("R1", actor="clerk") == sent_letter
    assert not credit_store.requests.read_letter("R1", actor="clerk", draft=newer_draft).approved


def test_mark_sent_rejects_day_before_letter(credit_store):
    open_request(credit_store, received_on=get_past_date(10))
    draft_and_approve(credit_store)
    with pytest.raises(InputError, match=f"dated {date.today()}"):
        credit_store.requests.mark_sent("R1", actor="clerk", sent_on=get_past_date(1))


def test_decision_recorded_after_drafting_outdates_letter(credit_store, credit_project):
    (old_number,) = open_request(credit_store).decisions
    draft = draft_and_approve(credit_store).draft
    new_number = record_new_decision(credit_store, credit_project)
    (request,) = credit_store.requests.queue(actor="clerk")
    assert (request.status, request.decisions) == ("open", [old_number, new_number])
    assert request.outdated == [f"Decision {new_number} was recorded."]
    requests = credit_store.requests
    for operation in (requests.approve, requests.mark_sent, requests.read_letter):
        with pytest.raises(OutdatedDraftError, match=f"Decision {new_number} was recorded"):
            operation("R1", actor="clerk")
    assert not requests.read_letter("R1", actor="clerk", draft=draft).approved
    request = requests.mark_sent("R1", actor="clerk", draft=draft, allow_outdated=True)
    assert (request.status, request.interim_letters) == ("open", {draft: date.today()})
    assert draft_text(credit_store).count("The decision of") == 2


def test_new_decision_does_not_outdate_letter_about_named_decision(credit_store, credit_project):
    open_request(credit_store, decisions=[read_decisions(credit_store)[0].number])
    draft_and_approve(credit_store)
    record_new_decision(credit_store, credit_project)
    assert credit_store.requests.mark_sent("R1", actor="clerk").status == "sent"


def test_decision_withdrawn_while_drafting_is_not_stored_in_letter(credit_store, monkeypatch):
    (number,) = open_request(credit_store).decisions
    write_letter = builder.write_letter

    def withdraw_then_write(*arguments, **options):
        credit_store.decisions.withdraw(number, actor="admin", reason="A test row.")
        return write_letter(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(OutdatedDraftError, match="was withdrawn"):
        patch.setattr(builder, "write_letter", withdraw_then_write)
        draft_letter(credit_store)
    text = draft_text(credit_store)
    assert "found none" in text and "declined" not in text
    assert "was withdrawn" in read_cautions(credit_store)
    with pytest.raises(ConflictError, match="was withdrawn"):
        draft_letter(credit_store, decisions=[number])


def test_letter_tells_correction_that_was_recorded_from_a_file(credit_store, credit_project):
    open_request(credit_store, kind="correction", decisions=[read_decisions(credit_store)[0].number])
    rows = credit_project.rows[credit_project.rows.applicant == DECLINED_ID].assign(amount=1500)
    explanations, _ = credit_project.explain_rows(rows=rows)
    record_decisions(credit_store, explanations, actor="pipeline", second_result="correction", reason="A typo.")
    text = draft_text(credit_store)
    assert f"replaces the one of {format_date(DECIDED_ON)}, which no longer applies" in text
    assert "1,500 DM" in text and "7,472" not in text


def test_reasons_for_extending_and_closing_are_read_back(credit_store):
    open_request(credit_store)
    with pytest.raises(InputError, match="blank"):
        credit_store.requests.extend("R1", actor="clerk", reason=" \u200b")
    credit_store.requests.extend("R1", actor="clerk", reason=" Several systems hold the data. ")
    credit_store.requests.close("R1", actor="clerk", reason="Withdrawn by phone.")
    request = credit_store.requests.get("R1", actor="lead")
    assert (request.extension_reason, request.closing_reason) == (
        "Several systems hold the data.",
        "Withdrawn by phone.",
    )


def test_second_pending_request_needs_confirmation(credit_store):
    open_request(credit_store)
    with pytest.raises(DuplicateRequestError) as exc_info:
        open_request(credit_store)
    assert exc_info.value.reference == "R1"
    assert open_request(credit_store, allow_second=True).reference == "R2"
    for reference in ("R1", "R2"):
        credit_store.requests.close(reference, actor="clerk", reason="Withdrawn.")
    assert open_request(credit_store).reference == "R3"


def test_id_and_addressee_are_trimmed(credit_store):
    request = open_request(credit_store, f" {DECLINED_ID}\u00a0\n", addressee="\n Example  Applicant \r\n Street 2 ")
    assert (request.subject, request.addressee) == (DECLINED_ID, "Example Applicant\nStreet 2")


@pytest.mark.parametrize(
    ("addressee", "has_caution"),
    [(" ", True), ("Example Applicant", True), ("Example Applicant, Example Street", False), ("a@example.com", False)],
)
def test_letter_without_address_has_caution(credit_store, addressee, has_caution):
    open_request(credit_store, addressee=addressee)
    draft_letter(credit_store, replay=False)
    assert ("no address" in read_cautions(credit_store)) == has_caution


@pytest.mark.parametrize("suffix", [".pdf", ".html", ".txt"])
def test_save_letter_overwrites_only_letters(credit_store, tmp_path, suffix):
    open_request(credit_store, language="fr")
    draft_letter(credit_store, replay=False)
    path = tmp_path / f"notes{suffix}"
    path.write_text("Unrelated.")
    with pytest.raises(InputError, match="not a letter"):
        credit_store.requests.save_letter("R1", path, actor="clerk")
    assert path.read_text() == "Unrelated."
    path.unlink()
    for _ in range(2):
        credit_store.requests.save_letter("R1", path, actor="clerk")
    assert path.stat().st_size > 1000


def test_library_messages_name_no_command_or_flag():
    directories = (Path(repository.__file__).parent, Path(repository.__file__).parents[1] / "letters")
    strings = [
        node.value
        for directory in directories
        for path in directory.glob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert "The reason" in strings
    assert [text for text in strings if re.search(r"plainwhy \w|--[a-z]", text)] == []


def test_letter_is_not_written_after_erasure_of_its_subject(credit_store, tmp_path, monkeypatch):
    open_request(credit_store)
    draft_letter(credit_store, replay=False)
    begin_write = credit_store.trail.begin_write

    @contextmanager
    def erase_after_first_transaction(actor):
        monkeypatch.setattr(credit_store.trail, "begin_write", begin_write)
        with begin_write(actor) as transaction:
            yield transaction
        erase_as_officer(credit_store, DECLINED_ID)

    monkeypatch.setattr(credit_store.trail, "begin_write", erase_after_first_transaction)
    with pytest.raises(InputError, match="erased"):
        credit_store.requests.save_letter("R1", tmp_path / "letter.txt", actor="clerk")
    assert not (tmp_path / "letter.txt").exists()
