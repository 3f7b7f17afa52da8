"""The framed wordings of each form."""

import re
from collections.abc import Iterator

from plainwhy.data.noun_phrases import TIME_UNIT
from plainwhy.data.schema import Schema
from plainwhy.stories.english import inflect_count, is_plural
from plainwhy.stories.frames.entries import SLOT, Entry, get_entry
from plainwhy.stories.frames.facts import list_fact_clauses
from plainwhy.stories.frames.grammar import (
    PARTICIPLE,
    PREPOSITION,
    add_article,
    add_determiners,
    choose_article,
    has_bare_noun,
    is_noun_phrase,
)
from plainwhy.stories.frames.themes import find_themes
from plainwhy.stories.phrase_types import PhraseKey

_OPPOSITES = {"higher": "lower", "larger": "smaller", "longer": "shorter"}
_FORECAST = re.compile(
    r"(?:un|not )?likely to (?:leave|stay|default|repay|pass|fail|subscribe|cancel|renew|buy|graduate|drop out|churn)"
)
# A comparative fits a description that names a measure. It does not fit "a higher checking account".
_MEASURE = re.compile(
    r"\b(score|ratio|rate|share|income|salary|balance|limit|index|pressure|amount|value|price|cost|charges|fees|level"
    r"|cholesterol|rating|premium|payment|weight|count|percentage|utili[sz]ation|consumption|population|grade)$"
)


def list_wordings(key: PhraseKey, schema: Schema) -> list[str]:
    """Return the wordings of `key` that fit a frame, the best first."""
    entry = get_entry(key, schema)
    if key.outcome:
        verb = "the model rates" if key.form == "says" else "rated"
        return [f"{verb} you as {entry.value}"] if _FORECAST.fullmatch(entry.value) else []
    match key.form:
        case "says":
            return list_fact_clauses(entry)
        case "zero" | "one":
            forms = (inflect_count(clause, int(key.form == "one")) for clause in list_fact_clauses(entry))
            return [form for form in forms if form and not entry.unit]
        case "phrase":
            return [phrase for clause in list_fact_clauses(entry) if (phrase := to_noun_phrase(clause))]
        case "high":
            return list(_list_comparatives(entry))
        case "low":
            return [to_opposite(phrase) for phrase in _list_comparatives(entry)]
        case "theme":
            return [theme for theme, names in find_themes(schema).items() if key.feature in names]
        case _:
            return []


def to_noun_phrase(clause: str) -> str:
    """Return a clause as it follows "With", or "" if it has no such form."""
    if match := re.fullmatch(r"you have (?:been|lived) (.+) for (.+)", clause):
        return f"{match[2]} {match[1]}"
    if match := re.fullmatch(rf"(?:you have|there are) (?!not |{PARTICIPLE} )(.+)", clause):
        return match[1]
    if match := re.fullmatch(r"it has been (.+)", clause):
        return match[1]
    if match := re.fullmatch(r"you owe (.+?) (on .+)", clause):
        return f"{match[1]} owed {match[2]}"
    if match := re.fullmatch(r"(?:your|the) (loan|loan request|claim) is for (\{value\})", clause):
        return f"a {match[1]} of {match[2]}"
    if match := re.fullmatch(r"((?:your|the) .+) (?:is|are) worth (.+)", clause):
        return f"{match[1]} valued at {match[2]}"
    if match := re.fullmatch(r"(?:your|the) ([\w -]+) is (\{value\})", clause):
        return f"{choose_article(match[1])} {match[1]} of {match[2]}"
    return ""


def to_opposite(phrase: str, *, reverse: bool = False) -> str:
    """Return the `low` form of a `high` form, or the `reverse`. Deriving one from the other rules out a swap."""
    opposites = _OPPOSITES | {"more": "fewer" if is_plural(phrase) else "less"}
    opposites = {low: high for high, low in opposites.items()} if reverse else opposites
    match = re.fullmatch(rf"(a )?({'|'.join(opposites)}) (.+)", phrase)
    return f"{match[1] or ''}{opposites[match[2]]} {match[3]}" if match else ""


def _list_comparatives(entry: Entry) -> Iterator[str]:
    description = entry.description
    if entry.value != SLOT or not is_noun_phrase(description):
        return
    text = add_determiners(description, "the")
    head = re.split(rf" {PREPOSITION} ", text)[0]
    if match := re.fullmatch(r"(?:total )?(?:number|count) of (.+)", text):
        if is_plural(match[1]) and not has_bare_noun(match[1]):
            yield f"more {match[1]}"
    elif has_bare_noun(text):
        return
    elif match := re.fullmatch(r"(loan|claim) amount|amount of (?:the )?(loan|loan request|claim)", text):
        yield f"a larger {match[1] or match[2]}"
    elif re.fullmatch(TIME_UNIT, entry.unit) and re.search(r"\b(term|time|duration|tenure|history)$", head):
        yield f"a longer {text}"
    elif text.startswith(("amount due on", "amount owed on")):
        yield f"a larger {text}"
    elif match := re.fullmatch(r"value of (the (?:current )?(?:property|home|house|car|vehicle))", text):
        yield f"a higher {match[1].removeprefix('the ')} value"
    elif (
        _MEASURE.search(text)
        and head == text
        and not re.match("(highest|lowest|maximum|minimum|max|min|last|first) ", text)
    ):
        yield from add_article(f"higher {text}")
