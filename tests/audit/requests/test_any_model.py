"""Every step must end in a letter for a model with an inferred schema: verification must have no false positives."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import IsolationForest, RandomForestClassifier

from plainwhy.audit.requests.corrections import correct_decision
from plainwhy.audit.requests.follow_ups import answer_how_much, answer_what_if, answer_why, set_follow_up_in_letter
from plainwhy.audit.requests.notices import draft_notices
from plainwhy.audit.requests.reviews import review_decision
from plainwhy.audit.store import Store
from plainwhy.audit.types import ConflictError
from plainwhy.errors import ConfigError, DataError
from tests.audit.helpers import CONTROLLER
from tests.audit.requests.helpers import (
    APPROVED_ID,
    DECLINED_ID,
    draft_letter,
    open_request,
    read_cautions,
    read_decisions,
    read_text,
    record_employer_model,
    record_model,
)
from tests.recording import record_decisions


@pytest.mark.parametrize(
    ("classes", "rule", "language"),
    [(["0", "1"], {"outcome": "1"}, "de"), (["accept", "refer", "reject"], {}, "fr")],
    ids=["outcome without threshold", "three classes"],
)
def test_steps_support_one_hot_groups_and_missing_values(tmp_path, classes, rule, language):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"income": rng.normal(3000, 900, 200).round(2), "debt": rng.exponential(2, 200)})
    rows = rows.join(pd.get_dummies(rng.choice(["free", "own", "rent"], 200), prefix="home", dtype=int))
    risk = rows.debt - rows.income / 900 + 2 * rows.home_rent
    rows.loc[::7, "income"] = np.nan
    model = RandomForestClassifier(10, random_state=0).fit(rows, pd.qcut(risk, len(classes), labels=classes))
    person = pd.DataFrame([["a", np.nan, 9.0, 0, 0, 1]], columns=["id", *rows.columns])
    with Store(tmp_path / "store", create=True, trust_pickle=True) as store:
        record_model(store, tmp_path, model, rows, person, schema=None, **rule)
        open_request(store, "a", language=language)
        follow_ups = [answer_what_if(store, "R1", {"home": "free", "debt": None}, actor="clerk")]
        for name in ("income", "debt", "home"):
            follow_ups.append(answer_why(store, "R1", name, actor="clerk"))
            with suppress(DataError, ConflictError):
                follow_ups.append(answer_how_much(store, "R1", name, actor="clerk"))
        assert [item.answer.feature for item in follow_ups if item.kind == "how_much"] == (["debt"] if rule else [])
        for follow_up in follow_ups:
            set_follow_up_in_letter(store, "R1", follow_up.number, True, actor="clerk")
        draft_letter(store)
        correct_decision(store, "R1", {"income": 5000, "debt": 0.1, "home": "own"}, actor="clerk")
        old, new = (decision.explanation for decision in read_decisions(store, "a"))
        assert (old.decision, new.decision) == (classes[-1], classes[0])
        assert new.outcome == rule.get("outcome", new.decision)
        assert list(draft_letter(store).replays.values()) == ["same"]
        options = {"actor": "lead", "outcome": "overturned", "reasons": "A guarantor."}
        if not rule:
            with pytest.raises(ConfigError, match="one of: refer, reject"):
                review_decision(store, "R1", **options)
        review_decision(store, "R1", result=classes[1], **options)
        draft_letter(store)
        assert "A guarantor." in read_text(store)


def test_flagged_anomaly_gets_notice_and_how_much_answer(tmp_path):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"amount": rng.exponential(100, 200).round(), "items": rng.normal(20, 4, 200).round(1)})
    model = IsolationForest(n_estimators=10, contamination=0.1, random_state=0).fit(rows)
    people = pd.DataFrame({"id": ["flagged", "normal"], "amount": [900, 60], "items": [20.0, 20.0]})
    with Store(tmp_path / "store", create=True, trust_pickle=True) as store:
        record_model(store, tmp_path, model, rows, people, schema=None)
        (notice,) = draft_notices(store, actor="clerk", controller=CONTROLLER).references
        assert store.requests.get(notice, actor="clerk").subject == "flagged"
        open_request(store, "flagged")
        assert "different result" not in answer_what_if(store, "R1", {"amount": 300}, actor="clerk").text
        follow_up = answer_how_much(store, "R1", "amount", actor="clerk")
        scored_values = [scored for direction in follow_up.answer.directions for scored in direction]
        predictions = model.predict(pd.DataFrame({"amount": [each.value for each in scored_values], "items": 20.0}))
        assert [each.is_enough for each in scored_values] == (predictions == 1).tolist()
        set_follow_up_in_letter(store, "R1", follow_up.number, True, actor="clerk")
        draft_letter(store)
        assert "this one is closest to yours" in read_text(store)


def test_unseen_category_in_correction_or_follow_up_raises_caution(tmp_path):
    with Store(tmp_path / "store", create=True) as store:
        record_employer_model(store, tmp_path)
        open_request(store, "a")
        known = answer_what_if(store, "R1", {"employer": "rare ltd", "guarantor": "Yes"}, actor="clerk").answer
        assert (known.changes, known.cautions) == ({"employer": "Rare Ltd", "guarantor": 1}, [])
        correct_decision(store, "R1", {"employer": "Acmee"}, actor="clerk")
        follow_up = answer_what_if(store, "R1", {"employer": "Boltt"}, actor="clerk")
        set_follow_up_in_letter(store, "R1", follow_up.number, True, actor="clerk")
        draft_letter(store)
        assert all(f"{name}, which is outside the values" in read_cautions(store) for name in ("Acmee", "Boltt"))


def test_why_answer_names_result_that_score_refers_to(tmp_path):
    with Store(tmp_path / "store", create=True) as store:
        record_employer_model(store, tmp_path)
        open_request(store, "a")
        assert "the score for the result “bad” would have been" in answer_why(store, "R1", "debt", actor="clerk").text


def test_two_results_for_one_id_and_day_raise_caution(credit_store, credit_project):
    rows = [each for each in credit_project.explanations if each.id in (APPROVED_ID, DECLINED_ID)]
    for explanation in rows:
        record_decisions(credit_store, [explanation.model_copy(update={"id": "a"})], actor="pipeline")
    open_request(credit_store, "a")
    draft_letter(credit_store)
    assert "have different results for one id on one day" in read_cautions(credit_store)
