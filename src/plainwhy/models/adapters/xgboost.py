"""XGBoost's boosters and scikit-learn estimators."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.schema import Feature
from plainwhy.errors import ModelError
from plainwhy.models.adapters.base import ScoreFunction, build_category_hint, build_numeric_hints
from plainwhy.models.adapters.sklearn import SklearnAdapter
from plainwhy.models.adapters.ubjson import decode_ubjson
from plainwhy.models.introspection import is_instance
from plainwhy.models.trees import Tree, TreeModel, expand_outputs, select_columns

_TRUNCATION_MARK = "\ufffd"  # replaces each character that XGBoost truncated from a category name
_COVER_TREE_COUNT = 5  # in later trees, hessians are no longer proportional to row counts


class XgboostAdapter(SklearnAdapter):
    file_signature = rb"(?s)\s*\{(?!\s*.scoring_endpoint).*(learner|Config)"

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return is_instance(estimator, "xgboost", "XGBModel", "Booster")

    @classmethod
    def load(cls, path: Path) -> Any:
        import xgboost

        content = bytearray(path.read_bytes())
        booster = xgboost.Booster(model_file=content)
        # A file saved from the scikit-learn interface stops at its best iteration only when loaded back into it.
        for kind, estimator_type in (("classifier", xgboost.XGBClassifier), ("regressor", xgboost.XGBRegressor)):
            if kind in (booster.attr("scikit_learn") or ""):
                model = estimator_type()
                model.load_model(content)
                return model
        return booster

    @property
    def _booster(self) -> Any:
        return self.estimator.get_booster() if hasattr(self.estimator, "get_booster") else self.estimator

    def get_input_names(self, columns: Sequence[str]) -> list[str]:
        return list(self._booster.feature_names or ())

    def get_input_count(self) -> int:
        return int(self._booster.num_features())

    def get_input_hints(self, width: int) -> dict[int, ColumnHint]:
        hints = {
            index: build_category_hint(
                () if any(str(name).endswith(_TRUNCATION_MARK) for name in names) else names, accepts_unseen=False
            )
            for index, names in self._read_categories({}).items()
        }
        return build_numeric_hints(width, hints)

    def resolve_categories(self, features: Mapping[int, Feature], *, all_columns_raw: bool) -> dict[int, list[Any]]:
        levels = {index: [level.value for level in feature.levels] for index, feature in features.items()}
        categories = self._read_categories(levels)
        types = self._booster.feature_types if self._booster.feature_names else None
        if types and not categories and any(types[index] == "c" for index in features):
            raise ModelError(
                "This XGBoost model has categorical columns but does not record their categories, so their codes "
                "cannot be known. Fit it with XGBoost 3.1 or later, or wrap it in a function that sets the categories."
            )
        return categories

    def _read_categories(self, observed: Mapping[int, Iterable[Any]]) -> dict[int, list[Any]]:
        """Return the categories by column index. The `observed` values of those columns restore truncated names."""
        booster = self._booster
        if "c" not in (booster.feature_types or ()) or not hasattr(booster, "get_categories"):
            return {}
        stored = booster.get_categories(export_to_arrow=True)
        arrays = [] if stored.empty() else [array for _, array in stored.to_arrow()]
        return {
            index: _decode_category_names(array, observed.get(index, ()))
            for index, array in enumerate(arrays)
            if array is not None
        }

    def measure_sparse_fit(self, rows: FloatArray) -> float:
        """Compare each leaf's share of the training rows with its share of `rows`, reading 0 as 0 and as missing."""
        import xgboost

        _, model = _read_trees(self._booster)
        covers = [np.array(tree["sum_hessian"], dtype=float) for tree in model.get("trees", ())[:_COVER_TREE_COUNT]]
        if not covers or getattr(self.estimator, "missing", None) == 0:
            return 0.0
        divergences = []
        for missing in (np.nan, 0.0):
            leaves = self._booster.predict(xgboost.DMatrix(rows, missing=missing), pred_leaf=True)
            for cover, tree_leaves in zip(covers, leaves.reshape(len(rows), -1).T, strict=False):
                nodes, counts = np.unique(tree_leaves.astype(int), return_counts=True)
                divergences.append(counts @ np.log(counts / len(rows) * cover[0] / np.maximum(cover[nodes], 1e-9)))
        dense_divergence, sparse_divergence = np.reshape(divergences, (2, -1)).mean(axis=1)
        return float(dense_divergence - sparse_divergence)

    def _get_objective(self) -> str:
        return str(json.loads(self._booster.save_config())["learner"]["objective"]["name"])

    def has_binary_output(self) -> bool:
        return self._get_objective().startswith("binary")

    def get_score_function(self, model: Any, *, is_classifier: bool) -> ScoreFunction:
        from scipy.special import softmax

        if model is not self._booster:
            return super().get_score_function(model, is_classifier=is_classifier)
        if self._get_objective() == "multi:softmax":  # its predictions are labels
            return lambda model_input: softmax(model.inplace_predict(model_input, predict_type="margin"), axis=1)
        return model.inplace_predict

    def is_float32(self) -> bool:
        return True

    def extract_trees(self) -> TreeModel:
        missing = float(np.float32(getattr(self.estimator, "missing", None)))
        return TreeModel(
            _convert_trees(self._booster, stops_early=self._booster is not self.estimator),
            self._select_tree_inputs,
            is_float32=True,
            missing_values=() if np.isnan(missing) else (missing,),
            absent_is_missing=True,
        )

    def _select_tree_inputs(self, inputs: Any, indices: IndexArray) -> FloatArray:
        observed = {
            index: getattr(dtype, "categories", ()) for index, dtype in enumerate(getattr(inputs, "dtypes", ()))
        }
        return select_columns(inputs, indices, absent=np.nan, categories=self._read_categories(observed))


