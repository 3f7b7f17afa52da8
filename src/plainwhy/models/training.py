"""Train the example model: a random forest pipeline, tuned by randomized cross-validated search."""

from typing import TYPE_CHECKING, Any

from pydantic import Field, PositiveInt

from plainwhy.files import StrictModel
from plainwhy.progress import track_progress

if TYPE_CHECKING:
    import pandas as pd

    from plainwhy.data.schema import Schema


class TrainSettings(StrictModel):
    trees: PositiveInt = 200
    candidates: PositiveInt = 12
    folds: int = Field(5, ge=2)
    seed: int = 0
    space: dict[str, list[int | float | str]] = {
        "max_depth": [4, 6, 8, 10],
        "min_samples_leaf": [1, 2, 4, 8],
        "max_features": ["sqrt", 0.2, 0.4],
    }


def train_forest(frame: "pd.DataFrame", labels: "pd.Series", schema: "Schema", settings: TrainSettings) -> Any:
    from sklearn.compose import ColumnTransformer
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import RandomizedSearchCV, StratifiedKFold
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import OneHotEncoder

    categories = {
        name: [level.value for level in feature.levels] for name, feature in schema.features.items() if feature.levels
    }
    numbers = [name for name, feature in schema.features.items() if feature.kind == "number"]
    # Use the schema's levels, so that a level absent from a training fold is still encoded.
    encoder = OneHotEncoder(categories=[sorted(levels) for levels in categories.values()], sparse_output=False)
    columns = ColumnTransformer([("categories", encoder, list(categories)), ("numbers", "passthrough", numbers)])
    forest = RandomForestClassifier(n_estimators=settings.trees, random_state=settings.seed)
    search = RandomizedSearchCV(
        Pipeline([("encode", columns), ("forest", forest)]),
        {f"forest__{name}": choices for name, choices in settings.space.items()},
        n_iter=settings.candidates,
        scoring="neg_log_loss",
        cv=StratifiedKFold(settings.folds, shuffle=True, random_state=settings.seed),
        random_state=settings.seed,
        n_jobs=-1,
        error_score="raise",
    )
    with track_progress("Tuning the forest", 1) as advance:
        search.fit(frame.infer_objects(), labels.astype(str).to_numpy(dtype=object))
        advance(1)
    return search.best_estimator_
