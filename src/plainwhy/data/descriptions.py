"""Give a schema the words of a data dictionary. What the schema's author wrote is kept."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from plainwhy.data.code_lists import UNKNOWN_LABEL, label_months, normalize_code_list, parse_code_labels
from plainwhy.data.column_names import has_inferred_description, is_history_name, is_protected_name
from plainwhy.data.dictionary import DictionaryEntry
from plainwhy.data.formulas import get_formula_inputs
from plainwhy.data.noun_phrases import add_unit, lowercase_first, to_noun_phrase, to_past_predicate
from plainwhy.data.schema import Feature, FeatureValue, Level, Schema
from plainwhy.data.schema_inference import MAX_LEVELS, disambiguate_descriptions
from plainwhy.data.schema_io import is_protected_feature
from plainwhy.data.schema_refinement import FLAG_LABELS

_QUESTION = re.compile(r"^(?:is|has|have|does|did|if|flag|indicator)\b|\bwhether\b|\?", re.I)


def apply_dictionary(schema: Schema, entries: Mapping[str, DictionaryEntry], background: pd.DataFrame) -> Schema:
    """Apply the features' entries. Any other entry is the target's, whose unit is that of a regression's estimate."""
    unit = next((entry.unit for name, entry in entries.items() if name not in schema.features), "")
    schema = schema.model_copy(update={"voice": schema.voice.model_copy(update={"unit": schema.voice.unit or unit})})
    if not (entries := {name: entry for name, entry in entries.items() if name in schema.features}):
        return schema
    features = {name: feature.model_copy(update={"described": False}) for name, feature in schema.features.items()}
    in_formulas = {
        column
        for name, feature in features.items()
        if feature.formula
        for column in (name, *get_formula_inputs(feature.formula))
    }
    for name, entry in entries.items():
        values = background[name].dropna().unique().tolist()
        features[name] = _describe_feature(name, features[name], entry, values, must_be_number=name in in_formulas)
    described = disambiguate_descriptions(features)
    return schema.model_copy(update={"features": features | {name: described[name] for name in entries}})


def describe_outcomes(text: str, classes: Sequence[str]) -> dict[str, str]:
    """Return what each class means by the target's description, as it follows "half of applicants", or {}."""
    labels, _ = parse_code_labels(normalize_code_list(text, classes), classes)
    if labels.keys() != set(classes) or set(map(str.casefold, labels.values())) == set(FLAG_LABELS):
        return {}
    return {str(name): to_past_predicate(label) for name, label in labels.items()}


def _describe_feature(
    name: str, feature: Feature, entry: DictionaryEntry, values: list[Any], *, must_be_number: bool
) -> Feature:
    text = entry.description.translate(str.maketrans("{}", "()"))  # braces would be read as slots
    known_values = dict.fromkeys(
        [*(level.value for level in feature.levels), *values[:MAX_LEVELS], *_find_cited_numbers(text, feature, values)]
    )
    # A pasted column name keeps its capital: "Rating of Seat comfort".
    text = normalize_code_list(text.replace(f" of {name}", f" of {lowercase_first(name)}"), known_values)
    labels, labels_start = parse_code_labels(text, known_values)
    update: dict[str, Any] = {}
    level_words = {level.label or str(level.value).casefold() for level in feature.levels}
    is_yes_or_no = set(map(str.casefold, labels.values())) == set(FLAG_LABELS) or (
        not labels and level_words == set(FLAG_LABELS)
    )
    if not labels and feature.kind == "number" and set(values) == {0, 1} and _QUESTION.search(text):
        labels, is_yes_or_no = {0: "no", 1: "yes"}, True
    description = to_noun_phrase(text[:labels_start], is_yes_or_no=is_yes_or_no)
    labels = labels or ({} if entry.unit or feature.unit else label_months(description, values))
    unit = feature.unit
    if feature.kind == "category":  # "Occupational categories" names the list, and a row has one of them
        description = re.sub(r"\b(?:categories|(type|group)s)$", lambda match: match[1] or "category", description)
    if feature.kind == "number":
        description, unit = add_unit(description, text, unit or entry.unit, is_unit_fixed=bool(unit))
        description = f"{feature.description} {description}" if description.startswith("(") else description
    if description and has_inferred_description(name, feature.description):
        update["description"] = description
    update |= {
        "theme": feature.theme or lowercase_first(entry.theme),
        "unit": unit,
        "described": bool(description),
    }
    if feature.kind == "category":
        update["levels"] = _label_levels(feature.levels, labels)
    is_plain_number = (
        feature.kind == "number" and feature.missing_value is None and not (feature.says or feature.phrase)
    )
    if is_plain_number and not must_be_number and values and labels.keys() >= set(values):
        update |= _convert_to_category(feature, labels)
    elif feature.kind == "number" and labels:
        update |= _label_numbers(feature, {float(code): label for code, label in labels.items()}, values)
    # A cryptic name, such as A9, can hide a protected trait or a past event that its description or labels reveal.
    description = update.get("description", "")
    is_revealed = is_protected_name(description, labels.values()) or is_history_name(description)
    if is_revealed and not (is_protected_feature(name, feature) or is_history_name(name)) and feature.change == "any":
        update["change"] = "never"
    return feature.model_copy(update=update)


