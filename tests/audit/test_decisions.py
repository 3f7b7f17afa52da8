import pickle
from datetime import date, timedelta

import pytest
from sklearn.ensemble import RandomForestRegressor

from plainwhy import AttributionSettings, Explainer
from plainwhy.audit.snapshots import ModelSnapshot
from plainwhy.audit.store import Store
from plainwhy.audit.types import NotFoundError, NotReplayableError, RecordReceipt
from plainwhy.errors import InputError
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.stories.explanation import Finding
from tests.audit.helpers import SUBJECT_ID, load_dataset, make_explanation
from tests.recording import record_decisions

sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


def get_latest_decision_number(store, subject=SUBJECT_ID):
    return store.decisions.find(subject, actor="clerk")[-1].number


def test_decision_round_trips_and_reads_are_logged(populated_store, credit_project):
    (decision,) = populated_store.decisions.find(SUBJECT_ID, actor="clerk")
    assert decision.explanation.model_dump() == credit_project.explanations[3].model_dump()
    assert (decision.subject, decision.decided_on, decision.replayable) == (SUBJECT_ID, date.today(), True)
    assert populated_store.decisions.read(decision.number, actor="auditor") == decision
    assert [(event.actor, event.kind) for event in populated_store.get_history(subject=SUBJECT_ID, actor="admin")] == [
        ("pipeline", "decision.recorded"),
        ("clerk", "decision.read"),
        ("auditor", "decision.read"),
    ]
    assert populated_store.decisions.find("case-803", actor="clerk") == []
    with pytest.raises(NotFoundError):
        populated_store.decisions.read(2**70, actor="clerk")


def test_record_is_idempotent(populated_store, credit_project):
    event_count = populated_store.verify().events
    assert record_decisions(populated_store, credit_project.explanations * 2, actor="pipeline") == RecordReceipt(
        known=16
    )
    assert not populated_store.save_snapshot(credit_project.snapshot, actor="pipeline")
    assert populated_store.verify().events == event_count


@sqlite_only
def test_different_date_or_row_records_new_decision(store):
    last_year = date.today() - timedelta(days=365)
    assert (
        record_decisions(
            store, [make_explanation("a"), make_explanation("a")], actor="x", decided_on=last_year
        ).recorded
        == 1
    )
    assert record_decisions(store, [make_explanation("a")], actor="x").recorded == 0
    assert (
        record_decisions(
            store, [make_explanation("a"), make_explanation("a", 2)], actor="x", decided_on=date.today()
        ).recorded
        == 2
    )


def test_subject_id_accepts_arbitrary_text(store):
    subject_ids = ["007", "7", "Zoë", "'; DROP TABLE plainwhy_events; --", "a\0b", "%", "<b>"]
    record_decisions(
        store,
        [make_explanation("row").model_copy(update={"subject": subject_id}) for subject_id in subject_ids],
        actor="x",
    )
    assert [
        [decision.subject for decision in store.decisions.find(subject_id, actor="x")] for subject_id in subject_ids
    ] == [[subject_id] for subject_id in subject_ids]


@sqlite_only
def test_record_rejects_failed_check_nan_and_future_date(store):
    failed_explanation = make_explanation("a").model_copy(update={"findings": [Finding(kind="direction")]})
    with pytest.raises(InputError, match="failed its check"):
        record_decisions(store, [make_explanation("b"), failed_explanation], actor="x")
    with pytest.raises(InputError, match="NaN"):
        record_decisions(store, [make_explanation("b").model_copy(update={"score": float("nan")})], actor="x")
    with pytest.raises(InputError, match="future"):
        record_decisions(store, [make_explanation("b")], actor="x", decided_on=date.today() + timedelta(days=1))
    assert store.verify().events == 1


def test_replay_reproduces_recorded_decisions(populated_store, credit_project):
    assert any(explanation.counterfactuals for explanation in credit_project.explanations)
    for explanation in credit_project.explanations:
        replay = populated_store.replay(get_latest_decision_number(populated_store, explanation.id), actor="auditor")
        assert (replay.result, replay.score) == ("same", pytest.approx(explanation.score))


