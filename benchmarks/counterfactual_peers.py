"""Run DiCE's random method and treecf on a task, and validate any tool's counterfactuals.

Each peer receives the threshold and every constraint of the schema that it can express. Validation uses only the fitted
model and the schema.
"""

import io
import warnings
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from benchmarks.tasks import Task

Changes = dict[str, Any]  # one counterfactual: the new value of each changed feature


def get_permitted_ranges(task: Task, row: pd.Series) -> dict[str, list[Any]]:
    """Return [low, high] for each mutable numeric feature, and the permitted levels for each categorical one.

    The levels include the current value in `row`.
    """
    ranges: dict[str, list[Any]] = {}
    for name, feature in task.schema.features.items():
        if feature.change == "never":
            continue
        if feature.kind == "number":
            low, high = _get_bounds(task, name)
            low = max(low, row[name]) if feature.change == "up" else low
            high = min(high, row[name]) if feature.change == "down" else high
            if low < high:
                ranges[name] = [low, high]
        else:
            current_index = [level.value for level in feature.levels].index(row[name])
            levels_by_direction = {"up": feature.levels[current_index:], "down": feature.levels[:current_index]}
            levels = levels_by_direction.get(feature.change, feature.levels)
            if alternatives := [level.value for level in levels if level.advisable and level.value != row[name]]:
                ranges[name] = [row[name], *alternatives]
    return ranges


def _get_bounds(task: Task, feature_name: str) -> tuple[float, float]:
    feature, train_values = task.schema.features[feature_name], task.train_rows[feature_name].to_numpy()
    return (
        np.nanmin(train_values) if feature.minimum is None else feature.minimum,
        np.nanmax(train_values) if feature.maximum is None else feature.maximum,
    )


def select_valid_counterfactuals(counterfactuals: list[Changes], task: Task, row: pd.Series) -> list[Changes]:
    """Return the `counterfactuals` that satisfy the schema's constraints and change the decision for `row`."""
    ranges = get_permitted_ranges(task, row)

    def is_permitted(name: str, value: Any) -> bool:
        if task.schema.features[name].kind == "number":
            return name in ranges and ranges[name][0] <= value <= ranges[name][1]
        return value in ranges.get(name, ())

    return [
        changes
        for changes in counterfactuals
        if all(is_permitted(*change) for change in changes.items())
        and not task.predict_adverse(pd.DataFrame([{**row, **changes}]).astype(task.train_rows.dtypes))[0]
    ]


class DiceModelAdapter:
    """Rescales the probabilities of the task's model so that its threshold maps to 0.5, which DiCE assumes."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.integer_coded_columns = [
            name
            for name, feature in task.schema.features.items()
            if feature.levels and isinstance(feature.levels[0].value, int)
        ]

    def predict_proba(self, frame: pd.DataFrame) -> np.ndarray:
        columns = self.integer_coded_columns
        frame = frame.astype(dict.fromkeys(columns, int)).astype(dict.fromkeys(columns, object))
        scores = self.task.model.predict_proba(frame)[:, 1]
        scores = np.interp(scores, [0, self.task.threshold - 1e-9, 1], [0, 0.5, 1])
        return np.column_stack([1 - scores, scores])


def run_dice(task: Task, rows: pd.DataFrame) -> list[list[Changes]]:
    """Ask DiCE for one result through its public API, with the faster of its two post-hoc sparsity algorithms."""
    import dice_ml
    from raiutils.exceptions import UserConfigValidationException

    np.random.seed(0)
    features, model = task.schema.features, DiceModelAdapter(task)
    dtypes: dict[str, type] = {name: int for name, feature in features.items() if feature.integer}
    dtypes |= dict.fromkeys(model.integer_coded_columns, str)
    complete_rows = task.train_rows.dropna()
    table = complete_rows.astype(dtypes).copy().assign(adverse=task.predict_adverse(complete_rows).astype(int))
    continuous_features = [name for name, feature in features.items() if feature.kind == "number"]
    data = dice_ml.Data(dataframe=table, continuous_features=continuous_features, outcome_name="adverse")
    explainer = dice_ml.Dice(data, dice_ml.Model(model=model, backend="sklearn"), method="random")
    counterfactuals_by_row = []
    for index, row in rows.iterrows():
        query, ranges = rows.loc[[index]].astype(dtypes), get_permitted_ranges(task, row)
        ranges |= {name: list(map(str, ranges[name])) for name in model.integer_coded_columns if name in ranges}
        try:
            with redirect_stdout(discarded_output := io.StringIO()), redirect_stderr(discarded_output):
                with warnings.catch_warnings(action="ignore"):
                    result = explainer.generate_counterfactuals(
                        query,
                        total_CFs=1,
                        desired_class=0,
                        features_to_vary=list(ranges),
                        permitted_range=ranges,
                        posthoc_sparsity_algorithm="binary",
                    ).cf_examples_list[0]
                candidates = result.final_cfs_df_sparse.to_dict("records")
        except UserConfigValidationException as error:
            if "No counterfactuals found" not in str(error):
                raise
            candidates = []
        original, parsers = query.iloc[0], dict.fromkeys(model.integer_coded_columns, int)
        counterfactuals_by_row.append(
            [
                {
                    name: parsers.get(name, lambda value: value)(candidate[name])
                    for name in ranges
                    if _is_changed(candidate[name], original[name])
                }
                for candidate in candidates
            ]
        )
    return counterfactuals_by_row


def _is_changed(new_value: Any, original_value: Any) -> bool:
    """Compare numbers as float32, because DiCE's sparsity step restores unchanged numbers in single precision."""
    if isinstance(new_value, str):
        return new_value != original_value
    return np.float32(new_value) != np.float32(original_value)


