"""Check the default limits of `plainwhy validate` on ordinary and faulty models, and measure it on 100,000 rows."""

import pickle
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import call_in_subprocess, format_number, get_peak_gigabytes, print_header, print_row
from benchmarks.tasks import get_task, load_adult, load_credit, load_housing
from plainwhy import CounterfactualSettings, Explainer, Schema, Validation, ValidationSettings

SEED = 0
# Whether age may be a reason is a question of policy, which no model family can be expected to pass.
SETTINGS = ValidationSettings(sample_rows=300, seed=SEED, max_protected_reason_share=None)
TRAIN_ROWS, SCALE_ROWS = 5000, 100_000


def build_estimators(*, is_regression: bool) -> dict[str, Any]:
    from sklearn import ensemble, linear_model, neural_network, tree

    if is_regression:
        return {
            "linear": linear_model.Ridge(),
            "tree": tree.DecisionTreeRegressor(min_samples_leaf=10, random_state=SEED),
            "forest": ensemble.RandomForestRegressor(50, max_depth=10, random_state=SEED),
            "boosting": ensemble.HistGradientBoostingRegressor(random_state=SEED),
        }
    return {
        "linear": linear_model.LogisticRegression(max_iter=1000),
        "tree": tree.DecisionTreeClassifier(min_samples_leaf=20, random_state=SEED),
        "forest": ensemble.RandomForestClassifier(50, max_depth=10, random_state=SEED),
        "boosting": ensemble.HistGradientBoostingClassifier(random_state=SEED),
        "network": neural_network.MLPClassifier((32,), early_stopping=True, random_state=SEED),
    }


def validate_estimator(estimator: Any, table: pd.DataFrame, schema: Schema, *, shuffle: bool = False) -> Validation:
    from sklearn.base import is_classifier
    from sklearn.compose import make_column_transformer
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    train, test = train_test_split(table, train_size=min(TRAIN_ROWS, len(table) * 7 // 10), random_state=SEED)
    if shuffle:
        train = train.assign(truth=np.random.default_rng(SEED).permutation(train.truth))
    categories = [name for name, feature in schema.features.items() if feature.levels]
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories), remainder=StandardScaler()
    )
    model = make_pipeline(encoder, estimator).fit(train[list(schema.features)], train.truth)
    goal: dict[str, Any] = {"counterfactuals": CounterfactualSettings(range=(train.truth.median(), None))}
    options = {"outcome": 1} if is_classifier(estimator) else goal
    return Explainer(model, train, target="truth", schema=schema, **options).validate(test, settings=SETTINGS)


def iter_real_cases() -> Iterator[tuple[str, Validation]]:
    for name, load_dataset in {"Credit": load_credit, "Adult": load_adult, "Housing": load_housing}.items():
        table, is_adverse, schema = load_dataset()
        truth = table["value"] if name == "Housing" else np.asarray(is_adverse, int)
        table, schema = table[list(schema.features)].assign(truth=truth).dropna(), Schema(features=schema.features)
        estimators = build_estimators(is_regression=name == "Housing")
        for family, estimator in estimators.items():
            yield f"{name}, {family}", validate_estimator(estimator, table, schema)
        yield f"{name}, shuffled labels", validate_estimator(estimators["forest"], table, schema, shuffle=True)


def iter_planted_cases() -> Iterator[tuple[str, Validation]]:
    from scipy.special import expit
    from sklearn.linear_model import LinearRegression

    faults = {
        "Redundant inputs": (12, lambda rows: 0.05 + 0.9 * (rows > 0).any(axis=1)),
        "Jagged response": (6, lambda rows: expit(np.sin(300 * rows).sum(axis=1))),
        "Immutable inputs decide": (4, lambda rows: expit(6 * rows[:, 0] + rows[:, 1:].sum(axis=1) / 10)),
    }
    for name, (column_count, score) in faults.items():
        rng = np.random.default_rng(SEED)
        values = rng.normal(size=(1200, column_count))
        if name == "Redundant inputs":  # any one of twelve correlated flags decides
            values = ((rng.random((1200, 1)) < 0.6) & (rng.random(values.shape) < 0.6)).astype(float)
        table = pd.DataFrame(values.round(4)).add_prefix("x")
        explainer = Explainer(
            lambda rows, score=score: score(np.asarray(rows, float)),
            table[:600],
            classes=["no", "yes"],
            outcome="yes",
            immutable=["x0"],
        )
        yield name, explainer.validate(table[600:], settings=SETTINGS)
    table = pd.DataFrame(rng.normal(size=(1200, 120)).round(4)).add_prefix("x")
    explainer = Explainer(LinearRegression().fit(table, table.sum(axis=1)), table[:600])
    yield "120 equal inputs", explainer.validate(table[600:], settings=SETTINGS)


def measure_scale(directory: Path) -> tuple[float, float, float]:
    """Return the elapsed seconds, CPU seconds and peak gigabytes of this process's one validation."""
    start_time = time.perf_counter()
    model, schema = pickle.loads((directory / "model.pickle").read_bytes())
    explainer = Explainer(
        model, directory / "background.csv", schema=schema, target="truth", outcome=1, groups=["group"]
    )
    explainer.validate(directory / "rows.csv", out=directory / "out")
    return time.perf_counter() - start_time, time.process_time(), get_peak_gigabytes()


def print_scale() -> None:
    print_header(f"{SCALE_ROWS:,} rows", "Seconds", "CPU seconds", "Peak GB")
    for name in ("Adult, XGBoost", "Adult, network"):
        task = get_task(name)
        rows = task.sample_rows(SCALE_ROWS)
        rows["truth"] = (np.random.default_rng(SEED).random(len(rows)) < task.model.predict_proba(rows)[:, 1]) * 1
        rows["group"] = np.random.default_rng(SEED).choice(list("ABCD"), len(rows), p=[0.7, 0.2, 0.09, 0.01])
        with TemporaryDirectory() as temporary:
            directory = Path(temporary)
            (directory / "model.pickle").write_bytes(pickle.dumps((task.model, task.schema)))
            task.train_rows.to_csv(directory / "background.csv", index=False)
            rows.to_csv(directory / "rows.csv", index=False)
            print_row(name, *map(format_number, call_in_subprocess(measure_scale, directory)))


def print_cases(cases: Iterator[tuple[str, Validation]]) -> None:
    print_header("Model", "AUC or R²", "Faithfulness", "Stability", "LIME", "Coverage", "Recourse", "Failed")
    for name, validation in cases:
        metrics = validation.quality.metrics
        estimates = [metrics.get("roc_auc") or metrics.get("r2"), *(i.estimate for i in validation.properties.values())]
        failed = ", ".join(item.key for item in validation.criteria if item.passed is False)
        print_row(name, *(f"{item.value:.2f}" if item else "–" for item in estimates), failed or "–")


def main() -> None:
    print_cases(iter_real_cases())
    print_cases(iter_planted_cases())
    print_scale()
