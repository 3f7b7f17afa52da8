"""The paper's two benchmark tasks and five model families."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from plainwhy.data.schema import Schema
from plainwhy.study.settings import BenchmarkName, ModelFamily, StudyProfile

TEST_SHARE = 0.01


class BenchmarkTarget(NamedTuple):
    target: str
    outcome: str | None  # None for a regression


BENCHMARK_TARGETS: dict[BenchmarkName, BenchmarkTarget] = {
    "adult": BenchmarkTarget("income", "high"),
    "housing": BenchmarkTarget("value", None),
}


def split_table(table: Path, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return shuffled training and test rows."""
    from sklearn.model_selection import train_test_split

    train, test = train_test_split(pd.read_parquet(table), test_size=TEST_SHARE, random_state=seed)
    return train, test


def train_tuned_model(
    train: pd.DataFrame, schema: Schema, target: BenchmarkTarget, family: ModelFamily, profile: StudyProfile
) -> Any:
    """Tune hyperparameters by cross-validation on `profile.tuning_rows` rows, then fit on all rows."""
    from sklearn.compose import ColumnTransformer
    from sklearn.model_selection import ParameterGrid, RandomizedSearchCV
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import OrdinalEncoder, StandardScaler

    levels = {
        name: [level.value for level in feature.levels] for name, feature in schema.features.items() if feature.levels
    }
    # Use ordinal encoding, since the paper compares one coefficient per feature.
    encoder = ColumnTransformer(
        [("categories", OrdinalEncoder(categories=list(levels.values())), list(levels))], remainder="passthrough"
    )
    estimator, search_space = _get_search_space(family, is_classifier=target.outcome is not None, seed=profile.seed)
    pipeline = Pipeline([("encode", encoder), ("scale", StandardScaler()), ("model", estimator)])
    features, labels = train[list(schema.features)], train[target.target].to_numpy()
    search = RandomizedSearchCV(
        pipeline,
        {f"model__{name}": choices for name, choices in search_space.items()},
        n_iter=min(profile.candidates, len(ParameterGrid(search_space))),
        scoring="accuracy" if target.outcome else "neg_root_mean_squared_error",
        cv=profile.folds,
        refit=False,
        random_state=profile.seed,
        error_score="raise",
    ).fit(features[: profile.tuning_rows], labels[: profile.tuning_rows])
    return pipeline.set_params(**search.best_params_).fit(features, labels)


def _get_search_space(family: ModelFamily, *, is_classifier: bool, seed: int) -> tuple[Any, dict[str, list[Any]]]:
    from sklearn import ensemble, linear_model, neighbors, tree

    match family:
        case "linear" if is_classifier:
            return linear_model.LogisticRegression(), {"C": [0.01, 0.1, 1, 10]}
        case "linear":
            return linear_model.LinearRegression(), {"fit_intercept": [True, False]}
        case "tree":
            estimator_class = tree.DecisionTreeClassifier if is_classifier else tree.DecisionTreeRegressor
            return estimator_class(random_state=seed), {"max_depth": [6, 10, 14], "min_samples_leaf": [5, 20]}
        case "forest":
            estimator_class = ensemble.RandomForestClassifier if is_classifier else ensemble.RandomForestRegressor
            search_space: dict[str, list[Any]] = {
                "max_depth": [10, 18],
                "min_samples_leaf": [2, 8],
                "max_features": [0.35, 0.6],
            }
            return estimator_class(n_estimators=60, random_state=seed), search_space
        case "knn":
            estimator_class = neighbors.KNeighborsClassifier if is_classifier else neighbors.KNeighborsRegressor
            return estimator_class(), {"n_neighbors": [5, 11, 25], "weights": ["uniform", "distance"]}
        case "boosting":
            estimator_class = (
                ensemble.HistGradientBoostingClassifier if is_classifier else ensemble.HistGradientBoostingRegressor
            )
            return estimator_class(max_iter=300, random_state=seed), {
                "learning_rate": [0.03, 0.1],
                "max_leaf_nodes": [8, 31, 63],
            }
