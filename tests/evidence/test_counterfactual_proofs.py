"""Intervals and proofs, compared with brute force on the user's model."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from plainwhy.data.schema import Schema
from plainwhy.evidence.counterfactuals.beam_search import BeamSearch
from plainwhy.evidence.counterfactuals.candidates import Candidates
from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.models.compiled.scorer import build_compiled_scorer
from plainwhy.models.predictor import Predictor
from tests.evidence.counterfactual_helpers import make_number_feature

MUTABLE_NAMES, GRID = ["a", "b", "c"], np.arange(0, 10.5, 0.5)
ESTIMATORS = {
    "forest": RandomForestClassifier(15, max_depth=6, random_state=0),
    "booster": LGBMClassifier(n_estimators=30, min_child_samples=5, verbose=-1, n_jobs=1),
    "linear": LogisticRegression(),
}


@pytest.fixture(scope="module", params=ESTIMATORS)
def search_case(request):
    """Return a predictor, its generator with a limit of two changes, and declined rows. Labels are noisy."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(0, 10, (600, 4)), columns=[*MUTABLE_NAMES, "fixed"])
    is_declined = frame.a + frame.b + frame.c + 4 * frame.fixed + rng.normal(0, 3, len(frame)) < 38
    model = make_pipeline(StandardScaler(), ESTIMATORS[request.param]).fit(frame, is_declined.astype(int))
    features = dict.fromkeys(MUTABLE_NAMES, make_number_feature(0, 10, 0.5))
    predictor = Predictor(
        model, Schema(features=features | {"fixed": make_number_feature(change="never")}), ("0", "1"), 1, 0.5
    )
    compiled = build_compiled_scorer(predictor, frame)
    generator = CounterfactualGenerator(predictor, frame, CounterfactualSettings(max_changes=2, budget=400), compiled)
    return predictor, generator, frame[model.predict(frame) == 1].head(60).reset_index(drop=True)


def test_every_value_in_interval_reaches_goal(search_case):
    predictor, generator, rows = search_case
    variants = []
    for index, result in enumerate(generator.generate(rows, predictor.predict_scores(rows))):
        if result.counterfactuals and (interval := result.counterfactuals[0].interval):
            [(name, value)] = result.counterfactuals[0].changes.items()
            assert interval[0] <= value <= interval[1] and interval[0] < interval[1]
            variants.append(rows.iloc[[index] * 500].assign(**{name: np.linspace(*interval, 500)}))
    assert len(variants) >= 3
    assert not predictor.model.predict(pd.concat(variants)).any()


def test_none_is_proven_exactly_where_brute_force_finds_none(search_case, monkeypatch):
    def find_nothing(*_):
        return Candidates.create_empty(np.arange(0), max_changes=2)

    monkeypatch.setattr(BeamSearch, "run", find_nothing)  # so that every row needs a proof
    predictor, generator, rows = search_case
    values = np.array(list(product(GRID, GRID)))
    is_reachable = np.zeros(len(rows), dtype=bool)
    for names in combinations(MUTABLE_NAMES, 2):
        variants = rows.loc[rows.index.repeat(len(values))]
        variants[list(names)] = np.tile(values, (len(rows), 1))
        is_reachable |= (predictor.model.predict(variants) == 0).reshape(len(rows), -1).any(axis=1)
    is_proven = np.array([item.is_none_proven for item in generator.generate(rows, predictor.predict_scores(rows))])
    assert 5 < is_reachable.sum() < len(rows) - 5
    np.testing.assert_array_equal(is_proven, ~is_reachable)


@pytest.mark.parametrize(("special_values", "is_proven"), [((3,), False), ((9, 10), True), ((-1,), True)])
def test_none_is_not_proven_if_permitted_values_lie_beyond_special_value(special_values, is_proven):
    """The model approves above 6 where the special value is 3, and otherwise only above the maximum."""
    frame = pd.DataFrame({"a": np.arange(0.0, 31)})
    model = LogisticRegression().fit(frame, (frame.a < (15 if is_proven else 6.5)).astype(int))
    schema = Schema(features={"a": make_number_feature(0, 10, 1, special_values=special_values)})
    predictor, rows = Predictor(model, schema, ("0", "1"), 1, 0.5), frame.head(1)
    generator = CounterfactualGenerator(
        predictor, frame, CounterfactualSettings(), build_compiled_scorer(predictor, frame)
    )
    [result] = generator.generate(rows, predictor.predict_scores(rows))
    assert not result.counterfactuals
    assert result.is_none_proven is is_proven
