"""Complete the schema of a recorded decision with what the record and the controller supply."""

import re
from typing import Any

from plainwhy.audit.letters.types import Translations
from plainwhy.data.formatting import format_number, get_display_digits
from plainwhy.data.schema import (
    Feature,
    FeatureLabels,
    Level,
    Schema,
    Translation,
    VerdictLabels,
    VerdictWording,
    Voice,
)
from plainwhy.evidence.types import Contribution
from plainwhy.stories.catalog import SOURCE_LANGUAGE, load_catalog
from plainwhy.stories.explanation import Explanation


def complete_schema(explanation: Explanation, schema: Schema | None) -> Schema:
    """Return `schema`, with any missing feature inferred from the explanation."""
    base_schema = schema or _restore_schema(explanation)
    features = {
        item.feature: base_schema.features.get(item.feature) or _infer_feature(item)
        for item in explanation.contributions
    }
    return base_schema.model_copy(update={"features": features})


def add_missing_translations(schema: Schema, fallbacks: Translations | None) -> Schema:
    def merge_values(fallback: Any, translated: Any) -> Any:
        return (
            fallback | {key: merge_values(fallback.get(key), translated[key]) for key in translated}
            if isinstance(fallback, dict)
            else translated
        )

    translations = dict(schema.translations)
    for language, fallback in (fallbacks or {}).items():
        translated = translations.get(language, Translation()).model_dump(exclude_defaults=True)
        translations[language] = Translation(**merge_values(fallback.model_dump(), translated))
    return schema.model_copy(update={"translations": translations})


def _restore_schema(explanation: Explanation) -> Schema:
    """Return the recorded vocabulary as a schema. If it is not English, its words become a translation."""
    vocabulary = explanation.vocabulary or Schema(features={})
    if explanation.language == SOURCE_LANGUAGE:
        return vocabulary
    catalog, voice = load_catalog(explanation.language), vocabulary.voice
    english_verbs = {verb: english for english, verb in catalog.verbs.items()}
    items = [item for item in explanation.contributions if item.feature in vocabulary.features]
    prefix, suffix = catalog.estimates["named"].split("{description}")
    is_named = voice.estimate != catalog.estimates["unnamed"]
    translation = Translation(
        estimate=voice.estimate.removeprefix(prefix).removesuffix(suffix) if is_named else "",
        verdicts={
            name: VerdictLabels(says=verdict.says, label=verdict.label, observed=verdict.observed)
            for name, verdict in voice.verdicts.items()
        },
        features={item.feature: _extract_labels(vocabulary.features[item.feature]) for item in items},
    )
    verdicts = {
        name: VerdictWording(welcome=verdict.welcome, label=english_verbs.get(verdict.label, ""))
        for name, verdict in voice.verdicts.items()
    }
    return Schema(
        voice=Voice(unit=voice.unit, verdicts=verdicts),
        features={item.feature: _restore_feature(vocabulary.features[item.feature], item) for item in items},
        translations={explanation.language: translation},
    )


def _extract_labels(feature: Feature) -> FeatureLabels:
    return FeatureLabels(
        **feature.model_dump(include=FeatureLabels.model_fields.keys() - {"levels"}),
        levels={str(level.value): level.label for level in feature.levels},
        level_says={str(level.value): level.says for level in feature.levels},
    )


def _restore_feature(translated: Feature, item: Contribution) -> Feature:
    """Return `translated` with the English description, unit and label that the evidence holds."""
    inferred = _infer_feature(item)
    levels = tuple(
        Level(value=level.value, label=(level.value == item.value and level.label and item.label) or level.label)
        for level in translated.levels
    )
    structure = translated.model_dump(include={"kind", "formula", "nominal", "scale", "special_values"})
    return Feature(**structure, description=inferred.description, unit=inferred.unit, levels=levels)


def _infer_feature(item: Contribution) -> Feature:
    description, value = item.description or item.feature, item.value
    if isinstance(value, int | float) and not isinstance(value, bool):
        number_text = format_number(value, "x", digits=get_display_digits(value)).removesuffix(" x")
        if not item.label or item.label in (
            format_number(value, digits=get_display_digits(value)),
            number_text.replace(",", ""),
        ):
            return Feature(kind="number", description=description)
        if unit_match := re.fullmatch(rf"([$€£])?{re.escape(number_text)}(?(1)| ?([^\d\s]+))", item.label):
            return Feature(kind="number", description=description, unit=unit_match[1] or unit_match[2])
    if value is None or not item.label or item.label == value:
        return Feature(kind="text", description=description)
    return Feature(kind="category", description=description, levels=(Level(value=value, label=item.label),))
