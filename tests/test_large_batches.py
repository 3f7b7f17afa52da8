"""Chunks change no result, and the memory of the whole-batch steps barely grows with the rows."""

import gc
import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from more_itertools import chunked, consume
from sklearn.linear_model import LogisticRegression

import plainwhy
from plainwhy import spool
from plainwhy.data.readers import cell_grid
from plainwhy.errors import DataError
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.holdout import evaluate_quality
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.evidence.table_scoring import score_table
from plainwhy.files import write_jsonl
from plainwhy.gates.metrics_table import MetricsTable
from plainwhy.gates.story_metrics import compute_story_metrics
from plainwhy.governance.decision_table import read_decision_table
from plainwhy.governance.validation.batch import score_validation_rows
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.governance.validation.validator import ValidationTarget, validate_target
from plainwhy.report import payload
from plainwhy.report.class_labels import ClassLabels
from tests.gates.factories import evaluate_gate, make_explanation
from tests.governance.monitoring import factories as monitoring

FEATURES = [f"amount_{letter}" for letter in "abcdefghijklmnopqrst"]
MAX_BYTES_PER_ROW = 150  # one copy of the table's numbers alone takes 160


def generate_table(row_count, seed=1):
    table = pd.DataFrame(np.random.default_rng(seed).normal(5, 1, (row_count, 20)).round(2), columns=FEATURES)
    return table.assign(id=table.index.map("case-{}".format), late=(table.amount_a > table.amount_b).astype(int))


@pytest.fixture(scope="module")
def model_context():
    background = generate_table(60, seed=0)
    model = LogisticRegression().fit(background[FEATURES], background.late)
    columns = ColumnSettings(id="id", target="late")
    return ModelContext(model, background, schema=None, columns=columns, rule=DecisionRule(), erased=ErasureList())


def use_small_chunks(monkeypatch, cell_count=2000):
    monkeypatch.setattr(spool, "CHUNK_CELLS", cell_count)
    monkeypatch.setattr(cell_grid, "_BATCH_ROWS", 20)


def write_table(table, path):
    table.to_parquet(path) if path.suffix == ".parquet" else table.to_csv(path, sep=";", index=False)
    return path


def read_scored_table(model_context, path):
    table = score_table(model_context, path)
    batches = list(table.iter_batches())
    return len(batches), {
        "rows": [row for batch in batches for row in batch.rows.frame.assign(id=batch.rows.ids).to_dict("records")],
        "recorded": [result for batch in batches for result in batch.recorded],
        "set_aside": [row.message for row in table.set_aside],
        "quality": evaluate_quality(model_context, table).model_dump(include={"count", "confusion"}),
    }


@pytest.mark.parametrize("file_name", ["rows.csv", "rows.parquet"])
def test_whole_table_decisions_span_chunks(model_context, tmp_path, monkeypatch, file_name):
    table = generate_table(400)
    table["score"] = model_context.predictor.predict_scores(table[FEATURES])[:, 1].round(2)
    table.loc[398, "score"] = 0.12345  # sets the tolerance of every row
    table["amount_t"] = ["4,125"] * 399 + ["4,5"]  # only the last cell proves the decimal mark
    table.loc[390] = table.loc[3]
    table.loc[391, "id"] = "case-4"
    path = write_table(table, tmp_path / file_name)
    _, expected = read_scored_table(model_context, path)
    use_small_chunks(monkeypatch)
    assert read_scored_table(model_context, path) == (4, expected)
    assert expected["rows"][0]["amount_t"] == 4.125
    assert len(expected["set_aside"]) == 3
    assert sum(result.matches for result in expected["recorded"]) < 20


def test_second_currency_in_later_chunk_is_refused(model_context, tmp_path, monkeypatch):
    use_small_chunks(monkeypatch)
    path = write_table(generate_table(400).assign(amount_a=["$5"] * 300 + ["€5"] * 100), tmp_path / "rows.csv")
    with pytest.raises(DataError, match="row 302: amount_a is in €"):
        score_table(model_context, path)


