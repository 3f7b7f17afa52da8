import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from plainwhy.audit.requests.corrections import correct_decision
from plainwhy.audit.requests.follow_ups import answer_how_much, answer_what_if, answer_why, set_follow_up_in_letter
from plainwhy.audit.store import Store
from plainwhy.audit.types import ConflictError, NotFoundError
from plainwhy.data.schema import Feature, Schema
from plainwhy.errors import DataError
from tests.audit.helpers import SCHEMA
from tests.audit.requests.helpers import (
    APPROVED_ID,
    TRANSLATIONS,
    draft_and_approve,
    draft_text,
    open_request,
    record_model,
    record_override,
)


def test_answer_enters_letter_only_when_added(credit_store):
    open_request(credit_store, language="de")
    draft_and_approve(credit_store)
    follow_up = answer_what_if(credit_store, "R1", {"Laufzeit": "6"}, actor="clerk", translations=TRANSLATIONS)
    assert "Loan term: 6 months instead of 12 months" in follow_up.text and "“approved”" in follow_up.text
    assert "ein anderes Ergebnis" in follow_up.letter_text
    assert credit_store.requests.get("R1", actor="clerk").status == "approved"
    assert set_follow_up_in_letter(credit_store, "R1", follow_up.number, True, actor="clerk").status == "open"
    assert " ".join(follow_up.letter_text.split()) in draft_text(credit_store)
    set_follow_up_in_letter(credit_store, "R1", follow_up.number, False, actor="clerk")
    assert "Ihre Frage" not in draft_text(credit_store)


def test_every_value_of_how_much_agrees_with_what_if(credit_store):
    (number,) = open_request(credit_store).decisions
    for name in ("duration", "checking_account"):
        (scored_values,) = answer_how_much(credit_store, "R1", name, actor="clerk").answer.directions
        for scored in scored_values:
            decision = credit_store.what_if(number, {name: scored.value}, actor="clerk").decision
            assert (scored.decision, scored.is_enough) == (decision, decision == "good")
        assert any(scored.is_enough for scored in scored_values)


def test_how_much_reports_reversal_of_non_monotone_model(tmp_path):
    """The model approves an amount per month from 100 to 200, so a smaller loan is not always better."""
    schema = Schema(
        voice=SCHEMA.voice,
        features={
            "amount": Feature(kind="number", description="loan amount", unit="DM", integer=True, minimum=0, step=100),
            "months": Feature(kind="number", description="loan term", integer=True, minimum=0, maximum=12, step=1),
            "rate": Feature(kind="number", description="amount per month", formula="amount / months"),
        },
    )
    loans = pd.DataFrame({"amount": [*range(100, 4100, 100), 987_654], "months": 10})
    loans = loans.assign(rate=loans.amount / loans.months)
    training_rows = loans.assign(amount=0)  # so that the tree splits on the derived feature
    model = DecisionTreeClassifier().fit(training_rows, np.where(loans.rate.between(100, 200), "good", "bad"))
    row = pd.DataFrame({"id": ["a", "b"], "amount": [3000, 900_000], "months": 10, "rate": [300.0, 90_000.0]})
    with Store(tmp_path / "store", create=True, trust_pickle=True) as store:
        record_model(store, tmp_path, model, loans, row, schema=schema, outcome="bad")
        open_request(store, "a")
        text = answer_how_much(store, "R1", "amount", actor="clerk").text
        months = answer_how_much(store, "R1", "months", actor="clerk").answer
        open_request(store, "b")
        assert "987," not in answer_how_much(store, "R2", "amount", actor="clerk").text
    assert "the figures that are worked out from it" in text
    assert "closest to yours: 2,000 DM." in text
    assert "with 900 DM, the result would have been “declined”" in text
    assert "Nothing that we tried here was enough" in text and "987," not in text
    assert min(scored.value for direction in months.directions for scored in direction) == 1  # 0 has no rate


def test_why_compares_with_scored_typical_value(credit_store, credit_project):
    (number,) = open_request(credit_store, "case-00805").decisions
    follow_up = answer_why(credit_store, "R1", "loan term", actor="clerk")
    median = int(credit_project.background.duration.quantile(0.5, interpolation="lower"))
    scores = [credit_store.what_if(number, {"duration": value}, actor="clerk").score for value in (36, median)]
    assert follow_up.text.startswith("Loan term: 36 months. This counted against you.")
    assert f"compare with: {median} months" in follow_up.text
    assert f"about {round(100 * (scores[0] - scores[1]))} points lower" in follow_up.text
    # No category has 20 of the 30 background rows.
    assert answer_why(credit_store, "R1", "checking_account", actor="clerk").answer.typical is None


def test_unanswerable_questions_are_rejected(credit_store, credit_project):
    for subject in ("case-00805", APPROVED_ID, record_override(credit_store, credit_project)):
        open_request(credit_store, subject)
    for answer_question, reference, question, error_type, message in [
        (answer_how_much, "R1", "age", DataError, "cannot be changed"),
        (answer_why, "R1", "duraton", DataError, 'Did you mean "duration"'),
        (answer_what_if, "R1", {"duration": 36}, DataError, "No value differs"),
        (answer_what_if, "R1", {"age": 500}, DataError, "implausible"),
        (answer_how_much, "R2", "duration", ConflictError, "not known to be adverse"),
        (answer_why, "R3", "duration", ConflictError, "not the model's result"),
    ]:
        with pytest.raises(error_type, match=message):
            answer_question(credit_store, reference, question, actor="clerk")


def test_answer_cannot_be_added_to_other_request_or_after_correction(credit_store):
    open_request(credit_store)
    open_request(credit_store, APPROVED_ID)
    number = answer_why(credit_store, "R1", "amount", actor="clerk").number
    with pytest.raises(NotFoundError):
        set_follow_up_in_letter(credit_store, "R2", number, True, actor="clerk")
    correct_decision(credit_store, "R1", {"amount": 900}, actor="clerk")
    with pytest.raises(ConflictError, match="superseded"):
        set_follow_up_in_letter(credit_store, "R1", number, True, actor="clerk")
