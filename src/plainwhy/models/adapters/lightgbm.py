"""LightGBM's boosters and scikit-learn estimators."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainwhy.data.arrays import FloatArray, IndexArray
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.schema import Feature
from plainwhy.errors import ModelError
from plainwhy.models.adapters.base import build_category_hint, build_numeric_hints
from plainwhy.models.adapters.sklearn import SklearnAdapter
from plainwhy.models.introspection import is_instance
from plainwhy.models.trees import LIGHTGBM_ZERO_THRESHOLD, Tree, TreeModel, expand_outputs, select_columns


class LightGbmAdapter(SklearnAdapter):
    file_signature = rb"tree\r?\n"

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return is_instance(estimator, "lightgbm", "LGBMModel", "Booster")

    @classmethod
    def load(cls, path: Path) -> Any:
        import lightgbm

        text = path.read_text(encoding="utf-8")
        # LightGBM aborts the process on a truncated file, or on one whose line endings were converted.
        if "\nend of trees" not in text or ("\nparameters:" in text and "\nend of parameters" not in text):
            raise ModelError(f"{path} is truncated. Copy or save it again.")
        return lightgbm.Booster(model_str=re.sub(r"(?m)^tree_sizes=.*\n", "", text))

    @property
    def _booster(self) -> Any:
        return self.estimator if is_instance(self.estimator, "lightgbm", "Booster") else self.estimator.booster_

    def get_input_names(self, columns: Sequence[str]) -> list[str]:
        original_names = {name.replace(" ", "_"): name for name in columns} | {name: name for name in columns}
        names = [original_names.get(name, name) for name in self._booster.feature_name()]
        return [] if names == [f"Column_{index}" for index in range(len(names))] else names

    def get_input_count(self) -> int:
        return int(self._booster.num_feature())

    def get_input_hints(self, width: int) -> dict[int, ColumnHint]:
        categories = self._read_categories()
        if len(self._booster.pandas_categorical or ()) > len(categories):
            return {}
        # An integer column can be categorical too. Its levels are then read from the background.
        categories = {index: categories.get(index, []) for index in self._get_categorical_indices()}
        return build_numeric_hints(
            width, {index: build_category_hint(names, accepts_unseen=True) for index, names in categories.items()}
        )

    def _get_categorical_indices(self) -> list[int]:
        params = self._booster.params
        indices = params.get("categorical_column") or params.get("categorical_feature") or ()
        return [index for index in indices if isinstance(index, int)]

    def _read_categories(self) -> dict[int, list[Any]]:
        # LightGBM does not map its category lists to columns, and omits ordered categoricals from the indices.
        indices, category_lists = self._get_categorical_indices(), self._booster.pandas_categorical or ()
        return dict(zip(indices, category_lists, strict=True)) if len(indices) == len(category_lists) else {}

    def resolve_categories(self, features: Mapping[int, Feature], *, all_columns_raw: bool) -> dict[int, list[Any]]:
        categories, category_lists = self._read_categories(), self._booster.pandas_categorical
        if categories or not category_lists or not all_columns_raw:
            return categories
        # With ordered categoricals, only the schema can map the category lists to columns.
        indices = [
            index
            for index, feature in features.items()
            if any(_has_levels_within(feature, names) for names in category_lists)
        ]
        if len(indices) != len(category_lists) or not all(
            map(_has_levels_within, [features[index] for index in indices], category_lists)
        ):
            raise ModelError(
                f"This LightGBM model was fitted on {len(category_lists)} pandas categorical columns, which it does "
                "not name. Give exactly those columns kind: category in the schema, with the levels that it was "
                "fitted on."
            )
        return dict(zip(indices, category_lists, strict=True))

    def has_binary_output(self) -> bool:
        return str(self._booster.dump_model(num_iteration=1).get("objective", "")).startswith("binary")

    def extract_trees(self) -> TreeModel:
        categories = self._read_categories()
        return TreeModel(
            _convert_trees(self._booster),
            lambda inputs, indices: select_columns(inputs, indices, categories=categories),
        )


def _has_levels_within(feature: Feature, categories: list[Any]) -> bool:
    return bool(feature.levels) and all(level.value in categories for level in feature.levels)


def _convert_trees(booster: Any) -> list[Tree]:
    """Convert all trees at once. In each, split nodes are numbered first, then leaves."""
    text = booster.model_to_string().partition("\nend of trees")[0]
    leaf_counts = _parse_field(text, "num_leaves", int)
    if not len(leaf_counts) or "\nis_linear=1" in text:
        return []
    split_counts, node_counts, output_count = leaf_counts - 1, 2 * leaf_counts - 1, booster.num_model_per_iteration()
    is_split = np.repeat(np.tile([True, False], len(leaf_counts)), np.column_stack([split_counts, leaf_counts]).ravel())
    thresholds, decision_types = _parse_field(text, "threshold", float), _parse_field(text, "decision_type", int)
    # Bit 0: categorical split. Bit 1: missing values go left. Bits 2-3: missing type (0 none, 1 zero, 2 NaN).
    is_categorical, default_left = decision_types & 1 > 0, decision_types & 2 > 0
    missing_types = decision_types >> 2 & 3
    # The threshold of a categorical split is the index of its bitset within its tree.
    tree_indices, bitset_counts = (
        np.repeat(np.arange(len(leaf_counts)), split_counts),
        _parse_field(text, "num_cat", int),
    )
    bitset_indices = (bitset_counts.cumsum() - bitset_counts)[tree_indices[is_categorical]] + thresholds[is_categorical]
    category_lists, categorical_nodes = _parse_category_lists(text), np.flatnonzero(is_split)[is_categorical].tolist()
    # A value equal to -LIGHTGBM_ZERO_THRESHOLD is read as 0, and so goes right.
    thresholds = np.where(thresholds == -LIGHTGBM_ZERO_THRESHOLD, np.nextafter(thresholds, -np.inf), thresholds)

    def merge_nodes(split_values: Any, leaf_values: Any = 0) -> FloatArray:
        values = np.empty(len(is_split))
        values[is_split], values[~is_split] = split_values, leaf_values
        return values

    def parse_children(name: str) -> FloatArray:
        children = _parse_field(text, name, int)
        return merge_nodes(np.where(children < 0, split_counts[tree_indices] - 1 - children, children), -1)

    weight = output_count / len(leaf_counts) if "\naverage_output" in text else 1.0
    converted = Tree(
        left=parse_children("left_child"),
        right=parse_children("right_child"),
        feature=merge_nodes(_parse_field(text, "split_feature", int)),
        threshold=merge_nodes(thresholds),
        # A split that saw no missing values in training treats them as zero.
        missing_left=merge_nodes(~is_categorical & np.where(missing_types == 0, thresholds >= 0, default_left)),
        value=merge_nodes(0, _parse_field(text, "leaf_value", float) * weight),
        zero_is_missing=merge_nodes(~is_categorical & (missing_types == 1)),
        categories={node: category_lists[int(i)] for node, i in zip(categorical_nodes, bitset_indices, strict=True)},
        node_counts=node_counts.tolist(),
    )
    return [expand_outputs(converted, np.arange(len(leaf_counts)) % output_count, output_count)]


def _find_field_lines(text: str, name: str) -> list[str]:
    return re.findall(f"\n{name}=(.+)", text)


def _parse_field(text: str, name: str, dtype: type) -> NDArray[Any]:
    """Return the numbers of field `name` in all trees."""
    return np.fromstring(" ".join(_find_field_lines(text, name)), dtype, sep=" ")


def _parse_category_lists(text: str) -> list[IndexArray]:
    """Return the codes in each bitset, for all trees in order."""
    category_lists = []
    lines = zip(_find_field_lines(text, "cat_boundaries"), _find_field_lines(text, "cat_threshold"), strict=True)
    for boundaries, words in lines:
        bits = np.unpackbits(np.array(words.split(), dtype="<u4").view(np.uint8), bitorder="little")
        spans = pairwise(map(int, boundaries.split()))
        category_lists += [np.flatnonzero(bits[32 * start : 32 * stop]) for start, stop in spans]
    return category_lists
