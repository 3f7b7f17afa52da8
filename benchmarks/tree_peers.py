"""Time one peer's interventional tree attributions on a pickled grid, and print one JSON line per cell.

shapiq's interventional kernel needs Python 3.12, so this script imports nothing from plainwhy and can run in an
environment of its own. A slow cell is extrapolated from a sample, along the dimensions in which the peer is linear.
"""

import json
import pickle
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

MAX_SAMPLED_PAIRS = 2000  # of a row and a background row
WOODELF_TREE_SHARE = 0.05

Timing = tuple[float, bool]  # CPU seconds, and whether they are extrapolated


def time_cpu(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    start_time = process_time()
    return function(*arguments, **options), process_time() - start_time


def time_fastest(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """Like `time_cpu`. Noise dominates a run of under a second, so return the fastest of three."""
    first_run = time_cpu(function, *arguments)
    repeats = [time_cpu(function, *arguments) for _ in range(2 if first_run[1] < 1 else 0)]
    return min([first_run, *repeats], key=lambda run: run[1])


def build_shap(estimator: Any, background: np.ndarray) -> Callable[[np.ndarray], Any]:
    import shap

    masker = shap.maskers.Independent(background, max_samples=len(background))
    explainer = shap.TreeExplainer(estimator, masker, feature_perturbation="interventional")
    return partial(explainer.shap_values, check_additivity=False)


def build_shapiq(estimator: Any, background: np.ndarray) -> Callable[[np.ndarray], Any]:
    import shapiq

    explainer = shapiq.TreeExplainer(estimator, mode="interventional", reference_dataset=background, backend="shapiq")
    explainer._init_explainers()  # completes its lazy set-up, which must not be scaled by the row count
    return explainer.explain_X


def time_pairwise(build: Callable[..., Any], estimator: Any, background: np.ndarray, batches: list) -> Iterator[Timing]:
    """Time a peer whose cost is its set-up plus a constant per pair of a row and a background row."""
    sample = background[:MAX_SAMPLED_PAIRS]
    rows = batches[-1][: MAX_SAMPLED_PAIRS // len(sample)]
    explain, setup_seconds = time_fastest(build, estimator, sample)
    pair_seconds = time_fastest(explain, rows)[1] / len(rows) / len(sample)
    for batch in batches:
        if (pair_count := len(batch) * len(background)) <= MAX_SAMPLED_PAIRS:
            yield setup_seconds + time_fastest(explain, batch)[1], False
        else:
            yield setup_seconds + pair_seconds * pair_count, True


def time_woodelf(estimator: Any, background: np.ndarray, batches: list) -> Iterator[Timing]:
    """Time the first tree and a share of the others. woodelf solves each tree separately."""
    from woodelf import WoodelfExplainer

    explainer, setup_seconds = time_cpu(WoodelfExplainer, estimator, pd.DataFrame(background))
    trees = explainer.model.trees
    extra_count = max(1, round(WOODELF_TREE_SHARE * len(trees)))
    # Later trees of a booster differ in shape, so sample evenly.
    explainer.model.trees = [trees[index] for index in np.linspace(0, len(trees) - 1, 1 + extra_count).astype(int)]
    for batch in batches:
        first, sampled = (
            time_cpu(explainer.shap_values, pd.DataFrame(batch), tree_limit=limit, verbose=False)[1]
            for limit in (1, 1 + extra_count)
        )
        yield setup_seconds + first + (sampled - first) * (len(trees) - 1) / extra_count, True


def main(peer_name: str, grid_path: Path) -> None:
    warnings.simplefilter("ignore")
    estimator, backgrounds, batches = pickle.loads(grid_path.read_bytes())
    time_peer = {
        "shap": partial(time_pairwise, build_shap),
        "shapiq": partial(time_pairwise, build_shapiq),
        "woodelf": time_woodelf,
    }[peer_name]
    if peer_name == "woodelf":
        import woodelf  # noqa: F401  # imports are not timed
    else:
        list(time_peer(estimator, backgrounds[0][:2], [batches[0][:1]]))
    for background in backgrounds:
        for timing in time_peer(estimator, background, batches):
            print(json.dumps(timing), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
