"""The datasets and fitted models that the benchmarks use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.held_out import load_flights, load_lending, load_loans
from plainwhy.data.schema import Feature, Schema
from plainwhy.files import read_yaml

REPOSITORY_ROOT = Path(__file__).parents[1]
Dataset = tuple[pd.DataFrame, Any, Schema]  # the rows, a Boolean mask of the adverse rows, and the schema


@dataclass(frozen=True)
class Task:
    """A fitted binary classifier and its data. Class 1 is the adverse outcome."""

    name: str
    model: Any  # a pipeline of an encoder and an estimator
    schema: Schema
    train_rows: pd.DataFrame
    test_rows: pd.DataFrame
    threshold: float
    train_labels: np.ndarray

    @property
    def background(self) -> pd.DataFrame:
        return self.train_rows.head(100)

    def sample_rows(self, row_count: int) -> pd.DataFrame:
        """Return the first `row_count` test rows, or synthetic rows if the test set is too small.

        Synthetic rows sample each column independently, because duplicate rows would understate the cost.
        """
        return _sample_table(self.test_rows, row_count)

    def sample_background(self, row_count: int) -> pd.DataFrame:
        """Like `sample_rows`, from the training rows."""
        return _sample_table(self.train_rows, row_count)

    def predict_adverse(self, rows: pd.DataFrame) -> np.ndarray:
        return self.model.predict_proba(rows)[:, 1] >= self.threshold

    def build_predictor(self) -> Any:
        from plainwhy.models.predictor import Predictor

        return Predictor(self.model, self.schema, ("0", "1"), outcome=1, threshold=self.threshold)


def _sample_table(table: pd.DataFrame, row_count: int) -> pd.DataFrame:
    if row_count <= len(table):
        return table.head(row_count)
    rng = np.random.default_rng(0)
    columns = {name: rng.choice(values.to_numpy(), row_count) for name, values in table.items()}
    return pd.DataFrame(columns).astype(table.dtypes)


def load_credit() -> Dataset:
    schema = read_yaml(REPOSITORY_ROOT / "examples/german-credit/schema.yaml", Schema)
    table = pd.read_csv(REPOSITORY_ROOT / "data/german.data", sep=" ", names=[*schema.features, "target"])
    return table, table["target"] == 2, schema


def load_adult() -> Dataset:
    table = pd.read_parquet(REPOSITORY_ROOT / "data/adult.parquet")
    return table, table["income"] == "low", read_yaml(REPOSITORY_ROOT / "data/adult.yaml", Schema)


def load_housing() -> Dataset:
    table = pd.read_parquet(REPOSITORY_ROOT / "data/housing.parquet")
    return table, table["value"] < table["value"].median(), read_yaml(REPOSITORY_ROOT / "data/housing.yaml", Schema)


def load_cancer() -> Dataset:
    from sklearn.datasets import load_breast_cancer

    table, is_benign = load_breast_cancer(return_X_y=True, as_frame=True)
    return table, is_benign == 0, _build_numeric_schema(table)


def generate_wide_dataset(column_count: int = 200, seed: int = 0) -> Dataset:
    from sklearn.datasets import make_classification

    values, labels = make_classification(2000, column_count, n_informative=12, random_state=seed)
    table = pd.DataFrame(values.round(3)).add_prefix("x")
    return table, labels == 1, _build_numeric_schema(table)


def _build_numeric_schema(table: pd.DataFrame) -> Schema:
    return Schema(features={name: Feature(kind="number", description=name) for name in table})


@cache
def get_task(name: str) -> Task:
    """Return the task called `name`, fitting its model on the first call."""
    from lightgbm import LGBMClassifier
    from sklearn.ensemble import (
        ExtraTreesClassifier,
        GradientBoostingClassifier,
        HistGradientBoostingClassifier,
        RandomForestClassifier,
    )
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier
    from xgboost import XGBClassifier

    forest = RandomForestClassifier(200, max_depth=10, random_state=0)
    boosting = HistGradientBoostingClassifier(max_iter=100, max_bins=63, random_state=0)
    network = MLPClassifier((32,), max_iter=600, random_state=0)
    task_specs: dict[str, tuple[Callable[[], Dataset], Any, float]] = {
        "Credit, forest": (load_credit, forest, 0.35),
        "Credit, boosting": (load_credit, GradientBoostingClassifier(n_estimators=50, random_state=0), 0.35),
        "Credit, scorecard": (load_credit, LogisticRegression(solver="newton-cholesky"), 0.35),
        "Adult, XGBoost": (load_adult, XGBClassifier(n_estimators=300, learning_rate=0.05), 0.5),
        "Housing, LightGBM": (load_housing, LGBMClassifier(n_estimators=300, verbose=-1), 0.5),
        "Housing, deep forest": (load_housing, RandomForestClassifier(30, random_state=0), 0.5),
        "Wide, boosting": (generate_wide_dataset, boosting, 0.5),
        "Cancer, extra trees": (load_cancer, ExtraTreesClassifier(100, random_state=0), 0.5),
        "Adult, network": (load_adult, network, 0.5),
        "Cancer, network": (load_cancer, network, 0.5),
        # Held out: plainwhy is measured on these, and never tuned on them.
        "Lending, forest": (load_lending, forest, 0.06),
        "Lending, network": (load_lending, network, 0.06),
        "Loans, XGBoost": (load_loans, XGBClassifier(n_estimators=300, max_depth=4, learning_rate=0.05), 0.35),
        "Flights, forest": (load_flights, forest, 0.3),
        "Flights, LightGBM": (load_flights, LGBMClassifier(n_estimators=300, verbose=-1), 0.3),
        "Synthetic, boosting": (partial(generate_wide_dataset, seed=1), boosting, 0.5),
    }
    return build_task(name, *task_specs[name])


def build_task(name: str, load_dataset: Callable[[], Dataset], estimator: Any, threshold: float) -> Task:
    from sklearn.compose import make_column_transformer
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    table, is_adverse, schema = load_dataset()
    categorical_columns = [column for column, feature in schema.features.items() if feature.levels]
    dtypes = {column: object if column in categorical_columns else float for column in schema.features}
    rows, labels = table[list(schema.features)].astype(dtypes), np.asarray(is_adverse, int)
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categorical_columns),
        remainder=StandardScaler() if name.endswith("network") else "passthrough",
    )
    train_rows, test_rows, train_labels, _ = train_test_split(rows, labels, test_size=0.3, random_state=0)
    model = make_pipeline(encoder, estimator).fit(train_rows, train_labels)
    splits = train_rows.reset_index(drop=True), test_rows.reset_index(drop=True)
    return Task(name, model, Schema(features=schema.features), *splits, threshold, train_labels)
