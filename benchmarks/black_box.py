"""Benchmark model-agnostic attributions against shap's PermutationExplainer, at equal or lower error."""

from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.harness import choose_size, format_number, format_verdict, measure_tool, print_header, print_row
from benchmarks.tasks import Task, build_task, generate_wide_dataset, get_task
from benchmarks.tree_peers import time_fastest
from benchmarks.trees import run_plainwhy

# plainwhy is imported within functions, so that a cold run includes that time.
if TYPE_CHECKING:
    from plainwhy.evidence.attributions.explainer import Attributions

WIDE_ROW_COUNT, PEER_ROW_COUNT = 10, 5
COLUMN_COUNTS, MAX_WIDTH_RATIO = (30, 300), 15
HELD_OUT_TASKS = (
    "Lending, forest",
    "Flights, forest",
)  # their exact values are probabilities, like sampled ones


def run_permutation_explainer(task: Task, rows: pd.DataFrame) -> np.ndarray:
    import shap

    # shap cannot mask strings, so encode every value as an integer.
    all_rows = pd.concat([task.background, rows])
    codes, levels = zip(*(pd.factorize(values.to_numpy()) for _, values in all_rows.items()), strict=True)
    encoded_background, encoded_rows = np.split(np.column_stack(codes).astype(float), [len(task.background)])

    def predict_scores(masked_rows: np.ndarray) -> np.ndarray:
        columns = {name: levels[index][masked_rows[:, index].astype(int)] for index, name in enumerate(rows)}
        frame = pd.DataFrame({name: pd.Series(values, dtype=values.dtype) for name, values in columns.items()})
        return task.model.predict_proba(frame)[:, 1]

    return shap.PermutationExplainer(predict_scores, encoded_background, seed=0)(encoded_rows, silent=True).values


def predict_opaquely(model: Any, rows: pd.DataFrame) -> np.ndarray:
    """Hide the model's trees, so that plainwhy calls it for every hybrid, as shap does."""
    return model.predict_proba(rows)


def compute_rmse(values: np.ndarray, exact_values: np.ndarray) -> float:
    return float(np.sqrt(np.mean((values - exact_values) ** 2)))


def time_sampled_row(task: Task, **settings: str) -> tuple["Attributions", float]:
    """Return the attributions of some rows, and the CPU seconds per warm row."""
    from plainwhy.evidence.attributions.explainer import ShapleyExplainer
    from plainwhy.evidence.attributions.settings import AttributionSettings

    explainer = ShapleyExplainer(task.build_predictor(), task.train_rows, AttributionSettings(**settings))
    assert explainer.method == "sampled permutations"
    row_count = choose_size(WIDE_ROW_COUNT, 2)
    rows, output_indices = task.sample_rows(row_count), np.ones(row_count, dtype=np.intp)
    explainer.explain(rows.head(1), output_indices[:1])
    attributions, seconds = time_fastest(explainer.explain, rows, output_indices)
    assert attributions.is_additive.all()
    return attributions, seconds / row_count


def count_equal_reasons(actual: "Attributions", expected: "Attributions") -> int:
    """Count the rows in which every contribution that a story may state has the same value in both."""
    return int(np.isclose(select_reasons(actual), select_reasons(expected), rtol=0, atol=1e-12).all(axis=1).sum())


def select_reasons(attributions: "Attributions") -> np.ndarray:
    """Return the values, with 0 for each that is within its noise, too small, or not among the largest of its sign."""
    from plainwhy.stories.plan import MAX_REASONS, MIN_RELATIVE_CONTRIBUTION

    values = np.where(np.abs(attributions.values) > attributions.noise, attributions.values, 0)
    ranks = np.where(values < 0, values.argsort().argsort(), (-values).argsort().argsort())
    is_large = np.abs(values) >= MIN_RELATIVE_CONTRIBUTION * np.abs(values).max(axis=1, keepdims=True)
    return values * (is_large & (ranks < MAX_REASONS["long"]))


def print_width_table() -> None:
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.neural_network import MLPClassifier

    time_headers = (f"CPU ms a row, {column_count} columns" for column_count in COLUMN_COUNTS)
    print_header("Model", *time_headers, "Ratio", "Target", "Met", "Rows with the reasons of full sampling")
    for name, estimator in {
        "calibrated boosting": CalibratedClassifierCV(HistGradientBoostingClassifier(max_bins=63, max_iter=30), cv=3),
        "network": MLPClassifier((32,), early_stopping=True, random_state=0),
    }.items():
        seconds = []
        for column_count in COLUMN_COUNTS:
            task = build_task(name, partial(generate_wide_dataset, column_count, seed=1), estimator, 0.5)
            attributions, row_seconds = time_sampled_row(task)
            seconds.append(row_seconds)
        equal_count = count_equal_reasons(attributions, time_sampled_row(task, method="permutation")[0])
        ratio = seconds[1] / seconds[0]
        print_row(
            name,
            *map(format_number, (1000 * seconds[0], 1000 * seconds[1], ratio)),
            MAX_WIDTH_RATIO,
            format_verdict(ratio <= MAX_WIDTH_RATIO),
            f"{equal_count} of {len(attributions.values)}",
        )


def print_peer_rows(task: Task) -> None:
    rows = task.sample_rows(choose_size(PEER_ROW_COUNT, 2))
    exact_values = run_plainwhy(task, rows)
    shap_measurement = measure_tool(run_permutation_explainer, task, rows)
    assert shap_measurement, "shap exceeded MAX_MEMORY_GIGABYTES"
    max_rmse = compute_rmse(shap_measurement.output, exact_values)
    opaque_task = replace(task, model=partial(predict_opaquely, task.model))
    for permutation_count in count(4, 2):
        tool = partial(run_plainwhy, method="permutation", permutations=permutation_count)
        if compute_rmse(tool(task, rows), exact_values) <= max_rmse:
            break
    measurements = {
        f"plainwhy, {permutation_count} orders": measure_tool(tool, opaque_task, rows),
        "shap": shap_measurement,
    }
    for tool_name, measurement in measurements.items():
        assert measurement, f"{tool_name} exceeded MAX_MEMORY_GIGABYTES"
        values, cold_seconds, warm_seconds, peak_gigabytes = measurement
        cells = map(format_number, (cold_seconds, 1000 * warm_seconds / len(rows), peak_gigabytes))
        print_row(task.name, tool_name, *cells, f"{compute_rmse(values, exact_values):.5f}")


def main() -> None:
    with threadpool_limits(1):  # idle BLAS and OpenMP threads would count as CPU time
        print_width_table()
    print_header("Task", "Tool", "Cold (s)", "ms a row", "Peak (GB)", "Root mean square error")
    for task_name in HELD_OUT_TASKS:
        print_peer_rows(get_task(task_name))


if __name__ == "__main__":
    main()
