"""Score a decision's row with changed values, on the model that made the decision."""

from collections.abc import Iterator, Sequence

import pandas as pd
from pydantic import BaseModel

from plainwhy.audit.letters.schemas import add_missing_translations
from plainwhy.audit.letters.types import Language, Translations
from plainwhy.audit.value_parser import InputRow, ValueParser
from plainwhy.data.arrays import FloatArray
from plainwhy.data.formatting import format_value
from plainwhy.data.formulas import get_formula_inputs, recompute_derived, sort_derived_features
from plainwhy.data.rare_levels import add_unlisted_levels
from plainwhy.data.schema import FeatureValue, Schema
from plainwhy.data.types import build_frame, to_python_rows
from plainwhy.errors import DataError
from plainwhy.evidence.types import Evidence
from plainwhy.models.input_metadata import get_column_hints
from plainwhy.models.predictor import Predictor, find_unscorable_rows


class UnderstoodChange(BaseModel):
    """One changed value as it was parsed, formatted in English for the person who typed it."""

    feature: str
    description: str
    old: str
    new: str
    derived: bool  # recomputed from other changes
    extrapolated: bool  # a number outside the known range, or a category or code that is not known


class WhatIfResult(BaseModel):
    changes: dict[str, FeatureValue | None]  # as passed to the model, including updated derived features
    score: float
    decision: str | float
    understood: list[UnderstoodChange]

    def list_cautions(self) -> list[str]:
        return [
            f"{change.feature} is {change.new}, which is outside the values on record, so the score is less reliable. "
            "Check it for a typing error."
            for change in self.understood
            if change.extrapolated and not change.derived
        ]


def score_changes(
    evidence: Evidence,
    predictor: Predictor,
    background: pd.DataFrame,
    changes: InputRow,
    *,
    language: Language = "en",
    translations: Translations | None = None,
) -> WhatIfResult:
    """Parse and validate `changes`, recompute the derived features, and score the changed row.

    Args:
        evidence: The decision whose row is changed.
        predictor: The model that made it.
        background: The model's background sample, which bounds the plausible numbers.
        changes: New values by column name or label. A value is typed, or text as a table or letter shows it. None
            sets it to missing.
        language: The language of the letter from which labels and numbers may be copied.
        translations: The controller's labels, which fill gaps in the schema's.

    Raises:
        DataError: A feature is unknown or derived, or a value is invalid, ambiguous or implausible.
    """
    schema, inputs = predictor.schema, get_inputs(evidence)
    parser = ValueParser(
        add_missing_translations(schema, translations),
        inputs,
        background=background,
        hints={hint.name: hint for hint in add_unlisted_levels(schema, get_column_hints(predictor.model), background)},
        language=language,
    )
    changed: dict[str, FeatureValue | None] = {}
    for key, value in _decode_one_hot_changes(schema, inputs, changes):
        name = parser.resolve_feature(key)
        if formula := schema.features[name].formula:
            raise DataError(f"{name} is computed as {formula}. Change what it is computed from.")
        if name in changed:
            raise DataError(f"{name} is given twice. Give it once.")
        changed[name] = parser.parse(name, value)
    changed |= _recompute_dependents(schema, inputs, changed)
    frame = rows_to_frame([inputs | changed], schema)
    for cause in find_unscorable_rows(predictor, frame).values():
        raise DataError(f"The model cannot score these changes: {cause}. Correct the values.")
    score, decision = list_results(evidence, predictor, predictor.predict_scores(frame))[0]
    understood = [
        UnderstoodChange(
            feature=name,
            description=schema.features[name].description,
            old=format_value(schema.features[name], inputs[name]),
            new=format_value(schema.features[name], value),
            derived=bool(schema.features[name].formula),
            extrapolated=parser.is_extrapolated(name, value),
        )
        for name, value in changed.items()
    ]
    return WhatIfResult(changes=changed, score=score, decision=decision, understood=understood)


def get_inputs(evidence: Evidence) -> dict[str, FeatureValue | None]:
    return {contribution.feature: contribution.value for contribution in evidence.contributions}


def rows_to_frame(rows: Sequence[InputRow], schema: Schema) -> pd.DataFrame:
    return build_frame(([row.get(name) for row in rows] for name in schema.features), schema.features)


def list_results(evidence: Evidence, predictor: Predictor, scores: FloatArray) -> list[tuple[float, str | float]]:
    """Return the score of `evidence.outcome` and the decision, for each row of `scores`."""
    if not predictor.classes:
        return [(score, score) for score in scores[:, 0].tolist()]
    decisions = [predictor.classes[index] for index in predictor.decide(scores)]
    return list(zip(scores[:, predictor.classes.index(evidence.outcome)].tolist(), decisions, strict=True))


def _decode_one_hot_changes(
    schema: Schema, inputs: InputRow, changes: InputRow
) -> Iterator[tuple[str, FeatureValue | None]]:
    """Yield `changes` with a group's level in place of its one-hot columns, by which a counterfactual is keyed."""
    remaining = dict(changes)
    for name, feature in schema.features.items():
        flags = {
            column: remaining.pop(column) for column in feature.dummy_columns if column in remaining and column != name
        }
        if not flags:
            continue
        encoded = {level.column: level.value == inputs[name] for level in feature.levels if level.column} | flags
        selected = [column for column, flag in encoded.items() if flag not in (0, "0")] or [""]
        levels = [level for level in feature.levels if [level.column] == selected]
        if not levels or any(flag not in (0, 1, "0", "1") for flag in flags.values()):
            raise DataError(f"The one-hot columns of {name} do not select one level. Give {name} the level itself.")
        yield name, levels[0].value
    yield from remaining.items()


def _recompute_dependents(schema: Schema, inputs: InputRow, changed: InputRow) -> dict[str, FeatureValue | None]:
    """Return the derived features that depend on `changed`. The others keep their recorded values."""
    derived: dict[str, FeatureValue | None] = {}
    for name in sort_derived_features(schema):
        feature, row = schema.features[name], {**inputs, **changed, **derived}
        sources = get_formula_inputs(feature.formula)
        if not (changed.keys() | derived.keys()) & set(sources):
            continue
        derived[name] = to_python_rows(recompute_derived(schema, rows_to_frame([row], schema)), schema)[0][name]
        if derived[name] is None and all(row[source] is not None for source in sources):
            raise DataError(
                f"{name} is computed as {feature.formula}, which these values leave undefined. Change them."
            )
    return derived
