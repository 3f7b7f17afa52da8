"""`plainwhy monitor`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from plainwhy.cli.store_options import escape_control_characters


def monitor_batch(
    baseline: Annotated[Path, Option(metavar="FILE.jsonl", help="The explanations or evidence to compare with.")],
    current: Annotated[Path, Option(metavar="FILE.jsonl", help="The batch to judge.")],
    out: Annotated[Path, Option(metavar="DIR", help="The directory for monitor.html and monitor.json.")],
    history: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Each run's aggregates. Default: DIR/history.csv.")
    ] = None,
    date: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="The batch's date. Default: today.")] = None,
    schema: Annotated[Path | None, Option(help="A schema.yaml, for the labels that an evidence file lacks.")] = None,
    ignore: Annotated[str, Option(metavar="COL,COL", help="Inputs that are expected to change, such as a date.")] = "",
    false_alarm_rate: Annotated[
        float | None, Option(help="The share of unchanged batches that may alert. Default: 0.05.")
    ] = None,
    max_input_drift: Annotated[float | None, Option(help="Cohen's h. Default: 0.2.")] = None,
    max_decision_drift: Annotated[float | None, Option(help="Cohen's h, or standard deviations. Default: 0.1.")] = None,
    max_contribution_drift: Annotated[
        float | None, Option(help="Standard deviations of the output. Default: 0.1.")
    ] = None,
    max_top_reason_drift: Annotated[float | None, Option(help="Cohen's h. Default: 0.2.")] = None,
    allow_setup_change: Annotated[
        bool, Option("--allow-setup-change", help="Report a new model, threshold or feature set without an alert.")
    ] = False,
) -> None:
    """Compare a batch of decisions with a baseline. Exits 0 if it passes, 1 on alerts, 2 on unusable input."""
    from plainwhy.files import validate_model
    from plainwhy.governance.monitoring.api import monitor
    from plainwhy.governance.monitoring.report import PAGE_NAME
    from plainwhy.governance.monitoring.settings import MonitorSettings

    flags = {
        "false_alarm_rate": false_alarm_rate,
        "max_input_drift": max_input_drift,
        "max_decision_drift": max_decision_drift,
        "max_contribution_drift": max_contribution_drift,
        "max_top_reason_drift": max_top_reason_drift,
        "allow_setup_change": allow_setup_change,
        "ignore": [name.strip() for name in ignore.split(",") if name.strip()],
    }
    given_flags = {name: value for name, value in flags.items() if value is not None}
    settings = validate_model(MonitorSettings, given_flags, source="plainwhy monitor")
    report = monitor(
        baseline,
        current,
        out=out,
        settings=settings,
        schema=schema,
        history=history,
        date=date.date() if date else None,
    )
    for line in [*(alert.message for alert in report.alerts), *report.notes]:
        print(escape_control_characters(line))
    print(f"{'No drift beyond the limits' if report.passed else 'Drift was found'}. The report is {out / PAGE_NAME}.")
    if not report.passed:
        raise Exit(1)