def test_gate_verdict_does_not_depend_on_chunks(monkeypatch):
    explanations = [make_explanation(str(index % 299), score=0.9 if index == 150 else 0.7) for index in range(300)]
    expected = evaluate_gate(explanations)
    use_small_chunks(monkeypatch)
    assert evaluate_gate(explanations) == expected
    assert {result.key: result.figure for result in expected.failures} == {"shared_id": 2, "wrong_output": 1}


def test_monitor_report_does_not_depend_on_chunks(monkeypatch):
    rows = monitoring.generate_rows(0), monitoring.drop_debt(monitoring.generate_rows(1))
    records = [monitoring.list_records(monitoring.build_batch(part)) for part in rows]
    expected = plainwhy.monitor(*records).findings
    use_small_chunks(monkeypatch)
    assert plainwhy.monitor(*records).findings == expected
    assert expected.decisions[0].causes


def test_validation_does_not_depend_on_chunks(model_context, monkeypatch):
    target = ValidationTarget(model_context, AttributionSettings(), CounterfactualSettings(method="none"), "standard")
    settings = ValidationSettings(sample_rows=40, stratum_rows=20, property_rows=20, lime_rows=20)
    expected = validate_target(target, generate_table(300), settings)
    use_small_chunks(monkeypatch)
    assert validate_target(target, generate_table(300), settings) == expected


def measure_peak_bytes(function):
    """Return the peak of Python's and NumPy's allocations, plus what Arrow holds for the result."""
    gc.collect()
    arrow_bytes = pa.total_allocated_bytes()
    tracemalloc.start()
    try:
        _result = function()
        return tracemalloc.get_traced_memory()[1] + pa.total_allocated_bytes() - arrow_bytes
    finally:
        tracemalloc.stop()


def prepare_split(model_context, directory, row_count):
    path = write_table(generate_table(row_count), directory / "rows.csv")
    return lambda: evaluate_quality(model_context, score_table(model_context, path))


def prepare_validation(model_context, directory, row_count):
    path = write_table(generate_table(row_count), directory / "rows.parquet")
    return lambda: score_validation_rows(model_context, path)


def iter_explanations(row_count):
    explanation = make_explanation()
    return (explanation.model_copy(update={"id": str(index)}) for index in range(row_count))


def prepare_gate(_context, _directory, row_count):
    return lambda: MetricsTable(map(compute_story_metrics, iter_explanations(row_count)))


def prepare_report(_context, _directory, row_count):
    def build_payload():
        builder = payload.PayloadBuilder()
        for explanations in chunked(iter_explanations(row_count), 50):
            consume(map((encoder := payload.ChunkEncoder(None)).add, explanations))
            builder.add(encoder.finish())
        return builder.finish(ClassLabels({}, {}))

    return build_payload


def prepare_monitor(_context, directory, row_count):
    records = monitoring.list_records(monitoring.build_batch(monitoring.generate_rows(0, row_count)))
    write_jsonl(path := directory / "evidence.jsonl", records)
    return lambda: read_decision_table(path)


@pytest.mark.parametrize(
    ("prepare", "row_count", "chunk_cells"),
    [
        (prepare_split, 2000, 10_000),
        (prepare_validation, 2000, 10_000),
        (prepare_gate, 400, 3800),
        (prepare_report, 400, 900),
        (prepare_monitor, 600, 900),
    ],
)
def test_memory_does_not_grow_with_rows(model_context, tmp_path, monkeypatch, prepare, row_count, chunk_cells):
    use_small_chunks(monkeypatch, chunk_cells)
    prepare(model_context, tmp_path, 60)()  # imports and caches
    small, large = (measure_peak_bytes(prepare(model_context, tmp_path, count)) for count in (row_count, 2 * row_count))
    assert (large - small) / row_count < MAX_BYTES_PER_ROW
