"""Offline readability scores. Syllables of words and numbers are counted as they are spoken."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from plainwhy.row_caches import register_row_cache
from plainwhy.stories.sentences import split_sentences

_SPOKEN_PART = re.compile(r"(\d+(?:,\d{3})*)(?:\.(\d+))?|([^\W\d_]+(?:'[a-z]+)?)|([%$€£])")
_PUNCTUATION = re.compile(r"[^\w']|(?<!\w)'|'(?!\w)")
_SYMBOL_SYLLABLES = {"%": 2, "$": 2, "€": 2, "£": 1}
_SYLLABLES_BELOW_TWENTY = (2, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 3, 1, 2, 2, 2, 2, 3, 2, 2)  # indexed by number
_VOWEL_SOUND = re.compile(r"(?<![cgst])i(?=[ao])|(?<![gq])u(?=a)|[aeiouy](?=ing$)|[aeiouy]+|(?<=s)m$|^mc")
_SILENT_E = re.compile(
    r"(?:[^aeiouyl]|[aeiouyl]l)e(?:ly|ful|less|ness|ments?)?$|(?:[^aeiouydtl]|[aeiouyl]l)ed$"
    r"|(?:[^aeiouycghsxzl]|[aeiouyl]l)e'?s$"
)


class TextCounts(NamedTuple):
    sentences: int
    words: int
    syllables: int


class Readability(NamedTuple):
    """Readability scores. A higher `flesch` means easier text; for the other scores it means harder text."""

    flesch_kincaid: float
    flesch: float
    dale_chall: float
    ari: float
    linsear_write: float
    spache: float


def compute_readability(text: str) -> Readability | None:
    """Apply textstat's six formulas to this module's counts. Return None if `text` has no words."""
    sentence_count, word_count, syllable_count = count_text(text)
    if not word_count:
        return None
    tokens = text.split()
    words = [token for token in tokens if count_syllables(token)]
    unfamiliar_words = [
        word for word in words if _PUNCTUATION.sub("", word.replace("’", "'").lower()) not in _load_familiar_words()
    ]
    words_per_sentence, percent_unfamiliar = word_count / sentence_count, 100 * len(unfamiliar_words) / word_count
    return Readability(
        flesch_kincaid=compute_flesch_kincaid(text),
        flesch=206.835 - 1.015 * words_per_sentence - 84.6 * syllable_count / word_count,
        dale_chall=0.1579 * percent_unfamiliar
        + 0.0496 * words_per_sentence
        + (3.6365 if percent_unfamiliar > 5 else 0),
        ari=4.71 * sum(map(len, tokens)) / len(tokens) + 0.5 * words_per_sentence - 21.43,
        linsear_write=_compute_linsear_write(words[:100]),
        spache=0.141 * words_per_sentence
        + 8.6 * sum(count_syllables(word) > 1 for word in unfamiliar_words) / word_count
        + 0.839,
    )


def _compute_linsear_write(words: list[str]) -> float:
    points = sum(3 if count_syllables(word) > 2 else 1 for word in words) / count_text(" ".join(words)).sentences
    return points / 2 if points > 20 else points / 2 - 1


def compute_flesch_kincaid(text: str) -> float:
    """Return the Flesch-Kincaid US grade level of `text`, or 0 if it has no words."""
    sentence_count, word_count, syllable_count = count_text(text)
    return 0.39 * word_count / sentence_count + 11.8 * syllable_count / word_count - 15.59 if word_count else 0.0


def count_text(text: str) -> TextCounts:
    sentence_counts = [
        counts for counts in map(_count_sentence, split_sentences(text, free_prose=True)) if counts.words
    ]
    return TextCounts(
        sentences=max(1, sum(counts.sentences for counts in sentence_counts)),
        words=sum(counts.words for counts in sentence_counts),
        syllables=sum(counts.syllables for counts in sentence_counts),
    )


@register_row_cache
@lru_cache(maxsize=1 << 16)
def count_syllables(word: str) -> int:
    """Count the syllables of a whitespace-delimited token, such as "48-month" or "$1,250.50". Punctuation has none."""
    total = 0
    for integer_part, decimals, letters, symbol in _SPOKEN_PART.findall(word.replace("’", "'").lower()):
        if integer_part:
            total += _count_number_syllables(integer_part.replace(",", ""))
            total += bool(decimals) + _count_digit_syllables(decimals)  # "point", then digit by digit
        elif letters:
            total += _load_irregular_words().get(letters) or estimate_syllables(letters)
        else:
            total += _SYMBOL_SYLLABLES[symbol]
    return total


def estimate_syllables(word: str) -> int:
    """Estimate the syllable count of `word`. syllables.txt lists the exceptions, so rebuild it after a change here."""
    return max(1, len(_VOWEL_SOUND.findall(word)) - bool(_SILENT_E.search(word)))


@register_row_cache
@lru_cache(maxsize=1 << 14)
def _count_sentence(sentence: str) -> TextCounts:
    word_syllables = [syllable_count for syllable_count in map(count_syllables, sentence.split()) if syllable_count]
    # As in textstat, a fragment of one or two words, such as "Mr.", is not counted as a sentence.
    return TextCounts(sentences=int(len(word_syllables) > 2), words=len(word_syllables), syllables=sum(word_syllables))


def _count_digit_syllables(digits: str) -> int:
    return sum(_SYLLABLES_BELOW_TWENTY[int(digit)] for digit in digits)


def _count_number_syllables(digits: str) -> int:
    if digits.startswith("0") or len(digits) > 15:  # above the trillions, read digit by digit
        return _count_digit_syllables(digits)
    groups = [int(group) for group in f"{int(digits):,}".split(",")]
    # Hundred, thousand, million, billion and trillion have two syllables each.
    return sum(map(_count_group_syllables, groups)) + 2 * sum(map(bool, groups[:-1]))


def _count_group_syllables(group: int) -> int:
    hundreds, remainder = divmod(group, 100)
    tens, ones = divmod(remainder, 10) if remainder >= 20 else (0, remainder)
    return (
        (_SYLLABLES_BELOW_TWENTY[hundreds] + 2 if hundreds else 0)
        + (_SYLLABLES_BELOW_TWENTY[tens] + 1 if tens else 0)
        + (_SYLLABLES_BELOW_TWENTY[ones] if ones else 0)
    )


@cache
def _load_irregular_words() -> dict[str, int]:
    return {word: int(syllable_count) for syllable_count, *words in _read_word_list("syllables.txt") for word in words}


@cache
def _load_familiar_words() -> frozenset[str]:
    return frozenset(word for words in _read_word_list("familiar.txt") for word in words)


def _read_word_list(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]
