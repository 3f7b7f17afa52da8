"""Write metrics.json and the plot tables. They are committed to git, so they contain only aggregates."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pydantic_core import to_json

from plainwhy.evidence.model_metrics import ModelQuality
from plainwhy.files import open_atomic, write_text
from plainwhy.gates import GateVerdict
from plainwhy.report.study_report import build_property_metrics
from plainwhy.report.summary import BatchSummary, HistogramBin
from plainwhy.study.types import Study


def write_metrics(
    path: Path,
    *,
    summary: BatchSummary,
    verdict: GateVerdict,
    quality: ModelQuality,
    usage: Mapping[str, float | None],
    study: Study | None,
    min_rows: int,
) -> None:
    def suppress_small(figures: Mapping[str, float | None], row_count: int) -> dict[str, float | None]:
        return dict(figures) if row_count >= min_rows else dict.fromkeys(figures)

    gate_metrics = verdict.figures
    metrics = {
        "stories": gate_metrics.model_dump(include={"count", "llm_share", "flesch_kincaid"}),
        "gate": {"passed": verdict.passed, "failed_expectations": len(verdict.failures)},
        "model": {"rows": quality.count, **suppress_small(quality.scores, quality.count)},
        "rows": {
            "set_aside_share": gate_metrics.set_aside_share,
            **suppress_small({"mismatch_share": gate_metrics.mismatch_share}, summary.compared),
        },
        "counterfactuals": {
            "searched": summary.searched,
            **suppress_small({"found_share": summary.found_share}, summary.searched),
        },
        "writer": gate_metrics.model_dump(
            include={"attempts", "missing_rate", "extra_rate", "invalid_rate", "failed_check_rate"}
        ),
        "usage": dict(usage),
    }
    if study:
        metrics["properties"] = build_property_metrics(study)
    write_text(path, to_json(metrics, indent=2, inf_nan_mode="null").decode() + "\n")


def write_plots(directory: Path, summary: BatchSummary, *, min_rows: int) -> None:
    _write_table(
        directory / "importance.csv",
        ("feature", "mean_abs_contribution"),
        (
            (_escape_formula(importance.feature), f"{importance.mean_abs_contribution:.6g}")
            for importance in summary.importances
            if len(summary.scores) >= min_rows
        ),
    )
    _write_table(directory / "scores.csv", ("score", "rows"), _merge_small_bins(summary.histogram, min_rows))


def _merge_small_bins(bins: Sequence[HistogramBin], min_rows: int) -> list[tuple[float, int]]:
    """Return each bin's lower edge and row count, after merging adjacent bins until each has `min_rows`."""
    merged: list[tuple[float, int]] = []
    for bin in bins:
        low, row_count = merged.pop() if merged and merged[-1][1] < min_rows else (bin.low, 0)
        merged.append((low, row_count + bin.rows))
    if merged and merged[-1][1] < min_rows:
        _, remainder = merged.pop()
        merged[-1:] = [(low, row_count + remainder) for low, row_count in merged[-1:]]
    return merged


def _escape_formula(cell: str) -> str:
    """Prefix a cell that a spreadsheet would evaluate as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with open_atomic(path) as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])
