"""scikit-learn's estimators and transformers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from plainwhy.data.column_hint import ColumnHint
from plainwhy.errors import ModelError
from plainwhy.models.adapters.base import ModelAdapter, ScoreFunction, build_category_hint, build_numeric_hints
from plainwhy.models.introspection import find_threshold_wrapper, is_instance
from plainwhy.models.trees import Tree, TreeModel, expand_outputs, select_columns


class SklearnAdapter(ModelAdapter):
    is_self_contained = True

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return is_instance(estimator, "sklearn", "BaseEstimator")

    def _is_instance(self, *names: str) -> bool:
        return is_instance(self.estimator, "sklearn", *names)

    def _is_user_defined(self) -> bool:
        return type(self.estimator).__module__.split(".")[0] not in ("sklearn", "xgboost", "lightgbm")

    def validate(self, name: str) -> None:
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        if self._is_instance("BaseEstimator") and not self._is_user_defined():
            try:
                check_is_fitted(self.estimator)
            except NotFittedError:
                raise ModelError(f"{name} has not been fitted. Call fit before you save it.") from None
        super().validate(name)

    def get_input_hints(self, width: int) -> dict[int, ColumnHint]:
        if self._is_instance("CountVectorizer", "HashingVectorizer"):
            return {0: ColumnHint("", "text")}
        accepts_unseen = getattr(self.estimator, "handle_unknown", "") != "error"
        hints = {
            index: build_category_hint(categories, accepts_unseen=accepts_unseen)
            for index, categories in self._get_categories().items()
        }
        if self._is_instance("_BaseEncoder"):
            return hints
        return build_numeric_hints(width, hints) if self._requires_numeric_input() else {}

    def _get_categories(self) -> dict[int, Any]:
        """Return the categories by column index, for the encoders and HistGradientBoosting."""
        step = self.estimator
        if self._has_categorical_preprocessor():
            categories = step._preprocessor.named_transformers_["encoder"].categories_
            return dict(zip(np.flatnonzero(step.is_categorical_).tolist(), categories, strict=True))
        return dict(enumerate(getattr(step, "categories_", ()))) if self._is_instance("_BaseEncoder") else {}

    def _has_categorical_preprocessor(self) -> bool:
        return self._is_instance("BaseHistGradientBoosting") and bool(getattr(self.estimator, "_preprocessor", None))

    def _requires_numeric_input(self) -> bool:
        if self._is_instance("SimpleImputer"):
            return self.estimator.strategy in ("mean", "median")
        accepts_any_input = self._is_instance(
            "FunctionTransformer", "MissingIndicator", "DummyClassifier", "DummyRegressor"
        )
        is_wrapper = self._is_instance(
            "MetaEstimatorMixin", "CalibratedClassifierCV", "TransformedTargetRegressor"
        ) and not self._is_instance("BaseEnsemble")
        return not (self._is_user_defined() or accepts_any_input or is_wrapper)

    def get_object_columns(self, width: int) -> dict[int, float | None]:
        # For a step fitted with None as the missing value, NaN would be an unseen category.
        if self._is_instance("SimpleImputer") and self.estimator.missing_values is None:
            return dict.fromkeys(range(width))
        return {
            index: None if categories[-1] is None else np.nan
            for index, categories in self._get_categories().items()
            if categories.dtype == object
        }

    def get_labels(self, model: Any) -> tuple[str, ...] | None:
        if self._is_instance("ClusterMixin", "DensityMixin"):
            raise ModelError(f"{self.get_name()} is neither a classifier nor a regressor. Pass its scoring function.")
        if self._is_instance("VotingClassifier") and self.estimator.voting == "hard":
            raise ModelError(
                "Hard voting gives no probabilities, so there is no score to explain. With two classes, pass the share "
                "of votes, lambda rows: model.transform(rows).mean(axis=1), and name the classes in the model's order."
            )
        return () if self._is_instance("RegressorMixin") else super().get_labels(model)

    def follows_probabilities(self, model: Any, model_input: Any, expected_indices: Mapping[int, int]) -> bool:
        # An SVC's probabilities come from a separate fit, so they can contradict predict on rows outside the sample.
        if self._is_instance("BaseSVC") and find_threshold_wrapper(model) is None:
            return False
        return super().follows_probabilities(model, model_input, expected_indices)

    def extract_trees(self) -> TreeModel | None:
        estimator = self.estimator
        if self._is_instance("BaseHistGradientBoosting"):
            trees = [
                expand_outputs(_convert_histogram_tree(predictor), index, len(iteration))
                for iteration in estimator._predictors
                for index, predictor in enumerate(iteration)
            ]
            if not self._has_categorical_preprocessor():
                return TreeModel(trees, select_columns)
            return TreeModel(
                trees,
                lambda inputs, indices: np.asarray(estimator._preprocess_X(inputs, reset=False))[:, indices],
                np.argsort(~estimator.is_categorical_, kind="stable"),  # categorical columns come first
            )
        if self._is_instance("BaseGradientBoosting"):
            trees = [
                expand_outputs(_convert_sklearn_tree(tree, estimator.learning_rate), index, len(iteration))
                for iteration in estimator.estimators_
                for index, tree in enumerate(iteration)
            ]
        elif self._is_instance("BaseForest", "BaseDecisionTree"):
            estimators = getattr(estimator, "estimators_", [estimator])
            trees = [_convert_sklearn_tree(tree, 1 / len(estimators)) for tree in estimators]
        else:
            return None
        return TreeModel(trees, select_columns, is_float32=True)


class AnomalyAdapter(SklearnAdapter):
    """An outlier detector. Its score is the negated decision_function, so that positive rows are the outliers."""

    score_name = "anomaly score"
    normal_range = (None, 0.0)

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return is_instance(estimator, "sklearn", "OutlierMixin")

    def validate(self, name: str) -> None:
        if not hasattr(self.estimator, "decision_function"):
            raise ModelError(f"{name} cannot score new rows. Fit {self.get_name()} with novelty=True.")
        super().validate(name)

    def get_labels(self, model: Any) -> tuple[str, ...]:
        return ()

    def get_score_function(self, model: Any, *, is_classifier: bool) -> ScoreFunction:
        return lambda model_input: -model.decision_function(model_input)


def _convert_sklearn_tree(estimator: Any, weight: float) -> Tree:
    tree = estimator.tree_
    value = tree.value[:, 0]
    if hasattr(estimator, "predict_proba"):  # before 1.4, a classifier's nodes hold counts, not fractions
        value = value / value.sum(axis=1, keepdims=True)
    value = value * weight
    return Tree(tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.missing_go_to_left, value)


def _convert_histogram_tree(predictor: Any) -> Tree:
    nodes = predictor.nodes
    is_leaf = nodes["is_leaf"].astype(bool)
    bits = np.unpackbits(predictor.raw_left_cat_bitsets.view(np.uint8), axis=1, bitorder="little")
    categorical_nodes = np.flatnonzero(nodes["is_categorical"].astype(bool) & ~is_leaf)
    return Tree(
        left=np.where(is_leaf, -1, nodes["left"].astype(int)),
        right=nodes["right"],
        feature=nodes["feature_idx"],
        threshold=nodes["num_threshold"],
        missing_left=nodes["missing_go_to_left"],
        value=nodes["value"],
        categories={int(node): np.flatnonzero(bits[nodes["bitset_idx"][node]]) for node in categorical_nodes},
    )
