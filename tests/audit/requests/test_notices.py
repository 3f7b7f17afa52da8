from datetime import date, timedelta

import pytest

from plainwhy.audit.requests import notices
from plainwhy.audit.requests.corrections import correct_decision
from plainwhy.audit.requests.recipients import Recipient, read_recipients
from plainwhy.audit.requests.reviews import contest_decision
from plainwhy.audit.types import ConflictError, NotFoundError
from plainwhy.errors import ConfigError, DataError
from tests.audit.helpers import erase_as_officer, make_explanation
from tests.audit.requests.helpers import (
    ADVERSE_IDS,
    DECIDED_ON,
    DECLINED_ID,
    TRANSLATED_CONTROLLER,
    draft_and_approve,
    draft_letter,
    open_request,
    read_decisions,
    read_text,
    record_override,
)
from tests.recording import record_decisions


def draft_batch(store, **options):
    return notices.draft_notices(store, actor="clerk", controller=TRANSLATED_CONTROLLER, **options)


def get_references(store, batch="B1"):
    return {notice.subject: notice.reference for notice in notices.list_notices(store, batch, actor="clerk")}


def test_batch_goes_from_draft_to_sent_once(populated_store, tmp_path):
    store, directory = populated_store, tmp_path / "out"
    recipients = {subject: Recipient(addressee=f"Applicant\nStreet {subject}") for subject in ADVERSE_IDS}
    recipients[DECLINED_ID] = Recipient(addressee="Applicant\nWeg 1", language="de")
    result = draft_batch(store, recipients=recipients)
    assert result == notices.BatchResult(batch="B1", references=["N1", "N2", "N3"])
    references = get_references(store)
    assert sorted(references) == ADVERSE_IDS
    german_text, english_text = (read_text(store, references[subject]) for subject in (DECLINED_ID, "case-00805"))
    assert "Unsere Entscheidung und ihre Gründe" in german_text and "7.472 DM" in german_text and "Weg 1" in german_text
    assert "Street case-00805" in english_text and "9,271 DM" in english_text and "You asked" not in english_text
    assert draft_batch(store).batch is None and store.requests.queue(actor="clerk", ended=True) == []
    assert len(notices.save_notices(store, "B1", directory, actor="clerk").skipped) == 3 and not directory.exists()
    assert len(notices.mark_notices_sent(store, "B1", actor="clerk").skipped) == 3
    notices.approve_notices(store, "B1", actor="lead")
    notices.save_notices(store, "B1", directory, actor="clerk")
    notices.mark_notices_sent(store, "B1", actor="clerk")
    assert [batch.counts for batch in notices.list_batches(store)] == [{"sent": 3}]
    assert draft_batch(store).batch is None and open_request(store).reference == "R1"
    erase_as_officer(store, DECLINED_ID)
    assert {path.stem for path in directory.iterdir()} == set(references.values()) - {references[DECLINED_ID]}
    assert store.verify().ok


def test_batch_selects_current_untold_adverse_decisions(credit_store, credit_project):
    open_request(credit_store, "case-00802")
    draft_and_approve(credit_store)
    credit_store.requests.mark_sent("R1", actor="clerk")
    credit_store.decisions.withdraw(read_decisions(credit_store)[0].number, actor="admin", reason="A test row.")
    open_request(credit_store, "case-00805")
    correct_decision(credit_store, "R2", {"amount": 9000}, actor="clerk")
    overridden = record_override(credit_store, credit_project)
    result = draft_batch(credit_store)
    assert list(get_references(credit_store)) == [overridden]
    assert [count for caution, count in result.cautions.items() if "not the model's result" in caution] == [1]


