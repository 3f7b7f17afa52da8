"""Load and save schema files, and reconcile a schema with the model and the flags."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any

import yaml

from plainwhy.data.categories import CategoryMatcher, parse_numeric_code
from plainwhy.data.column_hint import ColumnHint
from plainwhy.data.column_names import is_protected_name
from plainwhy.data.formulas import sort_derived_features
from plainwhy.data.raw_table import normalize_header, quote_text
from plainwhy.data.schema import Feature, Level, Schema, Voice
from plainwhy.errors import ConfigError, InputError, SchemaError, suggest_close_match
from plainwhy.files import YamlLoader, load_yaml, validate_model, write_yaml

_HEADER = """\
What each of the model's inputs means. Edit it freely, but keep the features' names and the levels' values.
  description, unit, label   the words that a story uses
  change                     any, up, down or never: what a counterfactual may ask of a person
  minimum, maximum, step     the values that it may suggest
  max_change, cost           how far it may move a value, and how much that counts against other changes
  formula                    for a feature computed from others, such as round(amount / duration, 2)"""

_TYPED_KEYS = {"format_version", "minimum", "maximum", "step", "integer", "ordered", "advisable", "welcome"}
_TYPED_KEYS |= {"nominal", "missing_value", "unlisted_levels", "max_change", "cost", "can_supply"}
_PLAIN_VALUE = re.compile(r"true|false|-?(0|[1-9]\d*)(\.\d+(e[-+]\d+)?)?", re.IGNORECASE)


class _SchemaLoader(YamlLoader):
    """Keeps keys, wording and ambiguous levels as strings. YAML 1.1 parses no as false, 010 as 8 and 1:30 as 90."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value == "<<":
                continue
            key.tag = self.DEFAULT_SCALAR_TAG
            is_typed = key.value in _TYPED_KEYS or (key.value == "value" and _PLAIN_VALUE.fullmatch(str(value.value)))
            if isinstance(value, yaml.ScalarNode) and not is_typed:
                value.tag = self.DEFAULT_SCALAR_TAG
        return super().construct_mapping(node, deep)


def load_schema(path: Path) -> Schema:
    content = load_yaml(path, loader=_SchemaLoader, error_type=SchemaError)
    schema = validate_model(Schema, content, source=str(path), error_type=SchemaError)
    try:
        _validate_schema(schema)
    except InputError as error:
        raise SchemaError(f"{path}: {error}") from None
    return schema


def save_schema(path: Path, schema: Schema) -> None:
    content = schema.model_dump(mode="json", exclude_defaults=True)
    for name, feature in content["features"].items():
        if "change" in schema.features[name].model_fields_set and is_protected_feature(name, schema.features[name]):
            feature["change"] = schema.features[name].change
        for key in ("minimum", "maximum", "step", "missing_value"):
            if key in feature and float(feature[key]).is_integer():
                feature[key] = int(feature[key])
    write_yaml(path, {"format_version": schema.format_version, **content}, header=_HEADER)


def mark_immutable(schema: Schema, columns: Iterable[str]) -> Schema:
    """Set `change: never` on `columns`, and on protected features whose `change` is not set explicitly."""
    features = dict(schema.features)
    protected = [
        name
        for name, feature in features.items()
        if "change" not in feature.model_fields_set and is_protected_feature(name, feature)
    ]
    owners = {name: name for name in features} | schema.map_input_columns()
    for column in (*protected, *columns):
        similar = [name for key, name in owners.items() if normalize_header(key) == normalize_header(column)]
        names = [owners[column]] if column in owners else similar
        if not names:
            hint = suggest_close_match(column, features) or " Name one of the model's input columns."
            raise ConfigError(f"{quote_text(column)} cannot be made immutable, as it is not a feature.{hint}")
        features |= {name: features[name].model_copy(update={"change": "never"}) for name in names}
    return schema.model_copy(update={"features": features})


def is_protected_feature(name: str, feature: Feature) -> bool:
    return is_protected_name(name, [level.value for level in feature.levels]) or is_protected_name(feature.description)


