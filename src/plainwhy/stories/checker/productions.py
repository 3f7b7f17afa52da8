"""Build the reader's grammar from a catalog and a story's vocabulary."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from babel.numbers import get_decimal_symbol, get_group_symbol
from pydantic import RootModel

from plainwhy.caching import cache_by_identity
from plainwhy.data.schema import Feature, FeatureValue, Schema
from plainwhy.files import read_yaml
from plainwhy.stories.catalog import SOURCE_LANGUAGE, Messages, load_catalog, to_third_person
from plainwhy.stories.checker.grammar import Grammar, Phrase, Productions, Syntax, compile_production, normalize_spaces
from plainwhy.stories.english import inflect_count

_ALTERNATIVES_FILE = Path(__file__).with_name("alternatives.yaml")


class Referent(NamedTuple):
    """What a phrase of the vocabulary is about."""

    feature: str
    # The one value that it stands for, where None is a missing value; empty if it has a slot or names no value.
    values: tuple[FeatureValue | None, ...] = ()


def _compile_messages(messages: Messages, language: str, is_third_person: bool) -> Productions:
    return {
        group: [
            compile_production(key, to_third_person(template, language) if is_third_person else template)
            for key, templates in templates_by_key.items()
            for template in dict.fromkeys(templates)
        ]
        for group, templates_by_key in messages.items()
    }


@cache
def _compile_syntax(language: str, is_third_person: bool, alternatives: bool) -> Syntax:
    other_messages = read_yaml(_ALTERNATIVES_FILE, RootModel[Messages]).root if alternatives else {}
    return Syntax(
        _compile_messages(load_catalog(language).story, language, is_third_person),
        _compile_messages(other_messages, SOURCE_LANGUAGE, is_third_person),
        _compile_terminals(language),
    )


def _compile_terminals(language: str) -> dict[str, re.Pattern[str]]:
    catalog = load_catalog(language)
    group, decimal = (re.escape(get_symbol(catalog.locale)) for get_symbol in (get_group_symbol, get_decimal_symbol))
    opening, closing = map(re.escape, normalize_spaces(catalog.quote).split("{text}"))
    return {
        "number": re.compile(rf"(?:\d{{1,3}}(?:{normalize_spaces(group)}\d{{3}})+|\d+)(?:{decimal}\d+)?(?!\d)"),
        "quotation": re.compile(rf"{opening}[^“”„«»]*?{closing}"),
        "date": re.compile(r"\d{1,2}\D{2,24}\d{1,4}"),
    }


class _Wording(NamedTuple):
    """A text of the vocabulary. Only `slot` is a slot in it."""

    group: str
    text: str
    payload: Any = None
    key: str = "own"
    slot: str = ""


def _list_voice_wordings(vocabulary: Schema, *, alternatives: bool) -> Iterator[_Wording]:
    voice = vocabulary.voice
    yield from map(_Wording, ("about", "cases", "estimate"), (voice.about or "case", voice.cases, voice.estimate))
    for name, verdict in voice.verdicts.items():
        texts = {"verdict": verdict.says, "would": verdict.would, "verb": verdict.label, "observed": verdict.observed}
        yield from (_Wording(group, text, name) for group, text in texts.items())
    units = [voice.unit, *(unit for item in vocabulary.features.values() for unit in (item.unit, item.unit_one))]
    for unit in dict.fromkeys([*units, *(unit.removesuffix("s") for unit in units if alternatives)]):
        yield _Wording("unit", unit)


def _list_feature_wordings(name: str, feature: Feature, language: str) -> Iterator[_Wording]:
    referent = Referent(name)
    for group, text in (("name", feature.name), ("description", feature.description), ("theme", feature.theme)):
        yield _Wording(group, text, referent)
    for group, phrase in (("fact", feature.says), ("change", feature.phrase)):
        yield _Wording(group, phrase, referent, slot="value")
        for count in (0, 1) if phrase and not feature.unit and language == SOURCE_LANGUAGE else ():
            yield _Wording(group, inflect_count(phrase, count) or "", Referent(name, (count,)))
    for value, text in ((0, feature.zero), (1, feature.one), (None, feature.missing)):
        yield _Wording("fact", text, Referent(name, (value,)), slot="value")
    for side, phrase, comparison in (("high", feature.high, feature.more), ("low", feature.low, feature.less)):
        yield _Wording("side", phrase, referent, key=side)
        yield _Wording("comparison", comparison.replace("{share}", "{tenths}"), referent, key=side, slot="tenths")
    yield _Wording("cause", feature.because_for, referent, key="positive")
    yield _Wording("cause", feature.because_against, referent, key="negative")
    for level in feature.levels:
        texts = {"fact": level.says, "change": level.phrase, "name": level.name, "label": level.label}
        for group, text in texts.items():
            yield _Wording(group, text, Referent(name, (level.value,)), slot="value")


class _Dialect(NamedTuple):
    language: str
    is_third_person: bool
    alternatives: bool  # whether English facts may take their other forms too


@lru_cache(maxsize=65536)
def _compile_wording(wording: _Wording, dialect: _Dialect) -> list[Phrase]:
    group, text, payload, key, slot = wording
    if not text:
        return []
    text = re.sub(r"[^\S\xa0\u202f]+", " ", text).strip().rstrip(".!? ")
    text = to_third_person(text, dialect.language) if dialect.is_third_person else text
    templates = [(text, slot)]
    if dialect.alternatives and group == "comparison" and text.startswith("that is "):
        templates += [(pronoun + text.removeprefix("that"), slot) for pronoun in ("it", "this")]
    if dialect.alternatives and group == "fact" and (match := re.search(r" (is|are) ", text)):
        links = (" {be} ", ", which {be} ", " of ")
        templates += [(text[: match.start()] + link + text[match.end() :], "be|value") for link in links]
    return [(group, compile_production(key, template, slots, payload)) for template, slots in templates]


@cache_by_identity(maxsize=4096)
def _compile_feature(feature: Feature, name: str, dialect: _Dialect) -> list[Phrase]:
    wordings = _list_feature_wordings(name, feature, dialect.language)
    return [phrase for wording in wordings for phrase in _compile_wording(wording, dialect)]


def create_grammar(
    vocabulary: Schema,
    language: str,
    *,
    is_third_person: bool = False,
    alternatives: bool = False,
    assumptions: Iterable[str] = (),
) -> Grammar:
    """Return the grammar of stories in `vocabulary`. Only the approved `assumptions` are part of it."""
    dialect, phrases = _Dialect(language, is_third_person, alternatives), []
    for wording in _list_voice_wordings(vocabulary, alternatives=alternatives):
        phrases += _compile_wording(wording, dialect)
    for name, feature in vocabulary.features.items():
        phrases += _compile_feature(feature, name, dialect)
    phrases += [("assumption", compile_production("own", item.partition(": ")[2], "")) for item in assumptions]
    return Grammar(_compile_syntax(*dialect), phrases)
