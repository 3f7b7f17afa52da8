"""Split prose into sentences and words."""

import re
from dataclasses import dataclass
from functools import lru_cache

import snowballstemmer

from plainwhy.row_caches import register_row_cache
from plainwhy.stories.sentences import split_sentences


def compile_pattern(source: str) -> re.Pattern[str]:
    """Compile `source`, ignoring case, line breaks and indentation. A space inside a line still matches a space."""
    return re.compile(re.sub(r"\n\s*", "", source), re.IGNORECASE)


_STOP_WORDS = """
    a an the this that these those it its he she they them their his her him you your we our us i my s t who whom which
    what whose of in on at to for from by with within without into onto over under about as than per during through
    between among after before since up down and or but nor so yet if then while whereas although though despite
    because due when where whether how why is are was were be been being am has have had having do does did doing done
    will would can could may might must should not no never any some all both each every either neither such only just
    also too very more most less least much many few fewer there here else itself another same even still well rather
    however quite yes vs versus like including fact
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
NEGATION = compile_pattern(r"\b(?:not(?! only| just)|no|non|never|without|neither|nor|cannot|unlikely|unable)\b|n't\b")

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+s\b|[A-Z]+(?![a-z])|[^\W\d_]+")
_LEMMAS = {"won": "win", "paid": "pay", "repaid": "repay", "left": "leave", "children": "child", "lost": "lose"}
# Suffixes that Snowball keeps. Removing them merges "smoke" with "smoker", and "absent" with "absence".
_SUFFIX = re.compile(r"(?<=\w{4})e$|(?<=\w{3}[kt])er$|(?<=\w{3}[ae]n)(?:t|ci?)$")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)]|#+) ")
_TYPOGRAPHY = str.maketrans("’‘“”−", "''\"\"-", "*`")
_SPECULATION = compile_pattern(r"""
    \b(?:(?-i:may)|might|could|can|possibly|perhaps|potentially|presumably|probably)\b(?! not\b| \d)
    |\b(?:suggest|impl[yi])\w*|\blikely (?:because|due|reflect)
""")
_SUMMARY = compile_pattern(r"""
    in (?:summary|conclusion|short|sum|essence)|overall|ultimately|to (?:sum|conclude)|(?:al|taken )?together|all in all
""")
_PARENTHESES = re.compile(r"\((?:[^()]|\([^()]*\))*\)")


@dataclass(frozen=True)
class Word:
    text: str
    stem: str
    start: int
    end: int


@register_row_cache
@lru_cache(maxsize=50_000)
def stem_word(word: str) -> str:
    return _SUFFIX.sub("", snowballstemmer.stemmer("english").stemWord(_LEMMAS.get(word, word)))


def split_words(text: str) -> list[Word]:
    """Return the lowercase words of `text`, also splitting snake_case and CamelCase."""
    return [Word(match[0].lower(), stem_word(match[0].lower()), *match.span()) for match in _WORD.finditer(text)]


def get_content_words(text: str) -> list[str]:
    return list(dict.fromkeys(word.text for word in split_words(text) if word.text not in STOP_WORDS))


def get_content_stems(text: str) -> set[str]:
    return {word.stem for word in split_words(text) if word.text not in STOP_WORDS}


def strip_markup(text: str) -> str:
    """Remove curly quotes and Markdown. A table row becomes "name (value): effect"."""
    text = " ".join(_BULLET.sub("", text).translate(_TYPOGRAPHY).split())
    if text.startswith("|"):
        name, *cells = (cell.strip() for cell in text.strip("|").split("|"))
        return f"{name} ({cells[0]}): {', '.join(cells[1:])}" if len(cells) > 1 else ": ".join([name, *cells])
    return text


def is_list_item(sentence: str) -> bool:
    return bool(_BULLET.match(sentence)) and not sentence.startswith("#")


def is_heading(sentence: str) -> bool:
    return (
        sentence.startswith("#")
        or sentence.rstrip("*").endswith(":")
        or bool(re.fullmatch(r"\*\*[^*.]+\*\*|\w[\w ]{,40}", sentence))
    )


def mask_parentheses(text: str) -> str:
    """Replace parenthesized text with spaces, preserving offsets."""
    return _PARENTHESES.sub(lambda match: " " * len(match[0]), text)


def remove_glosses(text: str, descriptions: set[str]) -> str:
    """Remove parentheses that only repeat one of the lowercase `descriptions`, since they confuse the tagger."""
    glossless = _PARENTHESES.sub(
        lambda match: "" if match[0][1:-1].lower().strip(".") in descriptions else match[0], text
    )
    return re.sub(r" +(?=[ ,.;:])", "", glossless) if glossless != text else text


def split_prose(text: str) -> list[str]:
    return [" ".join(sentence.split()) for sentence in split_sentences(text, free_prose=True)]


def is_summary(sentence: str) -> bool:
    return bool(_SUMMARY.match(sentence))


def is_speculative(text: str) -> bool:
    return bool(_SPECULATION.search(text))


def remove_speculation(text: str) -> str:
    return _SPECULATION.split(text, maxsplit=1)[0]


def extract_assumptions(story: str) -> list[str]:
    """Return the sentences that are marked as speculation, in whole or in part."""
    return list(filter(is_speculative, split_prose(story)))
