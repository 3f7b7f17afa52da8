from datetime import date

import pytest

from plainwhy.errors import FormatError
from plainwhy.governance.monitoring.history import build_entry, read_history, record_entry
from tests.governance.monitoring.factories import build_batch, find_alerts, generate_rows

ROWS = generate_rows(1, 200)


def record_batch(path, rows, day, *, updates_date=False, **setup):
    batch = build_batch(rows, **setup)
    entry = build_entry(batch.table, find_alerts(batch, batch)[0], day=date(2027, 1, day), alert_count=day)
    return record_entry(path, entry, updates_date=updates_date)


@pytest.mark.parametrize(
    "rows", [ROWS, ROWS[::-1], ROWS[1:], ROWS[19:]], ids=["same", "reordered", "1 erased", "19 erased"]
)
def test_same_batch_keeps_its_first_aggregates(tmp_path, rows):
    (first,) = record_batch(tmp_path / "history.csv", ROWS, 1)
    assert record_batch(tmp_path / "history.csv", rows, 2) == [first.model_copy(update={"alerts": 2})]


def test_other_batch_model_or_threshold_is_added_in_date_order(tmp_path):
    path = tmp_path / "new/directory/history.csv"
    record_batch(path, ROWS, 9)
    record_batch(path, generate_rows(2, 200), 2)
    record_batch(path, ROWS, 3, model_sha256="c" * 64)
    record_batch(path, ROWS, 4, threshold=0.3)
    entries = record_batch(path, ROWS, 1, updates_date=True)
    assert [entry.date.day for entry in entries] == [1, 2, 3, 4]
    assert read_history(path) == entries


def test_foreign_file_is_not_overwritten(tmp_path):
    (path := tmp_path / "rows.csv").write_text("name,age\nA,1\n")
    with pytest.raises(FormatError, match="not a monitoring history"):
        record_batch(path, ROWS, 1)
    assert path.read_text() == "name,age\nA,1\n"
