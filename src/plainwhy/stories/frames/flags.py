"""The sentence frames of a yes-or-no entry. Each has exactly one negation if the answer is no."""

import re
from collections.abc import Iterator

from plainwhy.data.noun_phrases import PERSON
from plainwhy.stories.frames.grammar import (
    PARTICIPLE,
    PREPOSITION,
    Subject,
    add_article,
    add_determiners,
    combine,
    describe_person,
    has_bare_noun,
    is_noun_phrase,
)

_QUESTION_START = r"(?:(?:indicates |flag for )?(?:whether|if) (?:or not )?)"
_VERB = "(?:want|own|use|live|work|plan|hold|receive|smoke|drink|need|rent|pay|take)"
# "You have a sex" or "you have no relationship status" says nothing, or something false.
_NOT_A_POSSESSION = re.compile(
    r"\b(sex|gender|status|type|category|class|group|level|result|outcome|reason|purpose|method|record|indicator|active"
    r"|(?!family)\w+ly|paid|requested|new)\b"
    r"|^(?:\w+ed |\w+s (?!or |account)|\w+ing (?!account|loan)|(?:own|use|need|want) )"  # starts with a verb
    r"|^(?!dependents|dependants|savings|pets|loans|debts|investments|diabetes)\w+s$"  # "smokes"
    # A flag on a measure stands for a threshold that the entry does not give: "fasting blood sugar".
    r"|^(?!high ).*\b(sugar|pressure|cholesterol|health|income|salary|balance|score|rate|ratio|term|history|amount"
    r"|value|price|cost|weight|grade|index|education|time|housing|limit|count|rating|satisfaction|tenure|duration)$"
)


def list_flag_clauses(subject: Subject, description: str, *, is_true: bool) -> Iterator[str]:
    text = re.sub(r" or not$", "", description.removesuffix("?").strip())
    if not subject.name or re.search(r"\b(and|both|all|only|either)\b", text):
        return  # the negation's scope would be ambiguous
    question = re.fullmatch(rf"(is|has|does) (?:the )?{PERSON} (.+)", text)
    statement = re.fullmatch(rf"{_QUESTION_START}?(?:(?:the )?{PERSON} )?(is|has|was|{_VERB}s|attended) (.+)", text)
    if match := question or statement:
        verb, rest = match[1], match[2]
        if verb == "does":
            verb, _, rest = rest.partition(" ")
            verb = "has" if verb == "have" else f"{verb}s"
        elif question and verb == "has" and not re.match(PARTICIPLE, rest):
            return
        if subject.is_reader and is_noun_phrase(re.sub(rf"^(?:{PREPOSITION}|an?) ", "", rest)):
            yield from _conjugate(verb, add_determiners(rest, "your"), is_true=is_true)
    elif people := describe_person(text):
        yield from combine(subject.be, "" if is_true else "not", people)
    elif is_noun_phrase(text := re.sub(r"^with (an? )?", "", text)) and not _NOT_A_POSSESSION.search(text):
        yield from _state_possession(subject, add_determiners(text, subject.possessive), is_true=is_true)


def _conjugate(verb: str, rest: str, *, is_true: bool) -> Iterator[str]:
    negation = "" if is_true else "not"
    if has_bare_noun(rest.removeprefix("to ")):
        return
    if verb in ("is", "was"):
        if not (re.search(r"\bor\b|^the ", rest)):
            is_predicate = re.match(rf"(?:{PREPOSITION}|an?|{PARTICIPLE})\b", rest)
            predicates = [rest] if is_predicate else describe_person(rest)
            yield from combine("you are" if verb == "is" else "you were", negation, predicates)
    elif verb == "has" and re.match(rf"{PARTICIPLE}\b", rest):
        negation = "never" if negation and rest.startswith("ever ") else negation
        yield from combine("you have", negation, rest.removeprefix("ever "))
    elif verb == "has":
        yield from _state_possession(Subject("you"), rest.removeprefix("any "), is_true=is_true)
    elif verb == "attended":
        yield f"you attended {rest}" if is_true else f"you did not attend {rest}"
    elif re.fullmatch(f"{_VERB}s", verb):
        has_determiner = re.match(rf"(?:{PREPOSITION}|an?|the) ", rest)
        objects = [rest] if has_determiner else add_article(rest)
        yield from combine("you" if is_true else "you do not", verb.removesuffix("s"), objects)


def _state_possession(subject: Subject, noun_phrase: str, *, is_true: bool) -> Iterator[str]:
    if noun_phrase.startswith("the ") or has_bare_noun(noun_phrase) or not add_article(noun_phrase):
        return
    if is_true:
        yield from combine(subject.have, add_article(noun_phrase))
        return
    if not noun_phrase.startswith(("multiple ", "several ", "many ", "more ", "two ", "one ", "at ")):
        yield f"{subject.have} no {re.sub('^an? ', '', noun_phrase)}"
    yield from combine(subject.name, "do" if subject.is_reader else "does", "not have", add_article(noun_phrase))
