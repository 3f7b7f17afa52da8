"""Check a phrase: its structure, and whether it may be released without a review."""

import re

from plainwhy.data.schema import Schema
from plainwhy.stories.drafting.shapes import check_clause, check_comparative
from plainwhy.stories.drafting.terms import NUMBER, check_terms
from plainwhy.stories.frames.entries import SLOT, get_entry
from plainwhy.stories.frames.wordings import list_wordings, to_noun_phrase, to_opposite
from plainwhy.stories.phrase_types import PhraseKey

MAX_WORDS = 25
_SENTENCE_END = re.compile(r"[!?;\n\r]|\.(?!\w)")
_SECOND_CLAUSE = re.compile(r"\b(because|although|therefore|but|whereas)\b|, (so|which)\b")


def check_form(key: PhraseKey, text: str, schema: Schema) -> str | None:
    """Return why `text` cannot take the position of `key` in a sentence, or None if it can."""
    entry = get_entry(key, schema)
    source = f"{entry.description} {entry.value} {entry.unit}"
    needs_slot = key.form in ("says", "phrase") and entry.value == SLOT
    words = text.replace(SLOT, "0")
    if not text.strip():
        return "It is empty."
    if text.count(SLOT) != needs_slot:
        return f"It must contain {SLOT} exactly once." if needs_slot else f"It must not contain {SLOT}."
    if re.search("[{}]", words):
        return f"It has a brace that is not part of {SLOT}."
    if _SENTENCE_END.search(words) or len(words.split()) > max(MAX_WORDS, len(source.split()) + 5):
        return f"It must be a single phrase of at most {MAX_WORDS} words, without a sentence end."
    if (match := _SECOND_CLAUSE.search(text)) and match[0] not in source:
        return f'It must be a single clause, but it has "{match[0].strip(", ")}".'
    known_numbers = {number.replace(",", "") for number in NUMBER.findall(source)}
    known_numbers |= {"zero": {"0"}, "one": {"1"}}.get(key.form, set())
    for number in NUMBER.findall(text):
        if number.replace(",", "") not in known_numbers:
            return f"The number {number} is not in the dictionary entry."
    unit = re.escape(entry.unit)
    if needs_slot and unit and re.search(rf"(?<!\w){unit} ?\{{value\}}|\{{value\}} ?\(?{unit}(?!\w)", text):
        return f'It repeats the unit "{entry.unit}", which {SLOT} includes.'
    return None


def check_draft(key: PhraseKey, text: str, schema: Schema) -> str | None:
    """Return why `text` needs a review before it is released, or None if it needs none."""
    if reason := check_form(key, text, schema):
        return reason
    if text in list_wordings(key, schema):
        return None
    entry = get_entry(key, schema)
    if key.outcome or key.form in ("missing", "theme") or not entry.value:
        return "Only a reviewer can release this phrase."
    if key.form in ("high", "low"):
        high_text = text if key.form == "high" else to_opposite(text, reverse=True)
        terms = re.sub(r"^(?:a )?\w+ ", f"{SLOT} ", high_text)
        return check_comparative(entry, high_text) or check_terms(entry, terms)
    if key.form == "phrase":
        if to_noun_phrase(clause := f"{'you have' if entry.is_personal else 'there are'} {text}") != text:
            return "It is not a noun phrase."
    elif key.form in ("zero", "one"):
        clause = re.sub(r"\bno\b" if key.form == "zero" else r"\bone\b", SLOT, text, count=1)
    else:
        clause = text
    return check_terms(entry, clause) or check_clause(entry, clause)
