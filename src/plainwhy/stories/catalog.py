"""The message catalogs, one for each language. The renderer fills their templates, and the reader parses them."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from plainwhy.errors import ConfigError
from plainwhy.files import StrictModel, read_yaml

DIRECTORY = Path(__file__).with_name("catalogs")
MAX_QUOTE_LENGTH = 60  # of a cell's text in a story
SOURCE_LANGUAGE = "en"  # of the schema's wording and the phrasebook

Variants = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
# By group, then by key. The slots {group}, {Group} and {other_group} each take one message of that group.
Messages = dict[str, dict[str, Variants]]


class Catalog(StrictModel):
    locale: str
    quote: str
    affirmative: str
    negative: str
    first_day: str = "1"  # of a month, in a date
    estimates: dict[Literal["unnamed", "named"], str]  # the noun phrase for what a regression predicts
    names: dict[Literal["personal", "impersonal"], str]  # the noun phrase for a feature
    verbs: dict[str, str]  # the translation of each English class label that completes "your application was ..."
    third_person: tuple[tuple[str, str], ...]  # patterns and replacements, for audiences other than the person
    story: Messages
    letter: dict[str, Any]  # validated when a letter is written


@cache
def list_languages() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in DIRECTORY.glob("*.yaml")))


def validate_language(language: str) -> None:
    if language not in list_languages():
        raise ConfigError(f'There is no catalog for the language "{language}". Use {", ".join(list_languages())}.')


@cache
def load_catalog(language: str) -> Catalog:
    validate_language(language)
    return read_yaml(DIRECTORY / f"{language}.yaml", Catalog)


def to_third_person(text: str, language: str) -> str:
    for pattern, replacement in load_catalog(language).third_person:
        text = re.sub(pattern, replacement, text)
    return text
