"""Build the report of a monitoring run, and write its files."""

from datetime import UTC, date, datetime
from pathlib import Path

from plainwhy.data.limits import MIN_GROUP_ROWS
from plainwhy.data.schema import Schema
from plainwhy.files import write_json
from plainwhy.governance.monitoring.alerts import judge_statements, list_statements
from plainwhy.governance.monitoring.alignment import get_model_version
from plainwhy.governance.monitoring.batch import Batch, collect_vocabulary
from plainwhy.governance.monitoring.comparison import compare_batches
from plainwhy.governance.monitoring.history import build_entry, record_entry
from plainwhy.governance.monitoring.settings import MonitorSettings
from plainwhy.governance.monitoring.trends import build_trends
from plainwhy.governance.monitoring.types import Findings, MonitorReport
from plainwhy.governance.monitoring.vocabulary import AlertVocabulary
from plainwhy.governance.monitoring.writer import AlertWriter, format_amounts, format_shares
from plainwhy.governance.page import write_page

PAGE_NAME, JSON_NAME, HISTORY_NAME = "monitor.html", "monitor.json", "history.csv"
MIN_SENSITIVE_ROWS = 500  # with fewer, a change at the default limits usually goes undetected
_SETUP_NOTES = {
    "background": "The background changed, and every contribution is relative to it. So only the spread of the "
    "contributions is compared, top reasons are not, and a change in the decisions is not divided among features.",
    "units": "Contributions were in {baseline} and are now in {current}. So only their spread is compared, in standard "
    "deviations of each model's output, and a change in the decisions is not divided among features.",
    "outcome": "The two files explain different classes, so contributions and top reasons are not compared.",
}


def get_today() -> date:
    return datetime.now(UTC).date()


def build_report(
    baseline: Batch,
    current: Batch,
    settings: MonitorSettings,
    *,
    schema: Schema | None = None,
    history: Path | None = None,
    day: date | None = None,
) -> tuple[MonitorReport, AlertVocabulary]:
    """Compare and judge the batches, and record the run in `history`."""
    vocabulary = collect_vocabulary([baseline, current], schema)
    findings = compare_batches(baseline, current, vocabulary, settings)
    statements = list_statements(findings, vocabulary)
    verdict = judge_statements(statements, findings, settings)
    notes = [item.message for item in statements if item.topic == "setup" and settings.allow_setup_change]
    report = MonitorReport(
        **dict(verdict),
        date=day or get_today(),
        model=get_model_version(current.table),
        notes=notes + _list_notes(findings),
        findings=findings,
    )
    if history:
        entry = build_entry(current.table, findings, day=report.date, alert_count=len(report.alerts))
        report.history = record_entry(history, entry, updates_date=day is not None)
    return report, vocabulary


def _list_notes(findings: Findings) -> list[str]:
    notes = [_SETUP_NOTES[item.part].format(**dict(item)) for item in findings.setup if item.part in _SETUP_NOTES]
    if not findings.top_reasons and not {"background", "outcome"} & {item.part for item in findings.setup}:
        notes.append(
            f"Top reasons are not compared: that takes {MIN_GROUP_ROWS} decisions with a reason in each batch."
        )
    if any(item.condition == "set_aside" for item in findings.inputs):
        notes.append(
            "The other figures leave out the rows that were not explained, whose absence can itself shift them."
        )
    if (row_count := min(findings.baseline_rows, findings.current_rows)) < MIN_SENSITIVE_ROWS:
        notes.append(f"With {row_count} rows in the smaller batch, only large changes can be told from chance.")
    return notes


def write_report(
    report: MonitorReport, vocabulary: AlertVocabulary, *, page: Path, json_file: Path, title: str
) -> None:
    write_page(
        page,
        "monitor.html.j2",
        report,
        title=title,
        findings=report.findings,
        vocabulary=vocabulary,
        writer=report.findings and AlertWriter(report.findings, vocabulary),
        limits={criterion.key: criterion.threshold for criterion in report.criteria},
        trends=build_trends(report.history, vocabulary),
        format_shares=format_shares,
        format_amounts=format_amounts,
    )
    write_json(json_file, report)
