from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from plainwhy import AttributionSettings
from plainwhy.audit.requests.corrections import correct_decision
from plainwhy.audit.requests.follow_ups import answer_how_much, answer_what_if, answer_why, set_follow_up_in_letter
from plainwhy.audit.requests.reviews import contest_decision, record_override_reason, review_decision
from plainwhy.audit.store import Store
from plainwhy.audit.types import ConflictError, NotReplayableError
from plainwhy.data.schema import Feature, Schema, Voice
from plainwhy.errors import ConfigError, DataError, InputError
from plainwhy.evidence.types import ValueContext
from tests.audit.helpers import erase_as_officer, make_explanation
from tests.audit.requests.helpers import (
    APPROVED_ID,
    DECLINED_ID,
    TRANSLATIONS,
    draft_and_approve,
    draft_letter,
    draft_text,
    open_request,
    read_cautions,
    read_decisions,
    read_text,
    record_model,
    record_override,
)
from tests.recording import record_decisions

HOUSE_SCHEMA = Schema(
    voice=Voice(estimate="estimated house value", unit="€"),
    features={
        "area": Feature(kind="number", description="floor area", unit="square metres"),
        "rooms": Feature(kind="number", description="number of rooms", integer=True),
        "room_size": Feature(kind="number", description="area per room", formula="area / rooms"),
    },
)


def correct(store, changes, **options):
    return correct_decision(store, "R1", changes, actor="clerk", **options)


def build_houses():
    rng = np.random.default_rng(0)
    houses = pd.DataFrame({"area": rng.integers(40, 200, 60), "rooms": rng.integers(1, 7, 60)})
    return houses.assign(room_size=houses.area / houses.rooms)


def test_correction_equals_explanation_of_corrected_row(credit_store, credit_project):
    open_request(credit_store, kind="correction")
    with pytest.raises(ConflictError, match="asked for a correction"):
        draft_letter(credit_store)
    (correction,) = correct(credit_store, {"Loan term": "6 months", "age": 24}).corrections
    assert (correction.changes, correction.summary) == ({"duration": 6}, ["Loan term: 6 months instead of 12 months"])
    old, new = read_decisions(credit_store)
    assert (old.status, old.superseded_by, new.status) == ("superseded", new.number, "current")
    rows = credit_project.rows[credit_project.rows.applicant == DECLINED_ID].assign(duration=6)
    (expected,), _ = credit_project.explain_rows(rows=rows)
    assert (new.explanation.decision, new.explanation.story) == ("good", expected.story)
    assert [item.contribution for item in new.explanation.contributions] == pytest.approx(
        [item.contribution for item in expected.contributions]
    )
    assert draft_letter(credit_store).replays == {new.number: "same"}
    text = read_text(credit_store)
    assert "Your request to correct your data" in text and "which no longer applies" in text
    assert "now applies is “approved”" in text
    assert "With the earlier data it had been “declined”" in text
    assert old.explanation.story not in text
    assert "Put it into effect" in read_cautions(credit_store)


@pytest.mark.parametrize(
    ("language", "changes", "expected"),
    [
        ("de", {"Kreditbetrag": "15.000"}, "Kreditbetrag: 15.000 DM (bisher: 7.472 DM)"),
        ("fr", {"amount": "15 000"}, ": 15 000 DM (auparavant : 7 472 DM)"),
    ],
)
def test_correction_reads_and_writes_language_of_request(credit_store, language, changes, expected):
    open_request(credit_store, language=language, kind="correction")
    assert correct(credit_store, changes, translations=TRANSLATIONS).corrections[0].changes == {"amount": 15000}
    assert expected in draft_text(credit_store)


def test_correction_to_adverse_result_gets_counterfactual(credit_store):
    open_request(credit_store, APPROVED_ID)
    correct(credit_store, {"checking_account": "none", "duration": 48})
    assert "the model would have approved it" in draft_text(credit_store)