def run_treecf(task: Task, rows: pd.DataFrame) -> list[list[Changes]]:
    """Ask treecf's default search for one result in batch mode, with a penalty on the number of changes."""
    import treecf

    warnings.simplefilter("ignore")
    encoder, estimator = task.model
    one_hot_encoder = encoder.named_transformers_["onehotencoder"]
    categories = dict(zip(encoder.transformers_[0][2], getattr(one_hot_encoder, "categories_", ()), strict=False))
    # Each encoded column's key is (feature name, level). The level is None for a numeric feature.
    column_keys = [(name, level) for name, levels in categories.items() for level in levels]
    column_keys += [(name, None) for name in task.schema.features if name not in categories]
    background = encoder.transform(task.train_rows)
    column_names = treecf.Explainer(estimator, background).ir.feature_names
    constraints, integer_columns = _build_treecf_constraints(task, dict(zip(column_keys, column_names, strict=True)))
    value_policy = dict.fromkeys(integer_columns, "integer")
    explainer = treecf.Explainer(estimator, background, constraints, value_policy=value_policy)
    raw_threshold = task.threshold if task.name.endswith("forest") else logit(task.threshold)
    target = treecf.Target.raw(op="<=", value=raw_threshold - 1e-6)
    batch = explainer.explain_batch(encoder.transform(rows), target, n_per_example=1, sparsity_weight=1.0)
    counterfactuals_by_row: list[list[Changes]] = [[] for _ in range(len(rows))]
    keys_by_column = dict(zip(column_names, column_keys, strict=True))
    for record in filter(lambda record: record.feasible, batch.records):
        changes = [(*keys_by_column[column], value) for column, (_, value) in record.changes.items()]
        counterfactuals_by_row[record.id].append(
            {name: value if level is None else level for name, level, value in changes if level is None or value == 1}
        )
    return counterfactuals_by_row


def _build_treecf_constraints(task: Task, columns_by_key: dict[tuple[str, Any], str]) -> tuple[list[Any], list[str]]:
    """Return the constraints and the integer columns. treecf cannot constrain an ordinal feature to one direction."""
    from treecf import Freeze, Monotone, OneHot, Range

    constraints: list[Any] = []
    integer_columns = []
    for name, feature in task.schema.features.items():
        columns = {level: column for (feature_name, level), column in columns_by_key.items() if feature_name == name}
        if feature.change == "never":
            constraints += map(Freeze, columns.values())
        elif feature.levels:
            constraints.append(OneHot(tuple(columns.values())))
            constraints += [
                Monotone(columns[level.value], "decrease")
                for level in feature.levels
                if not level.advisable and level.value in columns
            ]
        else:
            constraints.append(Range(columns[None], *map(float, _get_bounds(task, name))))
            if direction := {"up": "increase", "down": "decrease"}.get(feature.change):
                constraints.append(Monotone(columns[None], direction))
            if feature.integer:
                integer_columns.append(columns[None])
    return constraints, integer_columns
