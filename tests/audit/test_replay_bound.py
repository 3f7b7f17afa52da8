"""Replay after people in the background were erased."""

from itertools import zip_longest

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier

from plainwhy import AttributionSettings, CounterfactualSettings, Explainer
from plainwhy.audit.snapshots import ModelSnapshot
from plainwhy.audit.store import Store
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from tests.audit.helpers import erase_as_officer
from tests.recording import record_decisions

FOREST = RandomForestClassifier(5, max_depth=3, random_state=0)


@pytest.mark.parametrize(
    ("model", "method", "extra_column_count"),
    [
        (FOREST, "auto", 0),
        (FOREST, "enumeration", 0),
        (FOREST, "permutation", 0),
        (LogisticRegression(), "auto", 0),
        (LinearRegression(), "auto", 0),
        (MLPClassifier((4,), solver="lbfgs", alpha=30, random_state=0), "auto", 61),
    ],
    ids=["trees", "enumeration", "permutation", "log-odds", "regression", "screening"],
)
def test_replay_checks_contributions_within_bound(tmp_path, model, method, extra_column_count):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 3)), columns=["income", "debt", "savings"])
    target = 2 * table.debt - table.income + rng.normal(size=300)
    table = table.join(pd.DataFrame(rng.normal(size=(300, extra_column_count))).add_prefix("x"))
    is_regression = isinstance(model, LinearRegression)
    skops.io.dump(model.fit(table, target if is_regression else (target > 0).astype(int)), tmp_path / "model.skops")
    table.loc[0, "income"] = 12.0  # an outlier, who is erased
    table["person"] = [f"person-{index}" for index in range(300)]
    settings, outcome = AttributionSettings(method=method), None if is_regression else "1"
    explainer = Explainer(
        tmp_path / "model.skops",
        table,
        id="person",
        outcome=outcome,
        writer="template",
        attributions=settings,
        counterfactuals=CounterfactualSettings(method="none"),
    )
    explanations = explainer.explain(table[1:5].assign(person=list("abcd"))).explanations
    model_context = ModelContext(
        tmp_path / "model.skops",
        table,
        schema=None,
        columns=ColumnSettings(id="person"),
        rule=DecisionRule(outcome=outcome),
        erased=ErasureList(),
    )
    snapshot = ModelSnapshot.from_model_context(model_context, settings)
    shift = 0.1 if explanations[0].units == "probability" else 1.0

    def forge(name, *shifts):
        contributions = [
            item.model_copy(update={"contribution": item.contribution + amount})
            for item, amount in zip_longest(explanations[0].contributions, shifts, fillvalue=0)
        ]
        return explanations[0].model_copy(update={"id": name, "contributions": contributions})

    with Store(tmp_path / "store", create=True) as store:
        store.save_snapshot(snapshot, actor="x")
        record_decisions(
            store, [*explanations, forge("moved", shift, -shift, 0), forge("added", 0.002, 0, 0)], actor="x"
        )
        for subject in {"person-0", snapshot.background[0][0], snapshot.background[-1][0]}:
            erase_as_officer(store, subject)
        *replays, moved, added = (
            store.replay(store.decisions.find(subject, actor="x")[0].number, actor="x")
            for subject in (*"abcd", "moved", "added")
        )
    assert all(replay.result == "partial" and 0 < replay.largest_gap <= replay.allowed_gap for replay in replays)
    assert (moved.differences, added.differences) == (["the contributions"], ["the sum of the contributions"])
