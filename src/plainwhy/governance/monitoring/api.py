"""`plainwhy.monitor`, which the command line also uses."""

import datetime
from collections.abc import Iterable
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from plainwhy.data.schema import Schema
from plainwhy.data.schema_io import load_schema
from plainwhy.evidence.types import Evidence
from plainwhy.files import FilePath
from plainwhy.governance.decision_table import build_decision_table
from plainwhy.governance.monitoring.batch import VOCABULARY_SAMPLE_ROWS, Batch, read_batch
from plainwhy.governance.monitoring.report import HISTORY_NAME, JSON_NAME, PAGE_NAME, build_report, write_report
from plainwhy.governance.monitoring.settings import MonitorSettings
from plainwhy.governance.monitoring.types import MonitorReport


def monitor(
    baseline: FilePath | Iterable[Evidence],
    current: FilePath | Iterable[Evidence],
    *,
    out: FilePath | None = None,
    settings: MonitorSettings | None = None,
    schema: FilePath | Schema | None = None,
    history: FilePath | None = None,
    date: datetime.date | None = None,
) -> MonitorReport:
    """Compare a batch of decisions with a baseline.

    Args:
        baseline: The path of an explanations or evidence file, or the explanations themselves.
        current: The batch to judge, in the same forms.
        out: The directory for monitor.html and monitor.json. By default neither is written.
        settings: The false alarm rate and the limits on effect sizes.
        schema: The vocabulary for features and classes. Only an evidence file lacks its own.
        history: The CSV file that the run's aggregates are added to. Defaults to history.csv in `out`.
        date: The batch's date in the history. Defaults to the day of its first run, in UTC.

    Returns:
        The verdict, the alerts with the most important first, the findings and the history.

    Raises:
        FileAccessError: A file cannot be read or written.
        FormatError: A record or the history is malformed.
        DataError: A batch has fewer than 20 decisions or mixes models, or the batches are of different decisions.
        ConfigError: `settings.ignore` names no feature.
    """
    report, vocabulary = build_report(
        _load_batch(baseline, "baseline"),
        _load_batch(current, "current"),
        settings or MonitorSettings(),
        schema=load_schema(Path(schema)) if isinstance(schema, str | PathLike) else schema,
        history=Path(history) if history else None if out is None else Path(out, HISTORY_NAME),
        day=date,
    )
    if out is not None:
        write_report(report, vocabulary, page=Path(out, PAGE_NAME), json_file=Path(out, JSON_NAME), title="Decisions")
    return report


def _load_batch(source: FilePath | Iterable[Evidence], name: str) -> Batch:
    if isinstance(source, str | PathLike):
        return read_batch(Path(source))
    records = iter(source)
    sample = list(islice(records, VOCABULARY_SAMPLE_ROWS))
    return Batch(name, build_decision_table(chain(sample, records), source=name), sample)
