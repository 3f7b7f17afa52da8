"""Bind the champion to the challenger's background, classes, decision rule and constraints."""

from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from plainwhy.data.arrays import FloatArray
from plainwhy.data.schema import Feature
from plainwhy.errors import ConfigError, InputError, ModelUnavailableError
from plainwhy.evidence.inversion_check import MAX_Z_SCORE, check_not_inverted
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import DecisionRule
from plainwhy.models.input_metadata import get_input_names
from plainwhy.models.outputs import get_model_labels, match_label
from plainwhy.models.predictor import Predictor
from plainwhy.models.sources import OpenedModel, open_model

# These say how a model receives a feature, so they stay the champion's own.
_INPUT_FIELDS = ("dtype", "missing_value", "unlisted_levels", "formula")


def load_champion(source: Any, challenger: ModelContext) -> ModelContext:
    """Return the champion, with the challenger's class names, though in its own order. Its errors name it."""
    try:
        champion = _bind_model(open_model(source, trust_pickle=challenger.trust_pickle), challenger)
        champion.predictor = _align_predictor(champion, challenger)
    except InputError as error:
        raise type(error)(f"The champion cannot be used. {error}") from error
    champion.schema = champion.predictor.schema
    return champion


def _bind_model(opened: OpenedModel, challenger: ModelContext) -> ModelContext:
    """Return the first binding that works, of the schemas and rules that the champion may need."""
    classes, rule = challenger.predictor.classes, challenger.rule
    own_schema = challenger.base_schema.model_copy(update={"voice": type(challenger.schema.voice)()})
    schemas = [None, own_schema] if get_input_names(opened.model) else [own_schema, None]
    # A function's single output needs class names, and a model whose predict ignores its scores needs the threshold.
    rules = [DecisionRule()]
    if classes:
        rules += [DecisionRule(classes=classes), DecisionRule(outcome=rule.outcome, threshold=rule.threshold)]
    errors: list[InputError] = []
    for schema, candidate_rule in product(schemas, rules):
        try:
            champion = challenger.bind_other_model(opened, schema=schema, rule=candidate_rule)
        except ModelUnavailableError:
            raise
        except InputError as error:
            errors.append(error)
            continue
        if len(champion.predictor.classes) == len(classes):
            return champion
        errors.append(
            ConfigError(
                f"It is {_describe_task(champion.predictor)}, and the model is {_describe_task(challenger.predictor)}. "
                "Name a champion that makes the same decision."
            )
        )
    raise errors[0]


def _describe_task(predictor: Predictor) -> str:
    return f"a classifier of {len(predictor.classes)} classes" if predictor.classes else "a regression"


def _align_predictor(champion: ModelContext, challenger: ModelContext) -> Predictor:
    own, other = champion.predictor, challenger.predictor
    features = {
        name: _merge_feature(feature, other.schema.features.get(name)) for name, feature in own.schema.features.items()
    }
    own = replace(own, schema=own.schema.model_copy(update={"features": features, "voice": other.schema.voice}))
    if not other.classes:
        return own
    classes = tuple(other.classes[index] for index in _match_classes(champion, challenger))
    outcome = None if other.outcome is None else classes.index(other.classes[other.outcome])
    own = replace(own, classes=classes, is_outcome_implicit=other.is_outcome_implicit or outcome is None)
    if (cutoff := own.cutoff) is None:
        return replace(own, outcome=outcome, threshold=challenger.rule.threshold)
    # A threshold wrapper decides by its own threshold.
    return own if outcome in (None, cutoff.index) else replace(own, outcome=outcome, threshold=1 - cutoff.threshold)


def _merge_feature(own: Feature, other: Feature | None) -> Feature:
    """Return the champion's feature with the challenger's words and counterfactual constraints."""
    if other is None:
        return own
    own_levels, other_levels = ([(level.value, level.column) for level in item.levels] for item in (own, other))
    is_order_free = own.dtype != "category" and not own.dummy_columns
    if own.kind == other.kind and (own_levels == other_levels or (is_order_free and {*own_levels} == {*other_levels})):
        return other.model_copy(update={name: getattr(own, name) for name in _INPUT_FIELDS})
    change = "never" if other.change == "never" else own.change
    return own.model_copy(update={"description": other.description, "change": change})


def _match_classes(champion: ModelContext, challenger: ModelContext) -> list[int]:
    """Return the challenger's class for each of the champion's: by name, or else by its scores on the background."""
    own_classes, classes = champion.predictor.classes, challenger.predictor.classes
    _, own_rows, rows = np.intersect1d(
        champion.background.row_numbers, challenger.background.row_numbers, return_indices=True
    )
    scores, truth = champion.background_scores[own_rows], challenger.get_ground_truth(challenger.background)[rows]
    by_name = _match_names(own_classes, classes) or _match_names(
        own_classes, [challenger.schema.voice.map_class_labels().get(name, name) for name in classes]
    )
    if by_name and get_model_labels(champion.predictor.model):
        check_not_inverted(truth, scores[:, np.argsort(by_name)], classes)
        return by_name
    is_labeled = ~np.isnan(truth)
    matches = (
        _match_scores(scores[is_labeled], np.eye(len(classes))[truth[is_labeled].astype(int)])
        if is_labeled.any()
        else _match_scores(scores, challenger.background_scores[rows])
    )
    if matches := matches or by_name:
        return matches
    raise ConfigError(
        f"Its classes are {', '.join(own_classes)} and the model's are {', '.join(classes)}, and the background does "
        "not show which is which. Give a larger background with the target column, or rename the champion's classes."
    )


def _match_names(own_classes: tuple[str, ...], names: tuple[str, ...] | list[str]) -> list[int]:
    matches = [index for name in own_classes if (index := match_label(names, name)) is not None]
    return matches if len(set(matches)) == len(names) else []


def _match_scores(scores: FloatArray, reference: FloatArray) -> list[int]:
    """Return the column of `reference` that each column of `scores` follows, or [] if any is in doubt."""
    scores, reference = (matrix - matrix.mean(axis=0) for matrix in (scores, reference))
    _, indices = linear_sum_assignment(scores.T @ reference, maximize=True)
    # Each pair of classes must fit clearly better than if it were swapped.
    for first, second in combinations(range(len(indices)), 2):
        own, other = scores[:, first] - scores[:, second], reference[:, indices[first]] - reference[:, indices[second]]
        if own @ other * np.sqrt(len(own)) <= MAX_Z_SCORE * np.linalg.norm(own) * np.linalg.norm(other):
            return []
    return indices.tolist()
