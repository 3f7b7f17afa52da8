import pytest

from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.holdout import evaluate_quality
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import score_table
from tests.models.policies import fit_regional_pipeline, make_regional_policies


@pytest.mark.parametrize(
    ("row_slice", "expected"),
    [
        (slice(99, 119), ("rows", 20)),
        (slice(99, 118), (None, 0)),
        (slice(0, 99), (None, 0)),
        (slice(50, 129), ("rows", 30)),
    ],
)
def test_quality_covers_at_least_20_holdout_rows(row_slice, expected):
    frame, lapsed = make_regional_policies()
    table = frame.assign(lapsed=lapsed)
    options = {
        "schema": None,
        "columns": ColumnSettings(target="lapsed"),
        "rule": DecisionRule(),
        "erased": ErasureList(),
    }
    model_context = ModelContext(fit_regional_pipeline(), table.head(99), **options)
    quality = evaluate_quality(model_context, score_table(model_context, table[row_slice]))
    assert (quality.measured_on, quality.count) == expected
