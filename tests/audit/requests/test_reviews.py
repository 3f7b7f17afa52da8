import pytest

from plainwhy.audit.requests.reviews import contest_decision, record_override_reason, review_decision
from plainwhy.audit.types import ConflictError
from plainwhy.errors import ConfigError
from tests.audit.requests.helpers import (
    draft_and_approve,
    draft_letter,
    draft_text,
    open_request,
    read_cautions,
    read_decisions,
    record_override,
)


def review(store, reference="R1", **options):
    defaults = {"actor": "lead", "outcome": "upheld", "reasons": "The account is still overdrawn."}
    return review_decision(store, reference, **defaults | options)


def test_upheld_review_keeps_decision_and_its_reasons(credit_store):
    (number,) = open_request(credit_store, kind="review").decisions
    with pytest.raises(ConflictError, match="asked for a review"):
        draft_letter(credit_store)
    request = review(credit_store, view="I paid it\nlast week.")
    assert (request.decisions, request.next_step, request.reviews[0].by) == ([number], "", "lead")
    text = draft_text(credit_store)
    for expected in [
        "Your request for a review by a person",
        "as we recorded it: “I paid it last week.”",
        "They upheld the result “declined”",
        "in their own words: “The account is still overdrawn.”",
        read_decisions(credit_store)[0].explanation.story,
    ]:
        assert expected in text
    assert "contested the" not in text and "replaces" not in text


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "now applies is “approved”"),
        ("de", "Jetzt gilt dieses Ergebnis: „bewilligt“"),
        ("fr", "s’applique à présent est le suivant : « accord »"),
    ],
)
def test_overturned_contest_supersedes_decision(credit_store, language, expected):
    open_request(credit_store, language=language)
    draft_and_approve(credit_store)
    assert contest_decision(credit_store, "R1", actor="clerk", view="I have a new job.").status == "open"
    with pytest.raises(ConflictError, match="is contested"):
        draft_letter(credit_store)
    review(credit_store, outcome="overturned", reasons="The contract shows a steady income.")
    old, new = read_decisions(credit_store)
    assert (old.status, new.explanation.recorded.decision) == ("superseded", "good")
    assert "main reason" not in new.explanation.story
    text = draft_text(credit_store)
    assert expected in text and "I have a new job." in text and "steady income" in text
    assert not any(effect in text for effect in ("counted against", "gegen Sie", "en votre défaveur"))
    assert ("letter's language" in read_cautions(credit_store)) == (language != "en")


def test_reviewer_and_drafter_differ_in_either_order(credit_store):
    open_request(credit_store)
    draft_letter(credit_store)
    for name in ("clerk", " Clerk"):
        with pytest.raises(ConflictError, match="You drafted the letter of R1"):
            review(credit_store, actor=name)
    review(credit_store)
    with pytest.raises(ConflictError, match="You reviewed"):
        draft_letter(credit_store, actor="lead")


def test_drafter_of_sent_letter_cannot_review_in_later_request(credit_store):
    open_request(credit_store)
    draft_and_approve(credit_store)
    credit_store.requests.mark_sent("R1", actor="clerk")
    open_request(credit_store, kind="contest")
    with pytest.raises(ConflictError, match="You drafted the letter of R1"):
        review(credit_store, "R2", actor="clerk")
    review(credit_store, "R2")
    assert "You contested the decision. We have no point of view" in draft_text(credit_store, "R2")


def test_earlier_review_does_not_answer_later_contest(credit_store):
    open_request(credit_store)
    review(credit_store)
    credit_store.requests.close("R1", actor="clerk", reason="Told by phone.")
    assert "asked for a review" in open_request(credit_store, kind="review").next_step
    review(credit_store, "R2")
    assert "is contested" in contest_decision(credit_store, "R2", actor="clerk", view="Still wrong.").next_step


def test_review_answers_request_for_correction_that_is_refused(credit_store):
    open_request(credit_store, kind="correction")
    review(credit_store, reasons="The statement confirms the amount.")
    text = draft_text(credit_store)
    assert "confirms the amount" in text and "we corrected" not in text


def test_invalid_review_records_nothing(credit_store):
    open_request(credit_store)
    for options, message in [
        ({"reasons": " "}, "blank"),
        ({"reasons": "x" * 10_001}, "too long"),
        ({"outcome": "rejected"}, "upheld, overturned"),
        ({"result": "good"}, "keeps its result"),
        ({"outcome": "overturned", "result": "bad"}, "one of: good"),
        ({"outcome": "overturned", "result": "approved"}, "one of: good"),
    ]:
        with pytest.raises(ConfigError, match=message):
            review(credit_store, **options)
    assert credit_store.requests.get("R1", actor="clerk").reviews == []


@pytest.mark.parametrize(("source", "expected"), [("rule", "by one of our own rules"), ("person", "staff decided")])
def test_override_reason_is_given_as_the_staffs(credit_store, credit_project, source, expected):
    subject = record_override(credit_store, credit_project)
    open_request(credit_store, subject)
    assert "do not show how the decision was reached" in draft_text(credit_store)
    record_override_reason(credit_store, "R1", actor="clerk", source=source, reason="A typo.")
    request = record_override_reason(credit_store, "R1", actor="clerk", source=source, reason="You live abroad.")
    assert request.status == "open"
    credit_store.requests.close("R1", actor="clerk", reason="Wrong address.")
    open_request(credit_store, subject)
    text = draft_text(credit_store, "R2")
    assert expected in text and "Our staff give this reason: “You live abroad.”" in text
    assert ("In your case, however, a person decided." in text) == (source == "person")
    assert not any(phrase in text for phrase in ("A typo.", "do not show how", "helped you"))
    assert read_cautions(credit_store, "R2") == ""


def test_override_reason_is_rejected_for_decision_of_model(credit_store):
    open_request(credit_store)
    with pytest.raises(ConflictError, match="nobody overrode it"):
        record_override_reason(credit_store, "R1", actor="clerk", source="rule", reason="You live abroad.")


def test_overturning_override_drops_its_reason(credit_store, credit_project):
    open_request(credit_store, record_override(credit_store, credit_project))
    record_override_reason(credit_store, "R1", actor="clerk", source="rule", reason="You live abroad.")
    review(credit_store, outcome="overturned", reasons="You moved back.")
    text = draft_text(credit_store)
    assert "now applies is “approved”" in text and "abroad" not in text