def test_period_and_adverse_labels_limit_batch(credit_store):
    assert draft_batch(credit_store, since=DECIDED_ON + timedelta(days=1)).batch is None
    assert draft_batch(credit_store, until=DECIDED_ON - timedelta(days=1)).batch is None
    with pytest.raises(ConfigError, match="Choose from: bad, good"):
        draft_batch(credit_store, adverse=["bad", "declined"])
    with pytest.raises(ConfigError, match="Swap"):
        draft_batch(credit_store, since=date.today(), until=DECIDED_ON)
    record_decisions(credit_store, [make_explanation("no-verdicts")], actor="pipeline")
    with pytest.raises(ConfigError, match="does not say which result is adverse"):
        draft_batch(credit_store)
    assert notices.list_batches(credit_store) == []
    result = draft_batch(credit_store, since=date.today(), adverse=["bad"])
    assert result.references == ["N1"] and any("could not be replayed" in caution for caution in result.cautions)


def test_failed_or_unaddressed_notice_is_skipped_and_retried(credit_store, credit_project):
    altered = credit_project.explanations[2].model_copy(update={"id": "altered", "base": 9.0})
    record_decisions(credit_store, [altered], actor="pipeline")
    result = draft_batch(credit_store, recipients=dict.fromkeys(["altered", DECLINED_ID], Recipient()))
    assert result.references == [get_references(credit_store)[DECLINED_ID]]
    assert sorted("may be false" in cause for cause in result.skipped.values()) == [False, False, True]
    draft_batch(credit_store)
    assert sorted(get_references(credit_store, "B2")) == ["altered", "case-00802", "case-00805"]


def test_interrupted_batch_is_completed_by_next_one(credit_store, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(credit_store.requests, "answer", interrupt)
        draft_batch(credit_store)
    draft_batch(credit_store, replay=False)
    assert [batch.counts for batch in notices.list_batches(credit_store)] == [{"answered": 3}, {"closed": 3}]


def test_notice_of_withdrawn_decision_is_not_written_or_sent(credit_store, tmp_path):
    draft_batch(credit_store, replay=False)
    notices.approve_notices(credit_store, "B1", actor="lead")
    reference = get_references(credit_store)[DECLINED_ID]
    credit_store.decisions.withdraw(read_decisions(credit_store)[0].number, actor="admin", reason="A test row.")
    for result in (
        notices.save_notices(credit_store, "B1", tmp_path / "out", actor="clerk"),
        notices.mark_notices_sent(credit_store, "B1", actor="clerk"),
    ):
        assert list(result.skipped) == [reference] and "was withdrawn" in result.skipped[reference]
    with pytest.raises(ConflictError, match="Close the notice"):
        draft_letter(credit_store, reference)
    with pytest.raises(ConflictError, match="is a notice"):
        contest_decision(credit_store, reference, actor="clerk", view="It is wrong.")
    assert notices.close_notices(credit_store, "B1", actor="clerk", reason="Withdrawn.").references == [reference]
    with pytest.raises(NotFoundError):
        notices.list_notices(credit_store, "B2", actor="clerk")


def test_recipients_keep_leading_zeros_and_address_lines(tmp_path):
    path = tmp_path / "addresses.csv"
    path.write_text('Subject;Name;Address;Language\n007; Example Applicant ;"Weg 1\n10115 Berlin";DE\n', "utf-8-sig")
    assert read_recipients(path) == {
        "007": Recipient(addressee="Example Applicant\nWeg 1\n10115 Berlin", language="de")
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2,SECRET,,en", "lacks"),
        ("2,SECRET,Street,it", "unknown language"),
        ("1,SECRET,Street,en", "second address"),
        ("2,SECRET,Street 1, Town,en", "number of cells"),
        (f"2,SECRET,{'x' * 500},en", "too long"),
    ],
)
def test_invalid_recipient_is_rejected_without_quoting_it(tmp_path, row, message):
    path = tmp_path / "addresses.csv"
    path.write_text(f"subject,name,address,language\n1,Applicant,Street,en\n{row}\n3,Applicant,Street,en\n")
    with pytest.raises(DataError, match=f"row 3.*{message}") as exc_info:
        read_recipients(path)
    assert "SECRET" not in str(exc_info.value)
