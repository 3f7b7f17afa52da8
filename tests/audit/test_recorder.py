from datetime import date, timedelta
from pathlib import Path

import pytest

from plainwhy.audit.decisions import BATCH_SIZE
from plainwhy.audit.recorder import supersede_decision
from plainwhy.audit.store import Store
from plainwhy.audit.types import ConflictError, NotFoundError, RecordReceipt, SecondResultError
from plainwhy.errors import InputError
from plainwhy.evidence.types import Contribution
from plainwhy.files import write_jsonl, write_yaml
from tests.audit.helpers import PARAMS, erase_as_officer, make_explanation, make_numbered_explanation, record_as_file
from tests.recording import record_decisions

sqlite_only = pytest.mark.parametrize("location", ["sqlite"], indirect=True)
YESTERDAY = date.today() - timedelta(days=1)
APPROVED = {"decision": "good", "threshold": 0.8}


def make_variant(id="ann", amount=1, **fields):
    return make_explanation(id, amount).model_copy(update=fields)


def list_results(store, subject="ann"):
    return [(item.explanation.decision, item.status) for item in store.decisions.find(subject, actor="x")]


@sqlite_only
@pytest.mark.parametrize("decided_on", [None, YESTERDAY])
@pytest.mark.parametrize(
    "trial",
    [
        make_variant(**APPROVED),
        make_variant(score=0.6, provenance={"model_sha256": "retrained"}),
        make_variant(amount="1", **APPROVED),
        make_variant(amount=True, **APPROVED),
        make_variant(
            contributions=[Contribution(feature=name, value=1, contribution=0.2) for name in ("amount", "age")],
            **APPROVED,
        ),
    ],
    ids=["threshold", "model", "category", "flag", "more columns"],
)
def test_second_result_is_refused_with_its_whole_batch(store, trial, decided_on):
    record_decisions(store, [make_variant()], actor="x", decided_on=YESTERDAY)
    event_count = store.verify().events
    with pytest.raises(SecondResultError, match="--new-decision"):
        record_decisions(store, [make_variant("bob"), trial], actor="x", decided_on=decided_on)
    assert store.verify().events == event_count and store.verify().ok


def test_retrained_model_with_rescaled_input_is_second_result_only_on_same_day(store):
    retrained = make_variant(amount=1000, provenance={"model_sha256": "retrained"}, **APPROVED)
    record_decisions(store, [make_variant()], actor="x", decided_on=YESTERDAY)
    with pytest.raises(SecondResultError):
        record_decisions(store, [retrained], actor="x", decided_on=YESTERDAY)
    record_decisions(store, [retrained], actor="x")
    assert list_results(store) == [("bad", "current"), ("good", "current")]


def test_second_result_in_last_batch_prevents_first_batch(tmp_path):
    record_as_file(tmp_path, tmp_path / "first.jsonl", [make_variant()])
    explanations = [*(make_variant(f"new-{index}") for index in range(BATCH_SIZE)), make_variant(**APPROVED)]
    with pytest.raises(SecondResultError):
        record_as_file(tmp_path, tmp_path / "trial.jsonl", explanations)
    with Store(tmp_path) as store:
        assert list_results(store, "new-0") == []


@sqlite_only
def test_two_results_within_one_batch_are_refused(store):
    with pytest.raises(SecondResultError):
        record_decisions(store, [make_variant(), make_variant(**APPROVED)], actor="x")


@sqlite_only
def test_same_result_with_other_background_or_wording_is_known(store):
    record_decisions(store, [make_variant()], actor="x", decided_on=YESTERDAY)
    rerun = make_variant(score=0.7 + 1e-9, story="Reworded.", provenance={"background_sha256": "smaller"})
    assert record_decisions(store, [rerun], actor="x").known == 1
    assert [decision.decided_on for decision in store.decisions.find("ann", actor="x")] == [YESTERDAY]


