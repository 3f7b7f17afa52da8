"""Fit one model under several seeds, on a table of the repository or on any CSV file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.held_out import load_loans
from benchmarks.tasks import Dataset, Task, build_task, load_adult, load_credit, load_housing

SEED_COUNT = 6  # the first seed's model is explained, and the others test its counterfactuals
MAX_TABLE_ROWS = 10_000
# The loader, the estimator and the threshold of each table.
TABLES = {
    "Credit": (load_credit, "forest", 0.35),
    "Adult": (load_adult, "xgboost", 0.5),
    "Housing": (load_housing, "lightgbm", 0.5),
    "Loans": (load_loans, "xgboost", 0.35),  # held out
}


def create_estimator(name: str, seed: int) -> Any:
    """Return an unfitted estimator that subsamples rows and columns, without which a booster ignores `seed`."""
    from lightgbm import LGBMClassifier
    from sklearn.ensemble import RandomForestClassifier
    from xgboost import XGBClassifier

    options: dict[str, Any] = {"n_estimators": 200, "random_state": seed, "n_jobs": 1}
    if name == "forest":
        return RandomForestClassifier(max_depth=10, **options)
    options |= {"learning_rate": 0.05, "subsample": 0.8, "colsample_bytree": 0.8}
    return XGBClassifier(**options) if name == "xgboost" else LGBMClassifier(subsample_freq=1, verbose=-1, **options)


def load_csv(path: Path, *, target: str, adverse: str, dictionary: Path | None, ignored: Sequence[str] = ()) -> Dataset:
    """Return the table at `path`, with the schema that plainwhy infers from it and from `dictionary`."""
    from plainwhy import Explainer

    table = pd.read_csv(path, dtype={target: str}).head(MAX_TABLE_ROWS)
    inputs = table.drop(columns=[target, *ignored])
    schema = Explainer(lambda rows: rows.notna().mean(axis=1), inputs, dictionary=dictionary).schema
    return table, table[target] == adverse, schema


def fit_seeds(name: str, dataset: Dataset, estimator_name: str, threshold: float) -> list[Task]:
    """Return one task for each seed. All have the same training rows and test rows."""
    tasks = [
        build_task(name, lambda: dataset, create_estimator(estimator_name, seed), threshold)
        for seed in range(SEED_COUNT)
    ]
    return [replace(task, name=f"{name}, {estimator_name}") for task in tasks]
