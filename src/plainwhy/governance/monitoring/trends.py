"""The coordinates of the page's trend charts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from plainwhy.data.formatting import format_number
from plainwhy.governance.monitoring.types import HistoryEntry
from plainwhy.governance.monitoring.vocabulary import AlertVocabulary
from plainwhy.governance.monitoring.writer import quote_text

LEFT, RIGHT, TOP, BOTTOM = 56, 290, 10, 90  # of the plot area, in the chart's viewBox


@dataclass(frozen=True)
class TrendPoint:
    x: float
    y: float
    entry: HistoryEntry
    label: str
    has_new_model: bool


@dataclass(frozen=True)
class Trend:
    title: str
    points: list[TrendPoint]
    low_label: str
    high_label: str


def build_trends(history: Sequence[HistoryEntry], vocabulary: AlertVocabulary) -> list[Trend]:
    """Return the charts that have at least two points."""
    if not history:
        return []

    def format_percent(share: float) -> str:
        return format_number(100 * share, "%", digits=3)

    def format_effect(effect: float) -> str:
        return format_number(effect, digits=2)

    def format_estimate(estimate: float) -> str:
        return format_number(estimate, vocabulary.estimate_unit, digits=3)

    decision = history[-1].decision
    same_class = [entry for entry in history if entry.decision == decision]
    label = quote_text(vocabulary.class_labels.get(decision or "", decision))
    trends = [
        _build_trend("Average estimate", same_class, "mean_decision", format_estimate)
        if decision is None
        else _build_trend(f"Share of {label} decisions", same_class, "mean_decision", format_percent),
        _build_trend("Missing values", history, "missing_share", format_percent),
        _build_trend("Input drift", history, "input_drift", format_effect),
        _build_trend("Contribution drift", history, "contribution_drift", format_effect),
    ]
    return [trend for trend in trends if trend]


def _build_trend(
    title: str, entries: Sequence[HistoryEntry], field: str, format_value: Callable[[float], str]
) -> Trend | None:
    if len(entries) < 2:
        return None
    values = [getattr(entry, field) for entry in entries]
    low, high = min(0, *values), max(0, *values)
    offsets = [(entry.date - entries[0].date).days for entry in entries]
    offsets = offsets if offsets[-1] else list(range(len(entries)))
    points = [
        TrendPoint(
            x=round(LEFT + (RIGHT - LEFT) * offset / offsets[-1], 1),
            y=round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low or 1), 1),
            entry=entry,
            label=format_value(value),
            has_new_model=entry.model != previous.model,
        )
        for entry, previous, offset, value in zip(entries, [entries[0], *entries], offsets, values, strict=False)
    ]
    return Trend(title, points, format_value(low), format_value(high) if high > low else "")
