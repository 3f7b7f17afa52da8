"""Measure how many first counterfactuals survive retraining with other seeds, beside DiCE and treecf.

`python -m benchmarks.advice TABLE.csv --target COLUMN --adverse LABEL` measures another table, with an inferred schema.
"""

import argparse
import time
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.counterfactual_peers import Changes, run_dice, run_treecf, select_valid_counterfactuals
from benchmarks.harness import Tool, format_number, print_header, print_row
from benchmarks.retraining import TABLES, fit_seeds, load_csv
from benchmarks.tasks import Task

ROW_COUNT, PEER_ROW_COUNT = 200, 40  # the peers take up to a second a row
HEADER = ("Table", "Tool", "Adverse rows", "Get one", "Survive retraining", "Changes", "CPU ms a row")


def run_plainwhy(task: Task, rows: pd.DataFrame, *, robust: bool) -> list[list[Changes]]:
    """Build the whole evidence, since advice must agree with the contributions."""
    from plainwhy import CounterfactualSettings, Explainer

    settings = CounterfactualSettings(robust=robust)
    explainer = Explainer(
        task.model, task.train_rows, schema=task.schema, outcome=1, threshold=task.threshold, counterfactuals=settings
    )
    return [[item.changes for item in record.counterfactuals] for record in explainer.explain(rows).explanations]


def run_peer(tool: Tool, task: Task, rows: pd.DataFrame) -> list[list[Changes]]:
    """Return the valid results of `tool`, fewest changes first."""
    return [
        sorted(select_valid_counterfactuals(counterfactuals, task, row), key=len)
        for (_, row), counterfactuals in zip(rows.iterrows(), tool(task, rows), strict=True)
    ]


TOOLS: dict[str, tuple[Tool, int]] = {
    "plainwhy": (partial(run_plainwhy, robust=True), ROW_COUNT),
    "nearest": (partial(run_plainwhy, robust=False), ROW_COUNT),
    "DiCE": (partial(run_peer, run_dice), PEER_ROW_COUNT),
    "treecf": (partial(run_peer, run_treecf), PEER_ROW_COUNT),
}


def measure_survival(retrained: Sequence[Task], rows: pd.DataFrame, results: list[list[Changes]]) -> float:
    """Return the share of (first counterfactual, retrained model) pairs in which the decision is still favorable."""
    changed_rows = [{**row, **found[0]} for (_, row), found in zip(rows.iterrows(), results, strict=True) if found]
    if not changed_rows:
        return np.nan
    frame = pd.DataFrame(changed_rows).astype(rows.dtypes)
    return float(np.mean([~task.predict_adverse(frame) for task in retrained]))


def print_results(tasks: Sequence[Task], tool_names: Collection[str] = tuple(TOOLS)) -> None:
    task, *retrained = tasks
    adverse_rows = task.test_rows[task.predict_adverse(task.test_rows)]
    for tool_name in tool_names:
        tool, row_count = TOOLS[tool_name]
        # The peers' adapters take no missing values.
        rows = adverse_rows.dropna() if row_count == PEER_ROW_COUNT else adverse_rows
        rows, start_time = rows.head(row_count).reset_index(drop=True), time.process_time()
        results = tool(task, rows)
        milliseconds = 1000 * (time.process_time() - start_time) / len(rows)
        print_row(
            task.name,
            tool_name,
            len(rows),
            f"{np.mean(list(map(bool, results))):.0%}",
            f"{measure_survival(retrained, rows, results):.0%}",
            f"{np.mean([len(found[0]) for found in results if found] or [np.nan]):.2f}",
            format_number(milliseconds),
        )


def main() -> None:
    print_header(*HEADER)
    for name, (load_dataset, estimator_name, threshold) in TABLES.items():
        print_results(fit_seeds(name, load_dataset(), estimator_name, threshold))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.advice", description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--target", required=True)
    parser.add_argument("--adverse", required=True, help="the target's adverse value")
    parser.add_argument("--ignore", nargs="+", default=[], help="columns that are no inputs, such as an id")
    parser.add_argument("--dictionary", type=Path)
    parser.add_argument("--estimator", choices=("lightgbm", "xgboost", "forest"), default="lightgbm")
    parser.add_argument("--threshold", type=float, default=0.5)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    args = parser.parse_args()
    dataset = load_csv(
        args.table, target=args.target, adverse=args.adverse, dictionary=args.dictionary, ignored=args.ignore
    )
    print_header(*HEADER)
    print_results(fit_seeds(args.table.stem, dataset, args.estimator, args.threshold), args.tools)
