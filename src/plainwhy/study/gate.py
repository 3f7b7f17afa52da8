"""Validate each LLM in each role with Great Expectations."""

from collections.abc import Iterator, Mapping
from typing import get_args

from plainwhy.gates.suites import Rule, Suite, mean_at_least, mean_at_most, run_suites
from plainwhy.study.properties import METRICS, PROPERTIES, StudyRole
from plainwhy.study.settings import PRODUCTION_WRITER, PROJECT_TASK, SMALL_LLM, RoleLimits, StudyGate
from plainwhy.study.types import (
    ALL_MODELS,
    BaselineScores,
    FormatErrorCounts,
    RoleScores,
    RoleVerdict,
    StudiedLLM,
    Study,
    Trial,
)

_FIX = "Repair the prompt, choose another writer, or change the limit under study.gate."


def run_study_gate(tasks: dict[str, BaselineScores], trials: Mapping[str, dict[str, Trial]], gate: StudyGate) -> Study:
    """Return the study with its verdicts. `trials` is keyed by LLM, then by task."""
    roles: tuple[StudyRole, ...] = get_args(StudyRole)
    trials = _separate_small_llm(trials)
    suites = {
        (llm, role): list(
            _iter_suites(
                f"{llm} as {role}", {task: trial.roles[role] for task, trial in by_task.items()}, getattr(gate, role)
            )
        )
        for llm, by_task in trials.items()
        for role in roles
    }
    results = run_suites([suite for role_suites in suites.values() for suite in role_suites])

    def build_verdict(llm: str, role: StudyRole) -> RoleVerdict:
        names = {suite.name for suite in suites[llm, role]}
        role_results = [result for result in results if result.suite in names]
        passed = all(result.passed for result in role_results) if role_results else None
        return RoleVerdict(results=role_results, passed=passed)

    llms = {
        llm: StudiedLLM(
            spec=by_task[PROJECT_TASK].spec, trials=by_task, verdicts={role: build_verdict(llm, role) for role in roles}
        )
        for llm, by_task in trials.items()
    }
    return Study(tasks=tasks, llms=llms)


def _separate_small_llm(trials: Mapping[str, dict[str, Trial]]) -> Mapping[str, dict[str, Trial]]:
    """List the small LLM's trials under its own name, so that they never count for or against the writer."""
    writer_trials = trials.get(PRODUCTION_WRITER, {})
    small_trials = {task: trial.small_llm_trial for task, trial in writer_trials.items() if trial.small_llm_trial}
    if not small_trials:
        return trials
    writer_trials = {task: trial.model_copy(update={"small_llm_trial": None}) for task, trial in writer_trials.items()}
    return {**trials, PRODUCTION_WRITER: writer_trials, SMALL_LLM: small_trials}


def _iter_suites(suite_prefix: str, role_scores: Mapping[str, RoleScores], limits: RoleLimits) -> Iterator[Suite]:
    import pandas as pd

    """Yield the suites of one role. Error rates are pooled over tasks; metric limits apply to each task."""
    task_counts = [score.faults for score in role_scores.values() if score.faults]
    if not task_counts:
        return
    totals = sum(task_counts, FormatErrorCounts())
    for key, error_count, row_count, limit in (
        ("row_error_rate", totals.rows, totals.asked, limits.max_row_error_rate),
        ("column_error_rate", totals.columns, totals.returned, limits.max_column_error_rate),
        ("invalid_rate", totals.invalid, totals.returned, limits.max_invalid_rate),
    ):
        if limit is None:
            continue
        rule = Rule(key, METRICS[f"robustness.{key}"].label, mean_at_most("faulty", limit), _FIX)
        yield Suite(
            f"{suite_prefix}: {key}",
            pd.DataFrame({"faulty": [1] * error_count + [0] * (row_count - error_count)}),
            [rule],
        )
    for side, build_check, bounds in (
        ("least", mean_at_least, limits.at_least),
        ("most", mean_at_most, limits.at_most),
    ):
        for key, limit in bounds.items():
            scores = {task: score.scores.get(ALL_MODELS, {}).get(key) for task, score in role_scores.items()}
            # A limit on a metric that no task measured must fail.
            values = {task: score.value for task, score in scores.items() if score} or {"any task": None}
            for task, value in values.items():
                name = f"{PROPERTIES[key.partition('.')[0]].title} ({METRICS[key].label}) on {task}"
                rule = Rule(key, name, build_check("figure", limit, unit="grade"), _FIX)
                table = pd.DataFrame({"figure": [] if value is None else [value]}, dtype=float)
                yield Suite(f"{suite_prefix}: {key} at {side} on {task}", table, [rule])


def find_translator_failure(study: Study, phrasebook_sha256: str | None = None) -> str | None:
    """Return why the study withholds the stories: the writer failed as a translator, or with another phrasebook."""
    writer = study.llms[PRODUCTION_WRITER]
    if phrasebook_sha256 not in (None, writer.trials[PROJECT_TASK].phrasebook_sha256):
        return "The property study judged other wording than these stories have. Run: dvc repro"
    verdict = writer.verdicts["translator"]
    if verdict.passed is not False:
        return None
    lines = [f"- {result.describe_failure()}" for result in verdict.results if not result.passed]
    return "\n".join(
        [f"{writer.spec} failed the property study as a translator, so the stories are withheld.", *lines, _FIX]
    )
