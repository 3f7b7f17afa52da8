"""English noun phrases: their number, and their determiner."""

import re
from functools import lru_cache

# inflection rather than inflect, whose import takes three seconds.
from inflection import singularize

from plainwhy.data.noun_phrases import PERSON
from plainwhy.row_caches import register_row_cache

_PREPOSITIONS = "of|in|on|at|per|for|to|with|since|from|by|during|over|under|between|within|as|that|which|who|where"
_HEAD_END = re.compile(rf" (?:{_PREPOSITIONS}|you|the|an?) | ?[(,:“]")
_PERSON = f"the {PERSON}"
_SECOND_PERSON = {"'s": "your", "’s": "your", " has": "you have", " is": "you are", " was": "you were"}
# Nouns that can only mean the person's own. "Your" before any other could claim something false.
_POSSESSION = re.compile(
    r"(?<= )(of|on|at|in|with|for) (?:the )?((?:(?!of |the |an? |your )[a-z]+ ){0,2}"
    r"(?:mortgage|property|job|loan|account|credit line|address|home|contract|car|policy|employer|role))\b(?! )"
)


def _is_plural_noun(word: str) -> bool:
    is_regular = len(word) > 3 and word.islower() and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return (is_regular or word in ("children", "people")) and singularize(word) != word


def is_plural(noun_phrase: str) -> bool:
    head = _HEAD_END.split(noun_phrase.removeprefix("the "))[0]
    return _is_plural_noun(re.sub(r" (?:\w+ed|paid|made|due|spent|held)$", "", head).rpartition(" ")[2])


def to_singular(noun_phrase: str) -> str:
    """Return `noun_phrase` with its head noun in the singular: "credit lines in use" becomes "credit line in use"."""
    words = list(re.finditer(r"[\w'’]+", _HEAD_END.split(noun_phrase)[0]))
    noun = next((word for word in reversed(words) if word[0].isalpha() and _is_plural_noun(word[0])), None)
    return noun_phrase[: noun.start()] + singularize(noun[0]) + noun_phrase[noun.end() :] if noun else noun_phrase


@register_row_cache
@lru_cache(maxsize=4096)
def inflect_count(phrase: str, count: float) -> str | None:
    """Return the form of "you have {value} loans" for a `count` of 0 or 1, or None if it has no form of its own."""
    before, slot, after = phrase.partition("{value} ")
    if not slot or re.match(f"(?:{_PREPOSITIONS}) ", after) or (singular := to_singular(after)) == after:
        return None
    if count == 1:
        return f"{before.replace('there are ', 'there is ').replace('there were ', 'there was ')}one {singular}"
    return f"{before}no {after}" if count == 0 and re.search(r"(^|\b(have|has|had|are|were) )$", before) else None


def build_personal_name(description: str) -> str:
    """Return the description with its determiner: "your loan term", "the value of your property"."""
    if "“" in description:
        return f"your {description}"
    text = re.sub(rf"\b{_PERSON}(['’]s| has| is| was)\b", lambda match: _SECOND_PERSON[match[1]], description)
    text = re.sub(
        rf"\b(to|by|for|with|from) {_PERSON}\b(?=$| \w+ly$| (?:{_PREPOSITIONS}|prior|before|after) )", r"\1 you", text
    )
    text = re.sub(rf"(?<!by )(?<!to )(?<!of )\b{_PERSON} (?=\w+ed\b)", "you ", text)
    if not text.startswith("number of "):
        text = _POSSESSION.sub(r"\1 your \2", text, count=1)
    return (
        f"the {text}"
        if re.search(rf"\b(your?|{_PERSON}|of the|of an?|^(?:month|year|date) of|^time between)\b", text)
        else f"your {text}"
    )
