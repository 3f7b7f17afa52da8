"""Benchmark exact tree attributions against shap, shapiq and woodelf-explainer, in CPU seconds on one thread.

Times include each tool's set-up, but no imports or compilation. plainwhy has two figures. "Same work" is what the peers
do: read the estimator's trees, and compute the base value and the values of encoded rows. "With proof" is what the
product does: it also traces and encodes the raw columns, and verifies the background and every row on the user's
pipeline. Figures in parentheses are extrapolated, as `tree_peers.py` describes.

`python -m benchmarks.trees` can select tasks and sizes. SHAPIQ_PYTHON is the interpreter of an environment with
shapiq 1.8 and this environment's versions of the model libraries; without it, shapiq is left out.
"""

import argparse
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.harness import (
    call_in_subprocess,
    choose_size,
    format_number,
    format_verdict,
    get_peak_gigabytes,
    print_header,
    print_row,
)
from benchmarks.tasks import Task, get_task
from benchmarks.tree_peers import Timing, time_cpu, time_fastest

HELD_OUT_TASKS = ("Lending, forest", "Flights, LightGBM")
TARGET_LEAD = 3
PEER_TIMEOUT_SECONDS = 150  # for one task's grid
PEER_INTERPRETERS = {"shap": sys.executable, "shapiq": os.environ.get("SHAPIQ_PYTHON"), "woodelf": sys.executable}
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")


class Grid(NamedTuple):
    background_sizes: Sequence[int]
    batch_sizes: Sequence[int]


class CellTiming(NamedTuple):
    same_work_seconds: float
    with_proof_seconds: float
    model_seconds: float  # the part of `with_proof_seconds` in the model's predict_proba


def run_plainwhy(task: Task, rows: pd.DataFrame, background: pd.DataFrame | None = None, **settings: Any) -> np.ndarray:
    """Compute attributions, including their verification against the model, which the peers do not perform."""
    from plainwhy.evidence.attributions.explainer import ShapleyExplainer
    from plainwhy.evidence.attributions.settings import AttributionSettings

    background = task.background if background is None else background
    attribution_settings = AttributionSettings(background_rows=len(background), **settings)
    explainer = ShapleyExplainer(task.build_predictor(), background, attribution_settings)
    attributions = explainer.explain(rows, np.ones(len(rows), dtype=np.intp))
    assert attributions.is_additive.all()
    return attributions.values