def _decode_category_names(array: Any, observed: Iterable[Any]) -> list[Any]:
    if array.type != "string":
        return list(array.to_pylist())
    # XGBoost 3.2 stores as many bytes as the names have characters, so non-ASCII names truncate the last ones.
    _, offsets, content = array.buffers()
    ends = np.frombuffer(offsets, dtype=np.int32)[: len(array) + 1]
    text = content.to_pybytes()[: ends[-1]].decode(errors="ignore").ljust(ends[-1], _TRUNCATION_MARK)
    names = [text[start:end] for start, end in pairwise(ends)]
    unmatched = [value for value in observed if isinstance(value, str) and value not in names]
    for index, name in enumerate(names):
        matches = [
            value for value in unmatched if len(value) == len(name) and value.startswith(name.rstrip(_TRUNCATION_MARK))
        ]
        if name.endswith(_TRUNCATION_MARK) and matches:
            if len(matches) > 1 or names.count(name) > 1:
                raise ModelError(
                    "XGBoost truncated this model's accented category names, so their codes cannot be determined. Wrap "
                    "the model in a function that sets the categories it was fitted on."
                )
            names[index] = unmatched.pop(unmatched.index(matches[0]))
    return names


def _read_trees(booster: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the parameters of the gradient booster, and those of its trees."""
    content = decode_ubjson(bytes(booster.save_raw("ubj")))["learner"]["gradient_booster"]
    return content, content.get("gbtree", content)["model"]


def _convert_trees(booster: Any, *, stops_early: bool) -> list[Tree]:
    content, model = _read_trees(booster)
    trees = model.get("trees", [])
    if not trees or any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in trees):
        return []
    if stops_early and (best_iteration := booster.attr("best_iteration")) is not None:
        trees = trees[: model["iteration_indptr"][int(best_iteration) + 1]]

    def concatenate_field(name: str, dtype: type) -> Any:
        return np.concatenate([tree[name] for tree in trees]).astype(dtype)

    node_counts = [len(tree["left_children"]) for tree in trees]
    categories: dict[int, Any] = {}
    for root, tree in zip(accumulate(node_counts, initial=0), trees, strict=False):
        spans = zip(tree["categories_nodes"], tree["categories_segments"], tree["categories_sizes"], strict=True)
        categories |= {root + int(node): tree["categories"][start : start + size] for node, start, size in spans}
    left, right = concatenate_field("left_children", int), concatenate_field("right_children", int)
    conditions = concatenate_field("split_conditions", float)
    # XGBoost sends the listed categories right, so those nodes swap their children.
    is_swapped = concatenate_field("split_type", bool) & (left >= 0)
    converted = Tree(
        left=np.where(is_swapped, right, left),
        right=np.where(is_swapped, left, right),
        feature=concatenate_field("split_indices", int),
        threshold=np.nextafter(conditions, -np.inf),  # XGBoost compares with a strict <
        missing_left=concatenate_field("default_left", bool) ^ is_swapped,
        value=conditions * np.repeat(content.get("weight_drop", np.ones(len(trees)))[: len(trees)], node_counts),
        categories=categories,
        node_counts=node_counts,
    )
    return [expand_outputs(converted, model["tree_info"][: len(trees)], max(model["tree_info"]) + 1)]
