"""Time counterfactuals against treecf and DiCE, on the same held-out models, rows and constraints.

plainwhy runs with its defaults: up to three robust results and the nearest one. Each peer is asked for one result.
Every time includes the tool's setup for the model, and excludes its imports.
"""

from functools import partial
from statistics import mean

import numpy as np
import pandas as pd

from benchmarks.counterfactual_peers import Changes, run_dice, run_treecf, select_valid_counterfactuals
from benchmarks.harness import (
    choose_size,
    format_number,
    format_verdict,
    measure_tool,
    print_header,
    print_row,
    report_failure,
)
from benchmarks.tasks import Task, get_task
from plainwhy import CounterfactualSettings, Explainer

TASK_NAMES = ("Lending, forest", "Loans, XGBoost", "Flights, LightGBM", "Synthetic, boosting")
ROW_COUNT, DICE_ROW_COUNT = 40, 5
TIMEOUT_SECONDS, DICE_TIMEOUT_SECONDS = 60, 20  # DiCE has no limit of its own on a row that it cannot solve
MAX_CHANGES, MIN_SPEEDUP = CounterfactualSettings().max_changes, 2
HEADER = ("Task", "Tool", "Rows", "ms a row", "Solved", f"In {MAX_CHANGES} changes", "Changes", "Speed against treecf")


def compute_contributions(task: Task, rows: pd.DataFrame) -> np.ndarray:
    """Return the contributions that advice must agree with. They belong to the attributions, so they are not timed."""
    settings = CounterfactualSettings(method="none")
    explainer = Explainer(
        task.model, task.train_rows, schema=task.schema, outcome=1, threshold=task.threshold, counterfactuals=settings
    )
    records = [
        {item.feature: item.contribution * (abs(item.contribution) > item.noise) for item in record.contributions}
        for record in explainer.explain(rows).explanations
    ]
    return pd.DataFrame(records)[list(rows)].to_numpy()


def run_plainwhy(contributions: np.ndarray, task: Task, rows: pd.DataFrame) -> tuple[list[list[Changes]], ...]:
    """Return each row's advice, and also its nearest counterfactual, from one search."""
    from plainwhy.evidence.counterfactuals.generator import CounterfactualGenerator
    from plainwhy.models.compiled.scorer import build_compiled_scorer

    predictor = task.build_predictor()
    compiled = build_compiled_scorer(predictor, task.background)
    generator = CounterfactualGenerator(predictor, task.train_rows, CounterfactualSettings(), compiled)
    results = generator.generate(rows, predictor.predict_scores(rows), contributions[: len(rows)])
    advice = [[item.changes for item in result.counterfactuals] for result in results]
    return advice, [[result.nearest.changes] if result.nearest else [] for result in results]


def count_changes(task: Task, rows: pd.DataFrame, results: list[list[Changes]]) -> list[int]:
    """Return the fewest changes among the valid results of each row that has any."""
    valid_by_row = (
        select_valid_counterfactuals(counterfactuals, task, row)
        for (_, row), counterfactuals in zip(rows.iterrows(), results, strict=True)
    )
    return [min(map(len, counterfactuals)) for counterfactuals in valid_by_row if counterfactuals]


def print_tool(task: Task, name: str, row_count: int, seconds: float, change_counts: list[int], *cells: str) -> None:
    solved_counts = len(change_counts), sum(count <= MAX_CHANGES for count in change_counts)
    milliseconds, mean_changes = format_number(1000 * seconds / row_count), f"{mean(change_counts or [np.nan]):.2f}"
    print_row(task.name, name, row_count, milliseconds, *solved_counts, mean_changes, *(cells or [""] * 3))


def measure_task(task: Task) -> None:
    rows = task.test_rows[task.predict_adverse(task.test_rows)].head(choose_size(ROW_COUNT, 4)).reset_index(drop=True)
    ours = measure_tool(partial(run_plainwhy, compute_contributions(task, rows)), task, rows, timeout=TIMEOUT_SECONDS)
    treecf = measure_tool(run_treecf, task, rows, timeout=TIMEOUT_SECONDS)
    if ours is None or treecf is None:
        raise TimeoutError(f"{'treecf' if ours else 'plainwhy'} exceeded {TIMEOUT_SECONDS} s or the memory limit.")
    treecf_counts, speedup = count_changes(task, rows, treecf.output), treecf.warm_seconds / ours.warm_seconds
    advice_counts, nearest_counts = (count_changes(task, rows, results) for results in ours.output)
    verdict = format_verdict(speedup >= MIN_SPEEDUP and len(advice_counts) >= len(treecf_counts))
    cells = f"{format_number(speedup)}x", f"{MIN_SPEEDUP}x, {len(treecf_counts)} solved", verdict
    print_tool(task, "plainwhy, advice", len(rows), ours.warm_seconds, advice_counts, *cells)
    print_tool(task, "plainwhy, nearest (same run)", len(rows), ours.warm_seconds, nearest_counts)
    print_tool(task, "treecf", len(rows), treecf.warm_seconds, treecf_counts)
    rows = rows.head(DICE_ROW_COUNT)
    if dice := measure_tool(run_dice, task, rows, timeout=DICE_TIMEOUT_SECONDS):
        print_tool(task, "DiCE", len(rows), dice.warm_seconds, count_changes(task, rows, dice.output))
    else:
        print_row(task.name, "DiCE", len(rows), f"over {DICE_TIMEOUT_SECONDS} s in all", *[""] * 6)


def main() -> None:
    print_header(*HEADER, "Target", "Met")
    for task_name in TASK_NAMES:
        with report_failure(task_name):
            measure_task(get_task(task_name))