@sqlite_only
def test_replay_detects_forged_fields(populated_store, credit_project):
    explanation = next(candidate for candidate in credit_project.explanations if candidate.counterfactuals)
    first_contribution, *other_contributions = explanation.contributions
    forgeries = {
        "the score": {"score": explanation.score + 0.001},
        "the decision": {"decision": "good"},
        "the base": {"base": explanation.base + 0.001},
        "the contributions": {
            "contributions": [first_contribution.model_copy(update={"contribution": 0.0}), *other_contributions]
        },
        "counterfactual 1": {"counterfactuals": [explanation.counterfactuals[0].model_copy(update={"score": 0.01})]},
    }
    for name, forgery in forgeries.items():
        record_decisions(populated_store, [explanation.model_copy(update=forgery | {"id": name})], actor="x")
        assert populated_store.replay(
            get_latest_decision_number(populated_store, name), actor="auditor"
        ).differences == [name]


@sqlite_only
def test_snapshot_can_be_stored_after_decisions(store, credit_project):
    assert record_decisions(store, credit_project.explanations, actor="x").unreplayable == 8
    with pytest.raises(NotReplayableError, match="recording its file again"):
        store.replay(get_latest_decision_number(store), actor="x")
    store.save_snapshot(credit_project.snapshot, actor="x")
    assert store.replay(get_latest_decision_number(store), actor="x").result == "same"


@sqlite_only
def test_what_if_matches_model_and_rejects_invalid_changes(populated_store, credit_project):
    explanation = next(candidate for candidate in credit_project.explanations if candidate.counterfactuals)
    number, counterfactual = get_latest_decision_number(populated_store, explanation.id), explanation.counterfactuals[0]
    result = populated_store.what_if(
        number, {name: str(value) for name, value in counterfactual.changes.items()}, actor="clerk"
    )
    assert (result.changes, result.score, result.decision) == (
        counterfactual.changes,
        pytest.approx(counterfactual.score),
        "good",
    )
    for changes, expected_message in [
        ({"checking_account": "A19"}, "never seen"),
        ({"duratoin": 3}, 'Did you mean "duration"'),
        ({"amount": "lots"}, "not a finite number"),
    ]:
        with pytest.raises(InputError, match=expected_message):
            populated_store.what_if(number, changes, actor="clerk")


@sqlite_only
def test_pickled_regressor_with_missing_values_replays_only_with_trust_pickle(store, location, tmp_path):
    rows = load_dataset()[:60][["duration", "age"]].astype(float)
    rows.loc[::7, "age"] = None
    model_path = tmp_path / "model.pkl"
    model_path.write_bytes(pickle.dumps(RandomForestRegressor(3, max_depth=3).fit(rows, load_dataset()[:60].amount)))
    settings = AttributionSettings(method="enumeration", background_rows=20, seed=4)
    result = Explainer(model_path, rows, writer="template", attributions=settings, trust_pickle=True).explain(rows[:1])
    deployment = ModelContext(
        model_path,
        rows,
        schema=None,
        columns=ColumnSettings(),
        rule=DecisionRule(),
        trust_pickle=True,
        erased=ErasureList(),
    )
    store.save_snapshot(ModelSnapshot.from_model_context(deployment, settings), actor="x")
    record_decisions(store, result.explanations, actor="x")
    with pytest.raises(NotReplayableError, match="--trust-pickle"):
        store.replay(get_latest_decision_number(store, "1"), actor="x")
    with Store(location, trust_pickle=True) as trusting_store:
        assert trusting_store.replay(get_latest_decision_number(store, "1"), actor="x").result == "same"


def test_tokens_are_hashed_and_revocable(store):
    token = store.users.add("clerk", "caseworker", actor="admin")
    assert store.users.authenticate(token).model_dump(include={"name", "role"}) == {
        "name": "clerk",
        "role": "caseworker",
    }
    assert token not in str(store.list_events())
    assert [
        store.users.authenticate(invalid_token) for invalid_token in ("", token[:-1], store.list_events()[0].ref)
    ] == [None] * 3
    with pytest.raises(InputError, match="Revoke"):
        store.users.add("clerk", "admin", actor="admin")
    store.users.revoke("clerk", actor="admin")
    store.users.add("clerk", "auditor", actor="admin")
    assert store.users.authenticate(token) is None
