"""Compare a draft's terms with those of its dictionary entry."""

import re

import snowballstemmer
from more_itertools import locate, windowed

from plainwhy.data.noun_phrases import PERSON
from plainwhy.stories.frames.entries import SLOT, Entry

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
ANSWERS = ("yes", "no", "none")
DETERMINERS = {"a", "an", "the", "your"}
_NEGATION = re.compile(r"\b(?:no|not|none|never|without)\b|n't\b", re.IGNORECASE)
_FUNCTION_WORD = re.compile(
    r"an?|the|your?|there|any|of|in|on|at|for|to|with|by|as|is|are|was|were|been|ha[sd]|have|do|does|did|no|not"
)
_GENERIC_WORD = re.compile(
    rf"number|amount|type|kind|status|method|categor(?:y|ies)|whether|if|indicates|flag|{PERSON}"
)
OCCUPATION = r"\b(?:job|occupation(?:al)?)\b"
_LIGHT_VERBS = {"use"}


def split_words(text: str) -> list[str]:
    return re.findall(r"\{value\}|\d+(?:[.,]\d+)*|[^\W_]+|[$€£%<>=+/]", re.sub(r"['’]s\b", "", text.casefold()))


def _stem_terms(text: str, *, keep_generic: bool = True) -> list[str]:
    words = [word for word in split_words(text) if word != SLOT and not _FUNCTION_WORD.fullmatch(word)]
    words = [word for word in words if keep_generic or not _GENERIC_WORD.fullmatch(word)]
    stemmer = snowballstemmer.stemmer("english")
    return [word if word.endswith("ing") else stemmer.stemWord(word) for word in words]  # "housing" is not "house"


def _get_description(entry: Entry) -> str:
    return re.sub(r" or not\b", "", entry.description)


def find_label(entry: Entry, words: list[str]) -> tuple[int, int] | None:
    """Return the span of the label in `words`. It must be verbatim but for determiners, so its bounds are intact."""
    label = [word for word in split_words(entry.value) if word not in DETERMINERS]
    indices = [index for index, word in enumerate(words) if word not in DETERMINERS]
    windows = windowed([words[index] for index in indices], len(label) or 1)
    start = next(iter(locate(windows, lambda window: list(window) == label)), None)
    return None if start is None else (indices[start], indices[start + len(label) - 1] + 1)


def check_numbers_and_negation(entry: Entry, text: str) -> str | None:
    source = f"{_get_description(entry)} {entry.value}"
    if not set(NUMBER.findall(source)) <= set(NUMBER.findall(text)):
        return "It drops a number of the dictionary entry."
    negation_count = len(_NEGATION.findall(source))
    if negation_count != len(_NEGATION.findall(text)) or negation_count > 1:
        return "It does not keep the entry's negation."
    return None


def is_on_topic(entry: Entry, text: str) -> bool:
    """Return whether `text` has a term of `entry`, and starts as a clause or a comparative does."""
    has_term = not set(_stem_terms(text)).isdisjoint(_stem_terms(f"{entry.description} {entry.value}"))
    return has_term and bool(re.match(r"(?:your?|the|there|it|an?|more|\w+er) ", text))


def check_terms(entry: Entry, text: str) -> str | None:
    """Return why `text` does not have exactly the terms of `entry`, or None if it has."""
    if reason := check_numbers_and_negation(entry, text):
        return reason
    words, description = split_words(text), _get_description(entry)
    if re.search(r"\bworks? in\b", text):
        description = re.sub(OCCUPATION, "work", description)
    if entry.value not in ANSWERS:
        if not (span := find_label(entry, words)):
            return f'It does not keep "{entry.value}" word for word.'
        del words[slice(*span)]
    terms, required_terms = _stem_terms(" ".join(words)), _stem_terms(description, keep_generic=False)
    label_terms = _stem_terms(entry.value)
    if missing := [term for term in required_terms if term not in terms + label_terms]:
        return f'It drops the term "{missing[0]}".'
    if added := [term for term in terms if term not in {*_stem_terms(description), *_LIGHT_VERBS}]:
        return f'It adds the term "{added[0]}".'
    # The order carries the meaning of "debt to income". Only "A of B" may become "B A".
    head, _, rest = description.partition(" of ")
    orders = [required_terms, _stem_terms(f"{rest} {head}", keep_generic=False)]
    kept_terms = [term for term in terms if term in required_terms]
    if not any(kept_terms == [term for term in order if term in terms] for order in orders):
        return "It reorders or repeats the entry's terms."
    return None