@pytest.mark.parametrize(
    ("options", "expected_results"),
    [
        ({"second_result": "new decision"}, [("bad", "current"), ("good", "current")]),
        ({"decided_on": date.today()}, [("bad", "current"), ("good", "current")]),
        ({"second_result": "correction", "reason": "wrong threshold"}, [("bad", "superseded"), ("good", "current")]),
        ({"second_result": "skip"}, [("bad", "current")]),
    ],
)
def test_declared_second_result_is_recorded_once(store, options, expected_results):
    record_decisions(store, [make_variant()], actor="x", decided_on=YESTERDAY)
    for _ in range(2):
        record_decisions(store, [make_variant(**APPROVED), make_variant("bob")], actor="x", **options)
    assert record_decisions(store, [make_variant()], actor="x").known == 1
    assert (list_results(store), len(list_results(store, "bob"))) == (expected_results, 1) and store.verify().ok


@sqlite_only
def test_rerun_with_uncorrected_values_does_not_undo_correction(store):
    record_decisions(store, [make_variant()], actor="x")
    number = store.decisions.find("ann", actor="x")[0].number
    with store.trail.begin_write("clerk") as transaction:
        supersede_decision(transaction, number, make_variant(amount=2, **APPROVED), reason="a typo")
    with pytest.raises(SecondResultError):
        record_decisions(store, [make_variant(score=0.9)], actor="x")
    record_decisions(store, [make_variant(score=0.9)], actor="x", second_result="correction", reason="new model")
    assert list_results(store) == [("bad", "superseded"), ("good", "current")]


def test_withdrawing_correction_reinstates_superseded_decision(store):
    record_decisions(store, [make_variant()], actor="x")
    record_decisions(
        store, [make_variant(amount=2, **APPROVED)], actor="x", second_result="correction", reason="a typo"
    )
    old, new = store.decisions.find("ann", actor="x")
    assert (old.superseded_by, old.status_reason, new.supersedes) == (new.number, "a typo", old.number)
    with pytest.raises(ConflictError, match="superseded"):
        store.decisions.withdraw(old.number, actor="x", reason="mistake")
    with pytest.raises(InputError, match="blank"):
        store.decisions.withdraw(new.number, actor="x", reason=" ")
    store.decisions.withdraw(new.number, actor="x", reason="It was for Bob.")
    assert list_results(store) == [("bad", "current"), ("good", "withdrawn")]
    assert "Bob" not in str(store.get_history(subject="ann", actor="x")) and store.verify().ok


def test_withdraw_command_keeps_reason_and_frees_row(run_cli):
    write_jsonl(Path("trial.jsonl"), [make_variant(name, **APPROVED) for name in ("ann", "bob", "cy")])
    write_jsonl(Path("real.jsonl"), [make_variant(name) for name in ("ann", "bob", "cy")])
    run_cli("record trial.jsonl")
    assert "exclude each other" in run_cli("record real.jsonl --new-decision --only-new", exit_code=2)
    assert "are: none" in run_cli("audit withdraw nobody --reason trial", exit_code=2)
    run_cli("audit withdraw ann --reason 'a trial'")
    assert "withdrawn: a trial" in run_cli("audit show ann")
    assert "for 2 of these rows" in run_cli("record real.jsonl", exit_code=2)
    assert "2 decisions were withdrawn" in run_cli("audit withdraw --file trial.jsonl --reason 'a trial'")
    assert "0 decisions were recorded" in run_cli("record trial.jsonl")
    assert "3 decisions were recorded" in run_cli("record real.jsonl")
    assert "No current decision" in run_cli("audit withdraw --file trial.jsonl --reason again", exit_code=2)
    assert "3 of the new ones supersede" in run_cli("record trial.jsonl --correction 'It was no trial'")


def test_record_command_refuses_to_run_in_experiment(run_cli, monkeypatch):
    write_jsonl(Path("trial.jsonl"), [make_variant()])
    monkeypatch.setenv("DVC_EXP_BASELINE_REV", "0" * 40)
    assert "experiment" in run_cli("record trial.jsonl", exit_code=2) and not Path("store").exists()


