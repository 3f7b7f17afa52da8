"""The expectations that stories must meet before release."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from more_itertools import chunked

from plainwhy.gates.metrics_table import MetricsTable
from plainwhy.gates.results import GateMetrics, GateVerdict
from plainwhy.gates.settings import GateSettings
from plainwhy.gates.story_metrics import StoryMetrics
from plainwhy.gates.story_rules import build_story_rules
from plainwhy.gates.suites import Rule, Suite, has_rows, mean_at_least, mean_at_most, run_suites
from plainwhy.spool import count_per_chunk
from plainwhy.stories.explanation import Attempt

if TYPE_CHECKING:
    import pandas as pd

    from plainwhy.data.set_aside import SetAsideRow

# With fewer attempts, an ordinary LLM can fail every one.
DEFAULT_FAILED_CHECK_RATE, MIN_JUDGED_ATTEMPTS = 0.95, 20

_FIX_WRITER = "Repair the prompt or choose another writer."


def run_gate(
    metrics: Iterable[StoryMetrics],
    *,
    attempts: Sequence[Attempt],
    set_aside: Sequence["SetAsideRow"],
    llm_expected: bool,
    settings: GateSettings,
    stories_sha256: str,
) -> GateVerdict:
    stories = MetricsTable(metrics)

    def iter_suites() -> Iterator[Suite]:
        yield _build_attempts_suite(attempts, settings, llm_expected=llm_expected)
        yield _build_llm_share_suite(stories, settings, llm_expected=llm_expected)
        yield from _iter_story_suites(stories, settings)
        yield _build_rows_suite(stories.row_count, len(set_aside), settings)
        yield _build_mismatch_suite(stories, settings)

    results = run_suites(iter_suites())
    figures = GateMetrics.model_validate({result.key: result.figure for result in results})
    return GateVerdict(stories_sha256=stories_sha256, results=results, figures=figures)


def _build_attempts_suite(attempts: Sequence[Attempt], settings: GateSettings, *, llm_expected: bool) -> Suite:
    import pandas as pd

    failure_limits = {
        "missing": ("Answers missing", settings.max_missing_rate),
        "extra": ("Answers that nobody asked for", settings.max_extra_rate),
        "invalid": ("Answers that could not be used", settings.max_invalid_rate),
        "failed_check": ("Answers that failed the fact check", _get_failed_check_limit(attempts, settings)),
    }
    table = pd.DataFrame(
        {failure: [int(attempt.result == failure) for attempt in attempts] for failure in failure_limits}
    )
    rules = [Rule("attempts", "First attempts", has_rows(), "Run the wording stage again.", llm_expected)]
    rules += [
        Rule(
            f"{failure}_rate",
            name,
            mean_at_most(failure, 1 if limit is None else limit),
            _FIX_WRITER,
            llm_expected and limit is not None,
        )
        for failure, (name, limit) in failure_limits.items()
    ]
    return Suite("The writer, before repair", table, rules)


def _get_failed_check_limit(attempts: Sequence[Attempt], settings: GateSettings) -> float | None:
    if settings.max_failed_check_rate is not None:
        return settings.max_failed_check_rate
    return DEFAULT_FAILED_CHECK_RATE if len(attempts) >= MIN_JUDGED_ATTEMPTS else None


def _build_llm_share_suite(stories: MetricsTable, settings: GateSettings, *, llm_expected: bool) -> Suite:
    by_llm, drafted, reasons = map(stories.compute_sum, ("by_llm", "drafted", "reasons"))
    table = _build_indicator_table("by_llm", true_count=by_llm, false_count=drafted - by_llm)
    applies = llm_expected and settings.min_llm_share is not None and not (table.empty and reasons)
    check = mean_at_least("by_llm", settings.min_llm_share or 0)
    rule = Rule("llm_share", "Reasons in the LLM's own words", check, _FIX_WRITER, applies)
    return Suite("The writer, after repair", table, [rule])


def _iter_story_suites(stories: MetricsTable, settings: GateSettings) -> Iterator[Suite]:
    """Yield the rules in groups, each with only its own columns. A small batch is one group."""
    rules = build_story_rules(settings, has_grade=not stories.row_count or bool(stories.compute_sum("has_grade")))
    for group in chunked(rules, count_per_chunk(stories.row_count)):
        yield Suite(
            "The stories", stories.load_columns(rule.check.arguments.get("column", "id") for rule in group), group
        )


def _build_rows_suite(explained_count: int, set_aside_count: int, settings: GateSettings) -> Suite:
    check = mean_at_most("set_aside", settings.max_set_aside_share)
    rule = Rule("set_aside_share", "Rows set aside", check, "Correct the rows that the report lists.")
    return Suite(
        "The rows", _build_indicator_table("set_aside", true_count=set_aside_count, false_count=explained_count), [rule]
    )


def _build_mismatch_suite(stories: MetricsTable, settings: GateSettings) -> Suite:
    table = stories.load_columns(["mismatch"]).dropna().astype(int)
    rule = Rule(
        "mismatch_share",
        "Decisions that differ from the recorded one",
        mean_at_most("mismatch", settings.max_mismatch_share),
        "Use the model and the threshold that made the recorded decisions.",
        not table.empty,
    )
    return Suite("Production's records", table, [rule])


def _build_indicator_table(column: str, *, true_count: int, false_count: int) -> "pd.DataFrame":
    import numpy as np
    import pandas as pd

    return pd.DataFrame({column: np.repeat(np.array([1, 0], dtype=np.int8), [true_count, false_count])})