def _find_cited_numbers(text: str, feature: Feature, values: list[Any]) -> list[float]:
    """Return the numbers in `text` that the column holds, its sentinels included."""
    held = {*values, feature.missing_value, *feature.special_values} if feature.kind == "number" else set()
    return [number for number in map(float, re.findall(r"-?\d+(?:\.\d+)?", text)) if number in held]


def _label_numbers(feature: Feature, labels: dict[float, str], values: list[Any]) -> dict[str, Any]:
    """Return the fields for a number of which only some values have labels. A code among measurements is special."""
    sentinel = feature.missing_value
    if sentinel is not None and UNKNOWN_LABEL.search(labels.get(sentinel, "unknown")):
        labels.pop(sentinel, None)
    others = [value for value in values if value not in labels] or [0]
    low, high = min(others), max(others)
    # The ends of a scale, such as "5 = very high", adjoin the other values.
    codes = [
        code
        for code, label in labels.items()
        if UNKNOWN_LABEL.search(label) or not low - 1 <= code <= high + 1 or code < 0 <= low
    ]
    return {
        "value_labels": labels,
        "special_values": tuple(sorted({*feature.special_values, *codes})),
        "missing_value": None if sentinel in labels else sentinel,
    }


def _choose_label(level: Level, label: str) -> str:
    if label and level.label in ("", *FLAG_LABELS):
        return label
    is_snake_case = re.fullmatch(r"[A-Za-z][a-z]+(_[A-Za-z][a-z]*)+", str(level.value))
    return level.label or (str(level.value).replace("_", " ").lower() if is_snake_case else "")


def _label_levels(levels: tuple[Level, ...], labels: Mapping[FeatureValue, str]) -> tuple[Level, ...]:
    labeled = [
        level.model_copy(update={"label": _choose_label(level, labels.get(level.value, ""))}) for level in levels
    ]
    unlisted = [value for value in labels if value not in {level.value for level in levels}]
    return (*labeled, *(Level(value=value, label=labels[value], advisable=False) for value in unlisted))


def _convert_to_category(feature: Feature, labels: Mapping[FeatureValue, str]) -> dict[str, Any]:
    """Return the fields that make a number a category, since the dictionary labels each of its values."""
    levels = tuple(
        Level(value=int(code) if float(code).is_integer() else code, label=labels[code])
        for code in sorted(labels, key=float)
    )
    number_fields = ("unit", "integer", "nominal", "minimum", "maximum", "step", "choices", "special_values")
    defaults = {field: Feature.model_fields[field].default for field in number_fields}
    return defaults | {"kind": "category", "levels": levels, "ordered": feature.change in ("up", "down")}