def test_invalid_correction_records_nothing(credit_store):
    open_request(credit_store)
    for changes in ({"amount": -500}, {"amount": "abc"}, {"age": 500}, {"amount": "15.000"}, {"amount": 7472}, {}):
        with pytest.raises(DataError):
            correct(credit_store, changes)
    with pytest.raises(ConfigError, match="not about decision"):
        correct(credit_store, {"amount": 900}, decision=read_decisions(credit_store, APPROVED_ID)[0].number)
    assert [decision.status for decision in read_decisions(credit_store)] == ["current"]


def test_correction_needs_model_that_reproduces_decision(credit_store, credit_project):
    altered = credit_project.explanations[0].model_copy(update={"id": "altered", "base": 9.0})
    record_decisions(credit_store, [altered, make_explanation("no-model")], actor="pipeline")
    other_score = record_override(credit_store, credit_project, score=0.9)
    for subject, error_type, message in [
        ("altered", ConflictError, "may be false"),
        ("no-model", NotReplayableError, "not kept"),
        (other_score, ConflictError, "not the kept model's"),
    ]:
        reference = open_request(credit_store, subject).reference
        with pytest.raises(error_type, match=message):
            correct_decision(credit_store, reference, {"amount": 900}, actor="clerk")


def test_correction_outdates_approved_letter_and_withdrawing_it_reinstates_decision(credit_store):
    (old_number,) = open_request(credit_store).decisions
    draft_and_approve(credit_store)
    request = correct(credit_store, {"duration": 6})
    (new_number,) = request.decisions
    assert request.status == "open"
    assert request.outdated == [f"Decision {old_number} was superseded by decision {new_number}."]
    with pytest.raises(ConflictError, match="superseded"):
        correct(credit_store, {"duration": 9}, decision=old_number)
    draft_letter(credit_store)
    credit_store.decisions.withdraw(new_number, actor="admin", reason="The wrong person's contract.")
    assert draft_letter(credit_store).decisions == [old_number]
    assert "corrected the following" not in read_text(credit_store)


def test_concurrent_corrections_leave_one_current_decision(credit_store):
    (number,) = open_request(credit_store).decisions
    with ThreadPoolExecutor(2) as executor:
        futures = [executor.submit(correct, credit_store, {"duration": value}, decision=number) for value in (6, 9)]
    assert sorted(type(future.exception()).__name__ for future in futures) == ["ConflictError", "NoneType"]
    assert [decision.status for decision in read_decisions(credit_store)] == ["superseded", "current"]


def test_correction_keeps_override_and_its_reason(credit_store, credit_project):
    subject = record_override(credit_store, credit_project)
    open_request(credit_store, subject)
    record_override_reason(credit_store, "R1", actor="clerk", source="rule", reason="We lend only to residents.")
    correct(credit_store, {"amount": 900})
    text = draft_text(credit_store)
    assert "now applies is “declined”" in text and "only to residents" in text
    assert "keeps an override" in read_cautions(credit_store)


def test_correction_never_undoes_reviewers_decision(credit_store):
    open_request(credit_store)
    review_decision(credit_store, "R1", actor="lead", outcome="overturned", reasons="Steady income.")
    correct(credit_store, {"duration": 6})  # the model now agrees
    correct(credit_store, {"duration": 48})
    assert "now applies is “approved”" in draft_text(credit_store)


def test_correction_answers_follow_ups_again_where_they_apply(credit_store):
    open_request(credit_store)
    follow_ups = [
        answer_what_if(credit_store, "R1", {"amount": 1000}, actor="clerk"),
        answer_why(credit_store, "R1", "duration", actor="clerk"),
        answer_how_much(credit_store, "R1", "duration", actor="clerk"),
    ]
    for follow_up in follow_ups:
        set_follow_up_in_letter(credit_store, "R1", follow_up.number, True, actor="clerk")
    correct(credit_store, {"duration": 6})
    text = draft_text(credit_store)
    assert "1,000 DM instead of 7,472 DM" in text and "the same result as with your actual data" in text
    assert "Loan term: 6 months. This counted in your favour." in text and "Loan term: 12 months." not in text
    assert "how much would have been enough" not in text
    assert f"their decision: {follow_ups[2].number}." in read_cautions(credit_store)


