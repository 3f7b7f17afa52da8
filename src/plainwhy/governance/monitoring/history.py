"""The history: one row of aggregates for each batch, model and threshold, as CSV so that `dvc plots` reads it."""

import csv
import math
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.errors import FormatError
from plainwhy.evidence.row_hashes import hash_rows
from plainwhy.evidence.row_identity import has_numbered_rows
from plainwhy.files import acquire_lock, open_atomic, translate_read_errors, validate_model
from plainwhy.governance.decision_table import DecisionTable
from plainwhy.governance.monitoring.alignment import get_model_version
from plainwhy.governance.monitoring.reason_drift import count_top_reasons
from plainwhy.governance.monitoring.types import Findings, HistoryEntry

FINGERPRINT_BITS = 128
MAX_FINGERPRINT_DISTANCE = 30  # unrelated batches differ in 64 ± 6 bits
COLUMNS = list(HistoryEntry.model_fields)
_COMPARISON_FIELDS = ("input_drift", "contribution_drift", "alerts")  # they depend on the baseline and the settings


def compute_fingerprint(table: DecisionTable) -> str:
    """Return the SimHash of the rows: each bit is a majority vote of all rows' hashes, so no row can be read from it.

    Unlike an exact hash, it barely changes when a person is erased.
    """
    hashes = hash_rows(table.values)
    if not has_numbered_rows(table.first):
        hashes = hashes ^ pd.util.hash_array(table.ids.to_numpy(dtype=object), categorize=False)
    # Number the duplicates, so that a frequent row does not decide every vote.
    hashes = pd.util.hash_array(hashes + pd.Series(hashes).groupby(hashes).cumcount().to_numpy(dtype=np.uint64))
    words = np.column_stack([hashes, pd.util.hash_array(hashes)]).astype("<u8").view(np.uint8)
    shares = [np.unpackbits(words[:, [index]], axis=1).mean(axis=0) for index in range(words.shape[1])]
    return np.packbits(np.concatenate(shares) > 0.5).tobytes().hex()


def build_entry(table: DecisionTable, findings: Findings, *, day: date, alert_count: int) -> HistoryEntry:
    is_regression = table.first.units == "target"
    decision = None if is_regression else findings.outcome or min(str(item.decision) for item in findings.decisions)
    counts, total = count_top_reasons(table, findings.top_reason_decision)
    top_reason = max(counts, key=counts.__getitem__) if total >= MIN_GROUP_ROWS and any(counts.values()) else None
    return HistoryEntry(
        date=day,
        model=get_model_version(table),
        threshold=table.first.threshold,
        rows=len(table.ids),
        decision=decision,
        mean_decision=_round((table.scores if is_regression else table.decisions == decision).mean()),
        missing_share=_round(float(np.mean([table.values[name].isna().mean() for name in table.features]))),
        top_reason=top_reason,
        top_reason_share=_round(counts[top_reason] / total) if top_reason else None,
        input_drift=_round(max((item.significant_effect for item in findings.inputs), default=0)),
        contribution_drift=_round(max((item.significant_effect for item in findings.contributions), default=0)),
        alerts=alert_count,
        fingerprint=compute_fingerprint(table),
    )


def _round(number: float) -> float:
    return float(f"{number:.3g}")


def is_same_batch(first: HistoryEntry, second: HistoryEntry) -> bool:
    """Return whether the batches are equal, or may differ by so few rows that subtraction would reveal them."""
    if abs(first.rows - second.rows) >= MIN_GROUP_ROWS:
        return False
    distance = (int(first.fingerprint, 16) ^ int(second.fingerprint, 16)).bit_count()
    # Two SimHash bits differ with probability angle / pi.
    angle = math.acos(math.sqrt(max(0, 1 - MIN_GROUP_ROWS / max(first.rows, second.rows))))
    return distance <= min(MAX_FINGERPRINT_DISTANCE, stats.binom.ppf(0.9999, FINGERPRINT_BITS, angle / math.pi))


def read_history(path: Path) -> list[HistoryEntry]:
    if not path.exists():
        return []
    with translate_read_errors(path), path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        try:
            rows = list(reader)
        except csv.Error as error:
            raise FormatError(f"{path} is not valid CSV: {error}. Restore it, or name a new history file.") from None
        if reader.fieldnames not in (None, COLUMNS):
            raise FormatError(f"{path} is not a monitoring history of this release. Name a new history file.")
    return [
        validate_model(
            HistoryEntry,
            {key: cell or None for key, cell in row.items()},
            source=f"{path}, row {number}",
            error_type=FormatError,
        )
        for number, row in enumerate(rows, start=2)
    ]


def _write_csv(path: Path, columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> None:
    with open_atomic(path) as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_plot(path: Path, entries: Sequence[HistoryEntry]) -> None:
    """Write the history with the column `day`, the days since its first entry, since DVC's line plots need a number."""
    rows = ({"day": (entry.date - entries[0].date).days} | entry.model_dump() for entry in entries)
    _write_csv(path, ["day", *COLUMNS], rows)


def record_entry(path: Path, entry: HistoryEntry, *, updates_date: bool) -> list[HistoryEntry]:
    """Add `entry`, and return the whole history by date. A batch that is on record keeps its first aggregates."""
    with translate_read_errors(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    with acquire_lock(path.with_name(f".{path.name}.lock"), holder=f"another run that writes {path}"):
        entries = read_history(path)
        for index, other in enumerate(entries):
            if (other.model, other.threshold) == (entry.model, entry.threshold) and is_same_batch(other, entry):
                names = (*_COMPARISON_FIELDS, *(["date"] if updates_date else []))
                entries[index] = other.model_copy(update={name: getattr(entry, name) for name in names})
                break
        else:
            entries.append(entry)
        entries.sort(key=lambda item: item.date)
        _write_csv(path, COLUMNS, map(dict, entries))
    return entries
