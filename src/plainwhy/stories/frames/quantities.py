"""The sentence frames of a number, or of a label that is a range of numbers."""

import re
from collections.abc import Iterator

from plainwhy.data.formatting import CURRENCY_SYMBOLS
from plainwhy.data.noun_phrases import PERSON, TIME_UNIT
from plainwhy.stories.english import is_plural, to_singular
from plainwhy.stories.frames.entries import SLOT
from plainwhy.stories.frames.grammar import (
    NOT_POSSESSED,
    PREPOSITION,
    Subject,
    add_determiners,
    choose_article,
    combine,
    has_bare_noun,
    is_noun_phrase,
)

# A count of these is of past events, which a person "has had".
_EVENTS = re.compile(
    r"\b(pregnancies|visits|stays|admissions|procedures|accidents|calls|contacts|transactions|promotions|absences"
    r"|in the (last|past))\b"
)
_PROPERTY = (
    r"(?:(?:current|existing|oldest|newest|insured) )?"
    r"(?:credit line|account|property|home|house|building|car|vehicle|collateral|loan|loan request|claim)"
)
_MONEY_HELD = r"(?:[\w-]+ )*(?:savings|account|fund|deposits|assets|debts?|charges|fees|gains|losses|claims)"
_NOT_OWNED = re.compile(r"\b(adults|babies|guests|passengers|people|persons|nights|residents|households|within)\b")


def list_number_clauses(subject: Subject, description: str, unit: str) -> Iterator[str]:
    pattern = rf"(?:number of )?({TIME_UNIT}) (?:that )?(?:the )?{PERSON} has ((?:been|\w+ed) [\w ]+)"
    if (match := re.fullmatch(pattern, description)) and subject.is_reader:
        yield f"you have {match[2]} for {SLOT}" + ("" if unit else f" {match[1]}")
    elif is_noun_phrase(description):
        yield from list_quantity_clauses(subject, description, SLOT, unit)


def list_quantity_clauses(subject: Subject, description: str, value: str, unit: str) -> Iterator[str]:
    """Yield the clauses for a number's slot, or for a label such as "under 100 DM"."""
    your, is_time = subject.possessive, bool(re.fullmatch(TIME_UNIT, f"{unit.removesuffix('s')}s"))
    is_money = unit in CURRENCY_SYMBOLS or bool(re.fullmatch("[A-Z]{2,3}|euros|dollars|pounds", unit))
    if description == "age":
        if subject.name:
            yield f"{subject.be} {value}" + (" old" if is_time and " or " not in value else "")
    elif match := re.fullmatch(r"(?:total )?(?:number|count) of (.+)", description):
        noun_phrase = add_determiners(match[1], your)
        if is_plural(noun_phrase) and not unit and not re.match(f"times|{TIME_UNIT}", noun_phrase):
            yield from _state_count(subject, value, noun_phrase)
    elif (match := re.fullmatch(r"(?:time|length of time) ((?:at|in|with) .+)", description)) and is_time:
        location = add_determiners(match[1], your)
        verbs = ["been", "lived"] if location.endswith(("address", "residence")) else ["been"]
        if subject.name and not has_bare_noun(location):
            yield from combine(subject.have, verbs, location, "for", value)
    elif (match := re.fullmatch(r"time since (?:the )?((?:last|most recent) [\w -]+)", description)) and is_time:
        if not has_bare_noun(match[1]):
            yield f"it has been {value} since {your} {match[1]}"
    elif match := re.fullmatch(r"(?:amount|balance) (?:due|owed|outstanding) (on .+)", description):
        if subject.is_reader:
            yield f"you owe {value} {add_determiners(match[1], your)}"
    elif match := re.fullmatch(rf"(age|value|amount) of (?:the )?({_PROPERTY})", description):
        noun = f"{your} {match[2]} is"
        if match[1] == "value" and is_money:
            yield f"{noun} worth {value}"
        elif match[1] == "age" and is_time and " or " not in value:
            yield f"{noun} {value} old"
        elif match[1] == "amount" and re.fullmatch("loan|loan request|claim", match[2]):
            yield f"{noun} for {value}"
    elif description in ("loan amount", "claim amount"):
        yield f"{your} {description.split()[0]} is for {value}"
    elif subject.name and not re.search(rf" {PREPOSITION} ", description) and not NOT_POSSESSED.search(description):
        if is_money and re.fullmatch(_MONEY_HELD, description):
            determiner = your if description.endswith(("account", "fund")) else ""
            yield from combine(subject.have, value, "in", determiner, description)
        if value != SLOT and not unit and is_plural(description):
            yield from _state_count(subject, value, description)
        elif re.search(r"\b(score|ratio|income|salary|balance|limit)$", description):
            yield f"{subject.have} {choose_article(description)} {description} of {value}"
        elif re.search(r"\b(rate|share|term|amount|pressure|index)$", description):
            yield f"{your} {description} is {value}"  # the template's clause, from which a noun phrase is derived


def _state_count(subject: Subject, value: str, noun_phrase: str) -> Iterator[str]:
    if has_bare_noun(noun_phrase) or re.search(" (and|or) ", noun_phrase):  # a pair of nouns has no singular
        return
    if value == "1":
        value, noun_phrase = "one", to_singular(noun_phrase)
    verb = subject.have if subject.name else "there is" if value == "one" else "there are"
    if _EVENTS.search(noun_phrase):
        verb = f"{subject.have} had" if subject.name else "there has been" if value == "one" else "there have been"
    if not (subject.name and _NOT_OWNED.search(noun_phrase)):
        yield f"{verb} {'no' if value == '0' else value} {noun_phrase}"
