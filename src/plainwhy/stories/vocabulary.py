"""Resolve a schema to the words of one language. A story is rendered from this vocabulary, and read back with it."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from babel import Locale
from babel.units import format_unit

from plainwhy.data.categories import CategoryMatcher
from plainwhy.data.noun_phrases import TIME_UNIT, unquote_description
from plainwhy.data.schema import (
    Feature,
    FeatureLabels,
    FeatureValue,
    Level,
    Schema,
    Translation,
    VerdictLabels,
    VerdictWording,
    Voice,
)
from plainwhy.stories import english
from plainwhy.stories.catalog import SOURCE_LANGUAGE, Catalog, load_catalog
from plainwhy.stories.text import capitalize_first

LabelMarker = Callable[[str], str]

_ENGLISH_FIELDS = ("name", "missing", "zero", "one", "phrase", "high", "low", "more", "less")


def build_vocabulary(schema: Schema, language: str, mark_untranslated: LabelMarker = str) -> Schema:
    """Return `schema` with a name for each feature, a singular for each unit and a label for each verdict.

    In another language than English, English phrases are dropped, and a label without a translation is passed through
    `mark_untranslated`.
    """
    catalog, is_personal = load_catalog(language), bool(schema.voice.verdicts)
    voice = _complete_voice(schema.voice)
    if language == SOURCE_LANGUAGE:
        features = {name: _complete_feature(feature, is_personal) for name, feature in schema.features.items()}
        return Schema(voice=voice, features=features)
    translation = schema.translations.get(language, Translation())
    features = {
        name: _translate_feature(
            feature, translation.features.get(name, FeatureLabels()), catalog, is_personal, mark_untranslated
        )
        for name, feature in schema.features.items()
    }
    return Schema(voice=_translate_voice(voice, translation, catalog, mark_untranslated), features=features)


def _complete_voice(voice: Voice) -> Voice:
    def get_label(verdict: VerdictWording) -> str:
        last_word = verdict.says.rstrip(".").rpartition(" was ")[2]
        return verdict.label or (last_word if last_word in load_catalog(SOURCE_LANGUAGE).verbs else verdict.says)

    verdicts = {name: item.model_copy(update={"label": get_label(item)}) for name, item in voice.verdicts.items()}
    return voice.model_copy(update={"verdicts": verdicts})


def _complete_feature(feature: Feature, is_personal: bool) -> Feature:
    description = feature.description
    name = english.build_personal_name(description) if is_personal else f"the {description}"
    levels = tuple(
        level.model_copy(update={"label": "yes" if level.value else "no"})
        if isinstance(level.value, bool) and not level.label
        else level
        for level in feature.levels
    )
    unit = f"× {feature.unit}" if feature.unit[:1].isdigit() else feature.unit  # not "6.2 1000 USD"
    unit_one = feature.unit_one or english.to_singular(unit)
    levels = levels or tuple(
        Level(value=int(value) if value.is_integer() else value, label=label)
        for value, label in feature.value_labels.items()
    )
    scale = feature.scale or _infer_scale(feature)
    update = {"name": feature.name or name, "unit": unit, "unit_one": unit_one, "levels": levels, "scale": scale}
    return feature.model_copy(update=update)


def _infer_scale(feature: Feature) -> str:
    description = feature.description
    # Negative times count back from a date, and "hour of day" is a point in time.
    if (feature.minimum or 0) < 0 or re.search(r"\bof (the )?(day|week|month|year)\b", description):
        return ""
    if re.match(r"age( of [\w -]+)?$", description):
        return "age"
    if re.match(rf"(total )?number of ({TIME_UNIT})\b", description):
        return "duration"
    if _index_units().get(feature.unit, "").startswith("duration-"):
        return "" if re.search(r"\b(age|old)\b", description) else "duration"
    return "count" if feature.integer and re.match("(total )?number of ", description) else ""


def _translate_voice(voice: Voice, translation: Translation, catalog: Catalog, mark: LabelMarker) -> Voice:
    def translate_verdict(verdict: VerdictWording, labels: VerdictLabels) -> VerdictWording:
        label = labels.label or catalog.verbs.get(verdict.label) or labels.says.rstrip(".") or mark(verdict.label)
        observed = labels.observed or mark(verdict.observed)
        return VerdictWording(says=labels.says, welcome=verdict.welcome, observed=observed, label=label)

    name = translation.estimate or ("" if voice.estimate == Voice().estimate else mark(voice.about or voice.estimate))
    return Voice(
        estimate=catalog.estimates["named" if name else "unnamed"].format(description=name),
        unit=translation.unit or _translate_unit(voice.unit, catalog.locale, 2, mark),
        labels={name: mark(label) for name, label in voice.labels.items()}
        | {
            name: label
            for name, labels in translation.verdicts.items()
            if name not in voice.verdicts and (label := labels.label or labels.says.rstrip("."))
        },
        verdicts={
            name: translate_verdict(verdict, translation.verdicts.get(name, VerdictLabels()))
            for name, verdict in voice.verdicts.items()
        },
    )


def _translate_feature(
    feature: Feature, labels: FeatureLabels, catalog: Catalog, is_personal: bool, mark: LabelMarker
) -> Feature:
    english_feature = _complete_feature(feature, is_personal)
    flag_labels = {"yes": catalog.affirmative, "no": catalog.negative}
    levels = tuple(
        Level(
            value=level.value,
            label=find_by_level(labels.levels, level.value) or flag_labels.get(level.label) or mark(level.label),
            says=find_by_level(labels.level_says, level.value),
        )
        for level in english_feature.levels
    )
    description = labels.description or mark(capitalize_first(unquote_description(feature.description)))
    update = {
        "description": description,
        "name": catalog.names["personal" if is_personal else "impersonal"].format(description=description),
        "levels": levels,
        "unit": labels.unit or _translate_unit(feature.unit, catalog.locale, 2, mark),
        "unit_one": labels.unit_one or labels.unit or _translate_unit(feature.unit, catalog.locale, 1, mark),
        "scale": english_feature.scale,
    }
    phrases = {field: getattr(labels, field) for field in ("says", "theme", "because_for", "because_against")}
    return feature.model_copy(update=dict.fromkeys(_ENGLISH_FIELDS, "") | phrases | update)


def find_by_level(texts: Mapping[str, str], value: FeatureValue) -> str:
    """Return the text for the level `value`, whose spelling may differ: 1.0 for 1, "Rent" for "rent"."""
    if not texts or str(value) in texts:
        return texts.get(str(value), "")
    matches = CategoryMatcher(tuple(texts)).find_matches(str(value), None if isinstance(value, str) else float(value))
    return texts[str(matches[0])] if len(matches) == 1 else ""


@cache
def _index_units() -> dict[str, str]:
    """Return the CLDR identifier of each unit of time or length, by its English plural."""
    names = dict(Locale("en").unit_display_names)
    return {names[unit]["long"]: unit for unit in names if re.match("duration-(?!.*person)|length-", unit)}


@cache
def _get_unit_name(identifier: str, locale: str, count: int) -> str:
    return format_unit(count, identifier, locale=locale).replace(str(count), "").strip()


def _translate_unit(unit: str, locale: str, count: int, mark: LabelMarker) -> str:
    if identifier := _index_units().get(unit):
        return _get_unit_name(identifier, locale, count)
    return mark(unit) if re.search("[a-z]", unit) else unit  # symbols and currency codes need no translation
