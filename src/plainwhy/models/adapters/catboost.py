"""CatBoost models."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.column_hint import ColumnHint
from plainwhy.errors import ModelError
from plainwhy.models.adapters.base import ModelAdapter, ScoreFunction, build_numeric_hints
from plainwhy.models.introspection import is_instance
from plainwhy.models.trees import Tree, TreeModel, select_columns
from plainwhy.threads import get_thread_count

# Maps a split in CatBoost's JSON to its tree column, its threshold and whether a missing value goes left.
SplitConverter = Callable[[dict[str, Any]], tuple[int, float, bool]]


class CatBoostAdapter(ModelAdapter):
    file_signature = rb"CBM1"
    is_self_contained = True

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return is_instance(estimator, "catboost", "CatBoost")

    @classmethod
    def load(cls, path: Path) -> Any:
        import catboost

        content = path.read_bytes()
        is_classifier = cls(catboost.CatBoost().load_model(blob=content))._is_classifier()
        return (catboost.CatBoostClassifier if is_classifier else catboost.CatBoostRegressor)().load_model(blob=content)

    def _is_classifier(self) -> bool:
        return len(self.estimator.classes_) > 0 or self._get_loss() == "CrossEntropy"

    def _get_loss(self) -> str:
        params = json.loads(self.estimator.get_metadata().get("params") or "{}")
        return str(params.get("loss_function", {}).get("type", ""))

    def validate(self, name: str) -> None:
        if not self.estimator.is_fitted():
            raise ModelError(f"{name} has not been fitted. Call fit before you save it.")

    def get_input_names(self, columns: Sequence[str]) -> list[str]:
        names = self.estimator.feature_names_
        return [] if names == list(map(str, range(len(names)))) else list(names)

    def get_input_count(self) -> int:
        return len(self.estimator.feature_names_)

    def get_input_hints(self, width: int) -> dict[int, ColumnHint]:
        hints = dict.fromkeys(self.estimator.get_cat_feature_indices(), ColumnHint("", "category", accepts_unseen=True))
        hints |= dict.fromkeys(self.estimator.get_text_feature_indices(), ColumnHint("", "text"))
        return build_numeric_hints(width, hints)

    def get_labels(self, model: Any) -> tuple[str, ...] | None:
        if self._get_loss().startswith(("MultiLogloss", "MultiCrossEntropy")):
            raise ModelError("The model predicts several targets. Wrap the one to explain in a function.")
        return (tuple(map(str, self.estimator.classes_)) or None) if self._is_classifier() else ()

    def get_score_function(self, model: Any, *, is_classifier: bool) -> ScoreFunction:
        function: Callable[..., Any] = super().get_score_function(model, is_classifier=is_classifier)
        if is_classifier and not hasattr(model, "predict_proba"):  # the result of catboost.train
            function = partial(model.predict, prediction_type="Probability")
        # CatBoost defaults to every core of the node. A subclass or a wrapper may not accept the option.
        is_native = type(model).__module__.startswith("catboost.")
        return partial(function, thread_count=get_thread_count()) if is_native else function

    def follows_probabilities(self, model: Any, model_input: Any, expected_indices: Mapping[int, int]) -> bool:
        if not hasattr(model, "predict_proba"):
            return True
        if len(self.estimator.classes_) == 2 and self.estimator.get_probability_threshold() != 0.5:
            return False
        return super().follows_probabilities(model, model_input, expected_indices)

    def extract_trees(self) -> TreeModel | None:
        """Return the trees, unless a split reads a combination of columns, which belongs to no single feature."""
        estimator = self.estimator
        if len(estimator.classes_) > 2 or estimator.get_text_feature_indices():
            return None
        with TemporaryDirectory() as directory:
            estimator.save_model(str(path := Path(directory) / "model.json"), format="json")
            content = json.loads(path.read_bytes())
        float_features = content["features_info"].get("float_features", [])
        split_inputs = _list_split_inputs(content["features_info"])
        width = self.get_input_count()
        # Each categorical split gets a binary tree column after the input columns. Its value is one bit of the leaf
        # index that CatBoost computes for a symmetric tree, which avoids reimplementing its target statistics.
        bit_positions: dict[int, tuple[int, int]] = {}
        for tree_index, tree in enumerate(content.get("oblivious_trees", ())):
            for level, split in enumerate(tree["splits"] or ()):
                bit_positions[width + split["split_index"]] = (tree_index, level)

        def convert_split(split: dict[str, Any]) -> tuple[int, float, bool]:
            if split["split_type"] != "FloatFeature":
                return width + split["split_index"], 0.5, False
            feature = float_features[split["float_feature_index"]]
            return feature["flat_feature_index"], split["border"], feature["nan_value_treatment"] != "AsTrue"

        def select(inputs: Any, indices: IndexArray) -> FloatArray:
            numbers = select_columns(inputs, indices[indices < width])
            if numbers.shape[1] == len(indices):
                return numbers
            tree_indices, levels = np.transpose([bit_positions[index] for index in indices[indices >= width]])
            leaf_indices = estimator.calc_leaf_indexes(inputs, thread_count=get_thread_count())
            return np.hstack([numbers, leaf_indices[:, tree_indices] >> levels & 1])

        scale = content["scale_and_bias"][0]
        trees = [_convert_symmetric_tree(tree, convert_split, scale) for tree in content.get("oblivious_trees", ())]
        trees += [_convert_nested_tree(tree, convert_split, scale) for tree in content.get("trees", ())]
        columns = {int(column) for tree in trees for column in np.ravel(tree.feature) if column >= width}
        if any(column not in bit_positions or split_inputs[column - width] < 0 for column in columns):
            return None
        return TreeModel(trees, select, np.array([*range(width), *split_inputs]), is_float32=True)


def _list_split_inputs(features_info: dict[str, Any]) -> list[int]:
    """Return the input column of each split by its `split_index`, or -1 if it reads several columns."""
    floats, categoricals = features_info.get("float_features", []), features_info.get("categorical_features", [])
    inputs = [feature["flat_feature_index"] for feature in floats for _ in feature.get("borders") or ()]
    inputs += [feature["flat_feature_index"] for feature in categoricals for _ in feature.get("values") or ()]
    for statistic in features_info.get("ctrs", ()):
        first, *others = statistic["elements"]
        inputs += [-1 if others else categoricals[first["cat_feature_index"]]["flat_feature_index"]] * len(
            statistic["borders"]
        )
    return inputs


def _convert_symmetric_tree(tree: dict[str, Any], convert_split: SplitConverter, scale: float) -> Tree:
    """Convert a tree with one split per level to heap order. Its last split is the highest bit of a leaf's index."""
    splits = [convert_split(split) for split in reversed(tree["splits"] or ())]
    split_count = 2 ** len(splits) - 1
    nodes = np.arange(2 * split_count + 1)
    level_sizes = 2 ** np.arange(len(splits) + 1)
    feature, threshold, missing_left = np.repeat([*splits, (0, 0.0, False)], level_sizes, axis=0).T
    value = np.concatenate([np.zeros(split_count), np.multiply(tree["leaf_values"], scale)])
    return Tree(
        np.where(nodes < split_count, 2 * nodes + 1, -1), 2 * nodes + 2, feature, threshold, missing_left, value
    )


def _convert_nested_tree(root: dict[str, Any], convert_split: SplitConverter, scale: float) -> Tree:
    nodes, fields = [root], []
    for node in nodes:  # breadth first
        if "split" in node:
            fields.append((len(nodes), len(nodes) + 1, *convert_split(node["split"]), 0.0))
            nodes += [node["left"], node["right"]]
        else:
            fields.append((-1, -1, 0, 0.0, False, node["value"] * scale))
    left, right, feature, threshold, missing_left, value = np.transpose(fields)
    return Tree(left, right, feature, threshold, missing_left, value)