@pytest.mark.parametrize("is_table_first", [True, False])
def test_row_numbers_and_ids_are_separate_subjects(tmp_path, is_table_first):
    files = {
        "table": [make_numbered_explanation(number, 100 + number) for number in (1, 2)],
        "customers": [make_explanation("1", 7)],
    }
    for name in sorted(files, reverse=is_table_first):
        assert record_as_file(tmp_path, tmp_path / f"{name}.jsonl", files[name]).recorded == len(files[name])
    (tmp_path / "table.set-aside.jsonl").write_text('{"row":2,"id":"1","cause":"x","message":"x"}\n')
    with Store(tmp_path) as store:
        assert [item.explanation.contributions[0].value for item in store.decisions.find("1", actor="x")] == [7]
        assert erase_as_officer(store, "1").decisions == 1
        for subject in ("1", "2"):
            with pytest.raises(NotFoundError, match="row:5"):
                erase_as_officer(store, subject)
        assert (tmp_path / "table.set-aside.jsonl").read_text()
        assert erase_as_officer(store, "row:1").decisions == 1
    assert (tmp_path / "table.jsonl").read_text() == files["table"][1].model_dump_json() + "\n"


def test_trial_on_table_without_ids_is_refused(tmp_path):
    table = [make_numbered_explanation(number, 100 + number) for number in (1, 2)]
    record_as_file(tmp_path, tmp_path / "table.jsonl", table)
    with pytest.raises(SecondResultError):
        record_as_file(tmp_path, tmp_path / "trial.jsonl", [item.model_copy(update=APPROVED) for item in table])
    assert record_as_file(tmp_path, tmp_path / "table.jsonl", table) == RecordReceipt(known=2, unreplayable=2)
    with pytest.raises(InputError, match="reserved"):
        record_as_file(tmp_path, tmp_path / "ids.jsonl", [make_explanation("row:1")])


@pytest.mark.parametrize(
    ("record", "expected_file"),
    [
        (None, ".plainwhy/audit/audit.sqlite"),
        ({"store": "kept"}, "kept/audit.sqlite"),
        ({"store": "sqlite:///a.db"}, "a.db"),
    ],
)
def test_commands_find_store_of_enclosing_project(run_cli, monkeypatch, record, expected_file):
    project = Path.cwd()
    monkeypatch.delenv("PLAINWHY_STORE")
    assert "--store" in run_cli("audit show ann", exit_code=2)
    write_yaml(project / "params.yaml", PARAMS | {"record": record})
    write_jsonl(project / "nested/why.jsonl", [make_variant()])
    monkeypatch.chdir("nested")
    run_cli("record why.jsonl")
    assert (project / expected_file).is_file()
    assert "Decision" in run_cli("audit show ann") and "intact" in run_cli("audit verify")
    assert "no audit store at other" in run_cli("audit show ann --store other", exit_code=2)
    assert "decisions 1" in run_cli("erase ann")


def test_erase_with_other_store_leaves_enclosing_project_alone(run_cli, tmp_path):
    record_as_file("store", tmp_path / "why.jsonl", [make_variant()])
    write_yaml(Path("params.yaml"), PARAMS)
    assert "decisions 1" in run_cli("erase ann") and not Path("erased.yaml").exists()


def test_erase_finds_store_of_named_project(run_cli, monkeypatch, tmp_path):
    write_yaml(tmp_path / "project/params.yaml", PARAMS | {"record": {"store": "audit"}})
    record_as_file(tmp_path / "project/audit", tmp_path / "why.jsonl", [make_variant()])
    monkeypatch.delenv("PLAINWHY_STORE")
    assert "decisions 1" in run_cli(f"erase ann --project {tmp_path / 'project'}")


def test_record_command_dates_released_file_as_record_stage_does(run_cli):
    write_yaml(Path("params.yaml"), PARAMS | {"record": {"store": "store", "decided_on": YESTERDAY}})
    write_jsonl(Path("reports/explanations.jsonl"), [make_variant()])
    run_cli("record reports/explanations.jsonl --new-decision")
    assert f"of {YESTERDAY}" in run_cli("audit show ann")
