"""An erased row is not recorded again when a later model or schema reads it differently."""

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.linear_model import LogisticRegression

from plainwhy.audit.store import Store
from plainwhy.audit.tables import events
from plainwhy.data.schema import Feature, Schema
from plainwhy.data.schema_io import save_schema
from tests.models.policies import POLICY_COUNT, make_regional_policies

FRAME, LAPSED = make_regional_policies()
FRAME = pd.get_dummies(FRAME, dtype=int).assign(idle=np.resize([-999, *range(30)], POLICY_COUNT), cards=FRAME.index % 7)
COLUMNS = list(FRAME.columns.drop("cards"))


def explain_and_record(run_cli, name, frame, *flags):
    skops.io.dump(LogisticRegression().fit(frame, LAPSED), f"{name}.skops")
    table = frame.assign(policy=[f"P{index}" for index in frame.index])
    table.to_csv(f"{name}.csv", index=False)
    table.head(4).to_csv(f"{name}-rows.csv", index=False)
    explain_again(run_cli, name, *flags)


def explain_again(run_cli, name, *flags):
    tables = f"--background {name}.csv --rows {name}-rows.csv"
    run_cli(f"explain --model {name}.skops {tables} --writer template --out {name}.jsonl {' '.join(flags)}")
    return run_cli(f"record {name}.jsonl --only-new")


def count_payloads(subject):
    with Store("store") as store, store.trail.begin_read() as transaction:
        keys = transaction.find_subject(subject)
        return len(transaction.read_payloads(events.c.subject == keys.pseudonym)) if keys else 0


@pytest.mark.parametrize(("flag", "subject"), [("--id policy", "P2"), ("", "row:3")])
@pytest.mark.parametrize(
    "retrained_frame",
    [FRAME, FRAME[COLUMNS[1:]], FRAME[COLUMNS].assign(discount=FRAME.discount / 100)],
    ids=["added column", "removed column", "other unit"],
)
def test_erased_row_is_left_out_for_retrained_model(run_cli, flag, subject, retrained_frame):
    explain_and_record(run_cli, "first", FRAME[COLUMNS], flag)
    assert count_payloads(subject)
    run_cli(f"erase {subject}")
    explain_and_record(run_cli, "second", retrained_frame, flag)
    if flag or set(retrained_frame.discount) == set(FRAME.discount):  # without ids, other values are another table
        assert "1 of erased people" in run_cli("record second.jsonl --only-new")
    assert not count_payloads(subject)


def test_readmitted_subject_is_recorded_with_retrained_model(run_cli):
    explain_and_record(run_cli, "first", FRAME[COLUMNS], "--id policy")
    run_cli("erase P2")
    run_cli("audit readmit P1", exit_code=2)
    run_cli("audit readmit P2")
    explain_and_record(run_cli, "second", FRAME, "--id policy")
    assert count_payloads("P2") == 1
    run_cli("audit verify")


def test_rows_match_after_schema_groups_dummies_and_reads_sentinel(run_cli, tmp_path):
    """Format 1 stored each dummy column and sentinel as a number, as this schema does."""
    features = {name: Feature(kind="number", description=name) for name in COLUMNS}
    save_schema(tmp_path / "plain.yaml", Schema(features=features))
    explain_and_record(run_cli, "first", FRAME[COLUMNS], "--id policy", f"--schema {tmp_path}/plain.yaml")
    run_cli("erase P2")
    output = explain_again(run_cli, "first", "--id policy")
    assert "0 decisions were recorded. 3 were there already, and 1 of erased" in output
    assert not count_payloads("P2")
