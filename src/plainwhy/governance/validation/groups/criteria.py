"""The criteria on disparities and on protected inputs as reasons."""

from collections.abc import Collection, Iterator, Sequence

from plainwhy.data.raw_table import normalize_header
from plainwhy.governance.validation.groups.types import Disparity, GapSource, GroupReport, ProtectedReason
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.governance.validation.wording import Wording, format_share
from plainwhy.governance.verdict import Criterion, Measurement

NAMED_SOURCES = 2  # beyond any proxy
SHARED_GAP_NOTE = " The champion has this gap too, so it is no reason against promotion."


def build_group_criteria(
    groups: Sequence[GroupReport],
    protected: Sequence[ProtectedReason],
    settings: ValidationSettings,
    wording: Wording,
    *,
    shared_gaps: Collection[str] = (),
) -> Iterator[Criterion]:
    """`shared_gaps` names the columns whose gap a champion has too."""
    limit = settings.min_rate_ratio
    disparities = [
        Measurement(
            item.ratio.high,
            report.column,
            _describe_disparity(report, item, limit or 0, wording)
            + (SHARED_GAP_NOTE if report.column in shared_gaps else ""),
        )
        for report in groups
        if (item := report.disparity)
    ]
    name = "Ratio between groups, high end of its interval"
    yield Criterion("disparity", name, "disparity", "at least", limit, sorted(disparities, key=lambda m: m.figure))
    limit = settings.max_protected_reason_share
    reasons = [
        Measurement(
            max(share.low for share in (item.told_share, item.group_told_share) if share),
            item.feature,
            _describe_protected_reason(item, limit or 0),
        )
        for item in protected
    ]
    name = "A protected input as a reason, low end of its interval"
    yield Criterion("protected_reason", name, "protected_reason", "at most", limit, reasons)


def format_column_name(name: str, description: str) -> str:
    """Return the description, with the column's name if that says more."""
    return description if normalize_header(name) == normalize_header(description) else f"{description} ({name})"


def _describe_disparity(report: GroupReport, item: Disparity, limit: float, wording: Wording) -> str:
    if item.decision is None:
        figures = (
            f"the mean estimate is {wording.format_estimate(item.higher)} for “{item.higher_group}” and "
            f"{wording.format_estimate(item.lower)} for “{item.lower_group}”"
        )
    else:
        figures = (
            f"the result is “{item.decision}” for {format_share(item.higher)} of the group “{item.higher_group}” and "
            f"{format_share(item.lower)} of the group “{item.lower_group}”"
        )
    message = (
        f"By {format_column_name(report.column, report.description)}, {figures}: a ratio of {item.ratio.value:.2f} "
        f"({item.ratio.low:.2f} to {item.ratio.high:.2f}; the limit is {limit:g})."
    )
    named = [source for rank, source in enumerate(item.sources) if rank < NAMED_SOURCES or source.is_proxy]
    if named:
        offset = "; other inputs narrow it" if sum(source.share for source in named) > 1.005 else ""
        message += f" Of the gap in score, {' and '.join(map(_describe_source, named))}{offset}."
    if proxies := [source.description for source in named if source.is_proxy]:
        message += f" Likely {'proxies' if proxies[1:] else 'proxy'} for the group: {', '.join(proxies)}."
    return message


def _describe_source(source: GapSource) -> str:
    return f"{source.share:.0%} comes from {format_column_name(source.feature, source.description)}"


def _describe_protected_reason(item: ProtectedReason, limit: float) -> str:
    message = (
        f"A protected input, {format_column_name(item.feature, item.description)}, is a stated reason for "
        f"{format_share(item.told_share.value)} of {'adverse decisions' if item.is_adverse_only else 'all results'}"
    )
    if item.group_told_share and item.group_told_share.value > item.told_share.value:
        message += f", and for {format_share(item.group_told_share.value)} of those in the group “{item.group}”"
    return f"{message} (the limit is {100 * limit:g}%)."