def reconcile_schema(schema: Schema, hints: Sequence[ColumnHint]) -> Schema:
    """Return `schema` in the model's column order, with level values exactly as the model was fitted on them."""
    if not hints:
        return schema
    inputs, owners = [hint.name for hint in hints], schema.map_input_columns()
    unused = [name for name in owners if name not in inputs]
    for name in inputs:
        if name not in owners:
            hint = suggest_close_match(name, unused, question="Is it misspelt as") or " Add it under features."
            raise SchemaError(f"The model reads {quote_text(name)}, which the schema lacks.{hint}")
    if unused:
        raise SchemaError(
            f"The schema has {quote_text(unused[0])}, which the model does not read. Remove it from features."
        )
    features = {owners[hint.name]: _reconcile_feature(schema.features[owners[hint.name]], hint) for hint in hints}
    reconciled = schema.model_copy(update={"features": features})
    _validate_schema(reconciled)
    return reconciled


def _validate_schema(schema: Schema) -> None:
    if not schema.features:
        raise SchemaError("The schema has no features. List the model's input columns under features.")
    for name, feature in schema.features.items():
        for value, count in Counter(level.value for level in feature.levels).items():
            if count > 1:
                raise SchemaError(f"{name} has the level {quote_text(str(value))} more than once. Keep one.")
        if not all(math.isfinite(bound or 0) for bound in (feature.minimum, feature.maximum)):
            raise SchemaError(f"A bound of {name} is not a finite number. Correct it, or leave it out.")
    for description, count in Counter(feature.description for feature in schema.features.values()).items():
        if count > 1:
            raise SchemaError(
                f"{count} features are described as {quote_text(description)}. Give each its own description."
            )
    sort_derived_features(schema)
    _validate_verdicts(schema.voice)


def _validate_verdicts(voice: Voice) -> None:
    """Reject a `would` phrase that describes another class, since it would invert every counterfactual sentence."""

    def extract_stems(text: str) -> set[str]:
        return {word[:4] for word in re.findall(r"\w{4,}", text.lower())}

    for (label, verdict), (other_label, other) in permutations(voice.verdicts.items(), 2):
        would_stems, verdict_stems, other_stems = (
            extract_stems(verdict.would),
            extract_stems(verdict.says),
            extract_stems(other.says),
        )
        if would_stems & (other_stems - verdict_stems) and not would_stems & (verdict_stems - other_stems):
            raise SchemaError(
                f"The verdict {quote_text(label)} has would: {verdict.would}, which resembles the verdict "
                f"{quote_text(other_label)}. "
                "Set would to what the model does for this class, using the same verb as its says."
            )


def _reconcile_feature(feature: Feature, hint: ColumnHint) -> Feature:
    if feature.dummy_columns:
        return feature
    kind = "category" if hint.categories and not hint.kind else hint.kind
    if (feature.kind, kind) in {("number", "category"), ("number", "text"), ("text", "number")}:
        raise SchemaError(
            f"The schema says {hint.name} is of kind {feature.kind}, unlike the model. Write kind: {kind}."
        )
    if feature.kind != "category" or not (kind == "number" or hint.categories):
        return feature
    matcher = CategoryMatcher(hint.categories)
    levels = [_reconcile_level(level, hint, matcher) for level in feature.levels]
    listed = {level.value for level in levels}
    unlisted = [value for value in hint.categories if value not in listed]
    if unlisted and feature.ordered:
        raise SchemaError(
            f"The model knows the level {quote_text(str(unlisted[0]))} of {hint.name}, which the schema lacks. "
            "Add it at its position in the order."
        )
    return feature.model_copy(update={"levels": tuple(levels)})


def _reconcile_level(level: Level, hint: ColumnHint, matcher: CategoryMatcher) -> Level:
    text = str(level.value)
    if hint.kind == "number":
        number = parse_numeric_code(text) if isinstance(level.value, str) else level.value
        if number is None:
            raise SchemaError(
                f"The model takes {hint.name} as a number, but the schema gives it the level {quote_text(text)}. "
                "Make each value the number that the model takes, and put the words in label."
            )
        return level.model_copy(update={"value": number})
    matches = matcher.find_matches(text, None if isinstance(level.value, str) else float(level.value))
    if len(matches) == 1:
        return level.model_copy(update={"value": matches[0]})
    suggestion = suggest_close_match(text, map(str, hint.categories))
    if hint.accepts_unseen and not matches and not suggestion:
        return level.model_copy(update={"advisable": False})  # the model knows nothing about it
    suggestion = suggestion or " Remove it, or spell it as the model does."
    raise SchemaError(
        f"The schema gives {hint.name} the level {quote_text(text)}, which the model has never seen.{suggestion}"
    )