def test_correction_after_background_erasure_replays(credit_store):
    erase_as_officer(credit_store, "case-00003")
    open_request(credit_store)
    correct(credit_store, {"duration": 6})
    assert list(draft_letter(credit_store).replays.values()) == ["partial"]


@pytest.mark.parametrize(
    ("model", "attributions"),
    [
        (LinearRegression(), AttributionSettings()),
        (KNeighborsRegressor(), AttributionSettings(method="permutation", background_rows=25)),
    ],
)
def test_regression_with_derived_feature_is_corrected_and_reviewed(tmp_path, model, attributions):
    houses = build_houses()
    model.fit(houses, 2000 * houses.area + 500 * houses.room_size)
    row = pd.DataFrame({"id": ["house"], "area": [150], "rooms": [2], "room_size": [75.0]})
    with Store(tmp_path / "store", create=True, trust_pickle=True) as store:
        record_model(store, tmp_path, model, houses, row, schema=HOUSE_SCHEMA, attributions=attributions)
        open_request(store, "house")
        with pytest.raises(DataError, match="no threshold"):
            answer_how_much(store, "R1", "area", actor="clerk")
        assert "made a difference of about €" in answer_why(store, "R1", "area", actor="clerk").text
        assert correct(store, {"area": 180}).corrections[0].changes == {"area": 180, "room_size": 90}
        assert list(draft_letter(store).replays.values()) == ["same"]
        assert "We also updated the figures" in read_text(store)
        for result in (None, "250.000", "abc", "nan"):
            with pytest.raises(ConfigError, match="needs a different one"):
                review_decision(store, "R1", actor="lead", outcome="overturned", reasons="Survey.", result=result)
        review_decision(store, "R1", actor="lead", outcome="overturned", reasons="Survey.", result="250000")
        assert "now applies is €250,000" in draft_text(store)


def test_personal_data_of_every_step_is_encrypted_and_erased(populated_store):
    store = populated_store
    open_request(store, kind="contest")
    answer_what_if(store, "R1", {"amount": 4321}, actor="clerk")
    correct(store, {"amount": 7654})
    contest_decision(store, "R1", actor="clerk", view="SECRET view")
    review_decision(store, "R1", actor="lead", outcome="overturned", reasons="SECRET reasons")
    record_override_reason(store, "R1", actor="clerk", source="person", reason="SECRET override")
    request = store.requests.extend("R1", actor="clerk", reason="SECRET extension")
    draft_and_approve(store)
    store.requests.mark_sent("R1", actor="clerk")
    markers = ("SECRET", '"amount"', "overturned", DECLINED_ID, "Example Applicant")
    with store.trail.begin_read() as transaction:
        trail_text = "".join(event.model_dump_json() for event in transaction.read_events())
    for text in (trail_text, request.without_personal_data().model_dump_json()):
        assert [marker for marker in markers if marker in text] == []
    assert all(marker in request.model_dump_json() for marker in markers)
    assert erase_as_officer(store, DECLINED_ID).decisions == 3
    erased_text = store.requests.get("R1", actor="clerk").model_dump_json()
    assert [marker for marker in markers if marker in erased_text] == []
    with pytest.raises(InputError, match="erased"):
        store.requests.read_letter("R1", actor="clerk")
    assert store.verify().ok


def test_correction_keeps_observed_context_of_unchanged_value(credit_store, credit_project):
    explanation = next(item for item in credit_project.explanations if item.id == DECLINED_ID)
    context = ValueContext(kind="observed", share=0.49, overall=0.3, about="bad", peers=200)
    main_item, *other_items = explanation.contributions
    contributions = [main_item.model_copy(update={"context": context}), *other_items]
    update = {"id": "observed", "contributions": contributions}
    record_decisions(credit_store, [explanation.model_copy(update=update)], actor="pipeline")
    open_request(credit_store, "observed")
    correct(credit_store, {"amount": 8000})
    assert "had trouble repaying" in draft_text(credit_store)
    correct(credit_store, {"checking_account": "none"})
    assert "had trouble repaying" not in draft_text(credit_store)
