"""The functions of the monitoring stages."""

import logging
from dataclasses import replace
from pathlib import Path

import pandas as pd

from plainwhy.data.schema_io import load_schema
from plainwhy.evidence.attributions.explainer import sample_background
from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.builder import EvidenceBuilder
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.evidence.table_scoring import ScoredBatch
from plainwhy.files import write_jsonl
from plainwhy.governance.monitoring.alignment import SmallBatchError, get_model_version
from plainwhy.governance.monitoring.batch import read_batch
from plainwhy.governance.monitoring.history import read_history, write_plot
from plainwhy.governance.monitoring.report import build_report, get_today, write_report
from plainwhy.governance.monitoring.settings import MonitorParams
from plainwhy.governance.monitoring.types import MonitorReport
from plainwhy.governance.monitoring.vocabulary import AlertVocabulary
from plainwhy.stages.evidence import ModelSource
from plainwhy.stages.monitoring_definitions import MONITOR_PAGE

logger = logging.getLogger(__name__)


def build_baseline(
    *, source: ModelSource, baseline: Path, attributions: AttributionSettings, monitor: MonitorParams
) -> None:
    model_context = source.load()
    frame = sample_background(
        model_context.background.frame, AttributionSettings(background_rows=monitor.baseline_rows, seed=monitor.seed)
    )
    # Positions replace the ids, which monitoring does not need.
    row_count = len(frame)
    row_numbers = tuple(range(1, row_count + 1))
    rows = replace(
        model_context.background,
        frame=frame,
        ids=tuple(map(str, row_numbers)),
        row_numbers=row_numbers,
        extras=pd.DataFrame(index=frame.index),
        set_aside=(),
    )
    batch = ScoredBatch(
        rows, model_context.predictor.predict_scores(frame), [None] * row_count, model_context.get_ground_truth(rows)
    )
    builder = EvidenceBuilder.from_model_context(model_context, attributions, CounterfactualSettings(method="none"))
    write_jsonl(baseline, builder.build_evidence(batch))


def monitor_evidence(
    *,
    baseline: Path,
    evidence: Path,
    set_aside: Path,
    schema: Path,
    page: Path,
    drift: Path,
    plot: Path,
    monitor: MonitorParams,
    title: str,
) -> None:
    current = read_batch(evidence, set_aside)
    try:
        report, vocabulary = build_report(
            read_batch(baseline),
            current,
            monitor,
            schema=load_schema(schema),
            history=monitor.history,
            day=monitor.date,
        )
    except SmallBatchError as error:
        # A day with few decisions must not stop the pipeline.
        logger.warning(str(error))
        vocabulary, report = (
            AlertVocabulary(),
            MonitorReport(
                passed=True,
                alerts=[],
                criteria=[],
                date=monitor.date or get_today(),
                model=get_model_version(current.table),
                notes=["The batch or its baseline has too few decisions to compare."],
                findings=None,
                history=read_history(monitor.history) if monitor.history else [],
            ),
        )
    write_report(report, vocabulary, page=page, json_file=drift, title=title)
    write_plot(plot, report.history)
    if report.alerts:
        logger.warning(
            f"Drift was found, and {MONITOR_PAGE.path} lists the alerts. The first: {report.alerts[0].message}"
        )