def compute_encoded_values(estimator: Any, rows: np.ndarray, background: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the values of encoded `rows`, with one player per encoded column, and the base value up to a constant."""
    from plainwhy.evidence.attributions.tree_shap import TreeShap
    from plainwhy.models.adapters import get_adapter
    from plainwhy.models.compiled.ensemble import concatenate_trees
    from plainwhy.models.compiled.traversal import get_max_depth, predict_ensemble

    tree_model = get_adapter(estimator).extract_trees()
    ensemble, width = concatenate_trees(tree_model.trees), rows.shape[1]
    rows, background = tree_model.cast(rows), tree_model.cast(background)
    tree_shap = TreeShap(
        ensemble, [background], feature_indices=np.arange(width), player_count=width, depth=get_max_depth(ensemble)
    )
    values = tree_shap.compute_values(rows, ensemble.value.shape[1] - 1)[0]
    return values, predict_ensemble(ensemble, background)[:, -1].mean()


def time_plainwhy(task: Task, grid: Grid) -> tuple[list[CellTiming], float]:
    """Return the timing of each cell, and the peak gigabytes."""
    from threadpoolctl import threadpool_limits

    os.environ.update(ONE_THREAD)
    threadpool_limits(1)
    (encoder, estimator), predict_proba, call_seconds, cells = task.model, task.model.predict_proba, [], []

    def time_model(rows: pd.DataFrame) -> np.ndarray:
        scores, seconds = time_cpu(predict_proba, rows)
        call_seconds.append(seconds)
        return scores

    def run_with_proof(rows: pd.DataFrame, background: pd.DataFrame) -> tuple[np.ndarray, float]:
        call_seconds.clear()
        return run_plainwhy(task, rows, background), sum(call_seconds)

    task.model.predict_proba = time_model
    run_plainwhy(task, task.sample_rows(1))
    for background_size, batch_size in product(*grid):
        frames = task.sample_rows(batch_size), task.sample_background(background_size)
        (values, model_seconds), with_proof_seconds = time_fastest(run_with_proof, *frames)
        encoded = [np.asarray(encoder.transform(frame), dtype=float) for frame in frames]
        (encoded_values, _), same_work_seconds = time_fastest(compute_encoded_values, estimator, *encoded)
        np.testing.assert_allclose(encoded_values.sum(axis=1), values.sum(axis=1), atol=1e-9)
        cells.append(CellTiming(same_work_seconds, with_proof_seconds, model_seconds))
    return cells, get_peak_gigabytes()


def time_peers(task: Task, grid: Grid) -> dict[str, list[Timing]]:
    """Return each peer's timings in grid order. The list ends where the peer fails or times out."""
    encoder, estimator = task.model
    backgrounds = [encoder.transform(task.sample_background(size)) for size in grid.background_sizes]
    batches = [encoder.transform(task.sample_rows(size)) for size in grid.batch_sizes]
    timings = {}
    with TemporaryDirectory() as directory:
        grid_path, output_path = Path(directory, "grid.pickle"), Path(directory, "timings.jsonl")
        grid_path.write_bytes(pickle.dumps((estimator, backgrounds, batches)))
        for name, interpreter in PEER_INTERPRETERS.items():
            if interpreter:
                # Both flags keep this directory off the search path, and -I also this environment's PYTHONPATH.
                flag = "-P" if interpreter == sys.executable else "-I"
                command = [interpreter, flag, Path(__file__).with_name("tree_peers.py"), name, grid_path]
                with output_path.open("w") as output, suppress(subprocess.TimeoutExpired):
                    subprocess.run(
                        command, stdout=output, env=os.environ | ONE_THREAD, timeout=PEER_TIMEOUT_SECONDS, check=False
                    )
                lines = output_path.read_text().splitlines()
                timings[name] = [tuple(json.loads(line)) for line in lines if line.startswith("[")]
    return timings


def format_timing(timing: Timing | None) -> str:
    if timing is None:
        return "gave up"
    seconds, is_extrapolated = timing
    return f"({format_number(seconds)})" if is_extrapolated else format_number(seconds)


def print_grid(task_name: str, grid: Grid) -> None:
    task = get_task(task_name)
    cells, peak_gigabytes = call_in_subprocess(time_plainwhy, task, grid)
    peer_timings = time_peers(task, grid)
    print(f"\n{task_name}, in CPU seconds. plainwhy's peak memory is {format_number(peak_gigabytes)} GB.")
    print_header(
        *("Background", "Rows", *peer_timings, "Target", "Same work", "Lead", "Met"),
        *("With proof", "Of which in the model", "Lead", "Met"),
    )
    for index, (sizes, cell) in enumerate(zip(product(*grid), cells, strict=True)):
        timings = [items[index] if index < len(items) else None for items in peer_timings.values()]
        peer_seconds = min(timing[0] for timing in timings if timing)
        print_row(
            *(f"{size:,}" for size in sizes),
            *map(format_timing, timings),
            f"{TARGET_LEAD}x",
            format_number(cell.same_work_seconds),
            *format_lead(peer_seconds / cell.same_work_seconds),
            *map(format_number, (cell.with_proof_seconds, cell.model_seconds)),
            *format_lead(peer_seconds / cell.with_proof_seconds),
        )


def format_lead(lead: float) -> tuple[str, str]:
    return f"{format_number(lead)}x", format_verdict(lead >= TARGET_LEAD)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trees", description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", default=HELD_OUT_TASKS)
    parser.add_argument("--background", nargs="+", type=int, default=(100, 2000, 50_000)[: choose_size(3, 1)])
    parser.add_argument("--rows", nargs="+", type=int, default=(1, 200, 10_000)[: choose_size(3, 1)])
    arguments = parser.parse_args()
    if not PEER_INTERPRETERS["shapiq"]:
        print("\nshapiq, often the fastest peer for one row, is left out because SHAPIQ_PYTHON is not set.")
    for task_name in arguments.tasks:
        print_grid(task_name, Grid(sorted(arguments.background), sorted(arguments.rows)))


if __name__ == "__main__":
    main()
