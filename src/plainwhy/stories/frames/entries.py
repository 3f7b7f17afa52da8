"""What the data dictionary says about the subject of a phrase."""

import re
from dataclasses import dataclass

from plainwhy.data.formatting import find_level
from plainwhy.data.noun_phrases import unquote_description
from plainwhy.data.schema import Level, Schema
from plainwhy.stories.frames.grammar import BOUND
from plainwhy.stories.phrase_types import PhraseKey

SLOT = "{value}"
_CODE = re.compile(r"[^a-z]*|.*[a-z][A-Z].*|\S*[A-Za-z]\d\S*|.{1,2}|.*\d{3}")  # A11, DebtCon, Type2, m


@dataclass(frozen=True)
class Entry:
    description: str
    value: str  # SLOT for a number, else the label; empty for an unlabelled code
    unit: str
    is_personal: bool


def get_entry(key: PhraseKey, schema: Schema) -> Entry:
    is_personal = bool(schema.voice.verdicts)
    if key.outcome:
        return Entry(schema.voice.about, schema.voice.verdicts[key.outcome].label or key.outcome, "", is_personal)
    feature = schema.features[key.feature]
    description = unquote_description(feature.description)
    if description in ("reason", "purpose") and re.search(r"\bloan\b", schema.voice.about):
        description = "loan purpose"
    level = None if key.level is None else find_level(feature, key.level)
    return Entry(description, _get_label(level) if level else SLOT, feature.unit, is_personal)


def _get_label(level: Level) -> str:
    if isinstance(level.value, bool) and not level.label:
        return "yes" if level.value else "no"
    text = level.label or str(level.value).replace("_", " ")
    if text.casefold() in ("yes", "no", "none"):
        return text.casefold()
    if not level.label and _CODE.fullmatch(text):
        return ""
    return re.sub(r"^(?:[<>]=?|less or equal to) ?(?=\d)", lambda match: f"{BOUND[match[0].strip()]} ", text)
