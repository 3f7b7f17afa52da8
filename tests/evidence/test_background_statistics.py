import numpy as np
import pandas as pd
import pytest

from plainwhy.data.schema import Feature, Level, Schema
from plainwhy.evidence.background_statistics import BackgroundStatistics
from plainwhy.models.predictor import build_predictor

SCHEMA = Schema(
    features={
        "term": Feature(kind="number", description="term"),
        "home": Feature(
            kind="category", description="home", levels=[Level(value=name) for name in ("rent", "own", "boat")]
        ),
    }
)
FRAME = pd.DataFrame(
    {"term": np.arange(200.0), "home": np.array(["own"] * 100 + ["rent"] * 95 + ["boat"] * 5, dtype=object)}
)
PREDICTOR = build_predictor(lambda rows: rows.term.to_numpy() / 200, SCHEMA, sample=FRAME, classes=["good", "bad"])
OBSERVED_STATISTICS = BackgroundStatistics(PREDICTOR, FRAME, (FRAME.term >= 140).to_numpy().astype(np.intp))


def test_category_context_reports_level_and_overall_rates():
    context = OBSERVED_STATISTICS.get_context("home", "rent", output_index=1, is_positive=True)
    assert context.model_dump() == {
        "kind": "observed",
        "share": pytest.approx(55 / 95),
        "overall": 0.3,
        "about": "bad",
        "peers": 95,
    }


def test_context_uses_model_decisions_without_outcomes():
    assert (
        BackgroundStatistics(PREDICTOR, FRAME, None).get_context("home", "rent", output_index=1, is_positive=True).kind
        == "decided"
    )


def test_extreme_number_context_reports_percentile():
    context = OBSERVED_STATISTICS.get_context("term", 180, output_index=1, is_positive=True)
    assert (context.kind, context.share) == ("above", 0.9)
    assert OBSERVED_STATISTICS.get_context("term", 19, output_index=1, is_positive=False).kind == "below"


@pytest.mark.parametrize(
    ("feature", "value", "towards"),
    [("home", "rent", False), ("home", "boat", True), ("term", None, True)],
    ids=["rate opposes contribution", "too few peers", "missing"],
)
def test_context_is_omitted_without_supporting_statistics(feature, value, towards):
    assert OBSERVED_STATISTICS.get_context(feature, value, output_index=1, is_positive=towards) is None
