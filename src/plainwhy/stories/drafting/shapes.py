"""Check the shape of a draft that has its entry's terms: who does what, and where the value stands."""

import re

from plainwhy.data.noun_phrases import PERSON
from plainwhy.stories.drafting.terms import ANSWERS, DETERMINERS, OCCUPATION, find_label, split_words
from plainwhy.stories.english import is_plural
from plainwhy.stories.frames.entries import SLOT, Entry
from plainwhy.stories.frames.grammar import (
    PREPOSITION,
    add_article,
    choose_article,
    get_quantity_unit,
    has_bare_noun,
    is_adjective,
)

_BE = ("is", "are", "was", "were")
_CHOICE = r"\b(method|provider|option|service)$"  # a thing that the person uses
# A higher number need not mean more of these.
_ORDINAL = re.compile(r"\b(status|rank\w*|class|grade|tier|priority|quality|category|type|stage)\b")


def check_clause(entry: Entry, text: str) -> str | None:
    """Return why `text` is not a sound clause about `entry`, or None if it is."""
    return _check_subject(entry, text) or _check_value_position(entry, text) or _check_articles(text)


def check_comparative(entry: Entry, text: str) -> str | None:
    """Check a `high` form."""
    match = re.fullmatch(r"(?:a (?:higher|larger|longer)|higher|more) ([\w -]+)", text)
    if (
        not match
        or _ORDINAL.search(entry.description)
        or re.search(rf"\b{PERSON}\b", text)
        or re.match(r"\w+ing (out|\w+ly)|(the|an?|your?) ", match[1])
    ):
        return "It is not a comparative that means a higher number."
    takes_article = match[1] not in add_article(match[1]) and not match[1].partition(" after ")[0].endswith("time")
    is_count = entry.description.startswith("number of ")
    if text.startswith("a ") != takes_article or has_bare_noun(text) or (is_count and not text.startswith("more ")):
        return "Its article or its comparative does not fit the noun."
    return None


def _check_subject(entry: Entry, text: str) -> str | None:
    description = entry.description
    if owner := re.search(r"(\w+)['’]s?(?= )", description):
        starts = rf"(?:your|the) {owner[1]}\b"
    elif clause := re.match(
        rf"(?:whether|if) (?:the )?(?!(?:the )?{PERSON})([\w -]+?) (?:is|are|was|has) ", description
    ):
        starts = rf"(?:your|the) {clause[1]} "
    else:
        starts = r"your? " if entry.is_personal else r"(?:the|there) "
    if (
        not re.match(starts, text)
        or (not entry.is_personal and re.search(r"\byour?\b", text))
        or "," in re.sub(r",\d", "", text)
    ):
        return "It is not one clause about the entry's subject."
    if entry.is_personal and re.search(rf"\b(?:the|an?|your) {PERSON}\b", text):
        return "It names the person in the third person."
    if not text.startswith("you "):
        verbs = [word for word in split_words(text) if word in (*_BE, "has", "have", "does", "do")]
        return None if len(verbs) + text.count(" works in ") == 1 else "It is not one clause."
    # A dictionary's participle does not say who acted: "contacts performed" is not "you performed contacts".
    match = re.match(r"you (?:(?:do|did) not )?(\w+)(?: not| never)? (\S+)", text)
    verb, complement = match.groups() if match else ("", "")
    is_licensed: object
    if verb in _BE:
        is_licensed = re.search(rf"{PERSON} (is|was)\b|^(is|was) |ed to the {PERSON}", description)
    elif verb == "have":
        is_licensed = not complement.endswith("ed") or re.search(rf"\bhas (the {PERSON} )?{complement}", description)
    else:
        is_licensed = (
            (verb == "use" and re.search(_CHOICE, description))
            or (verb == "work" and complement == "in")
            or re.search(rf"(^|{PERSON} ){verb}(e?s)?\b", description)
        )
    return None if verb and is_licensed else "It gives the person a role that the entry does not."


def _check_value_position(entry: Entry, text: str) -> str | None:
    if entry.value in ANSWERS:
        is_ambiguous = entry.value != "yes" and re.search(r" (and|or)(?! not\b) |[<>]|\bmultiple\b", entry.description)
        return "The scope of its negation is ambiguous." if is_ambiguous else None
    words, label = split_words(text), entry.value
    start, end = find_label(entry, words) or (0, 0)
    before, after = words[start - 1], "".join(words[end : end + 1])
    verb_index = next((index for index, word in enumerate(words[:start]) if word in _BE), start)
    if not all(re.fullmatch(rf"an?|the|your|{PREPOSITION}|\w+ed", word) for word in words[verb_index + 1 : start]):
        return "Its verb splits the description."
    modifies_noun = bool(after) and not re.fullmatch(rf"{PREPOSITION}|\w+ly", after)
    unit = entry.unit if label == SLOT else get_quantity_unit(label)
    if unit is not None:
        is_count = not unit and re.match(r"(total )?number of ", entry.description)
        if is_count and modifies_noun:
            is_sound = is_plural(" ".join(words[end:])) or is_plural(after)
        else:
            is_measure = bool(unit or label != SLOT) and (before == "of" or before.endswith("ed"))
            is_measure &= words[:start].count("of") <= 1 and bool(unit or not is_plural(words[start - 2]))
            is_sound = not modifies_noun and (before in _BE or is_measure)
    elif modifies_noun:
        is_sound = end - start <= 2 and _is_predicate(label) and not re.match(PREPOSITION + " ", label)
    elif re.search(OCCUPATION, entry.description):  # "works in sales", but not "your job is health"
        is_sound = (before == "in" and label in add_article(label)) or (
            words[start - 2] == "in" and before in ("a", "an")
        )
    elif before in DETERMINERS:
        is_sound = end - start <= 5 and words[start - 2] != "of"
    else:
        is_sound = (before in _BE and _is_predicate(label)) or bool(re.match(f"{PREPOSITION} ", label))
    return None if is_sound else "The value does not fit its position in the clause."


def _is_predicate(label: str) -> bool:
    """Return whether `label` needs no article: an adjective, a proper name, a plural or a mass noun."""
    is_name = re.fullmatch(r"[A-Z]\w+(?: \w+)? [A-Z]\w+", label)
    has_adjective_suffix = re.fullmatch(r"(?:[\w-]+ )?[\w-]{3,}(?:ic|ous|ive|al|ed|ar|ful|less|able|ent)", label)
    is_short_noun = len(label.split()) <= 2 and label in add_article(label)
    if re.match("asymptomatic|absent|non", label, re.IGNORECASE):  # "you have asymptomatic chest pain"
        return False
    return bool(is_name or has_adjective_suffix or is_adjective(label.casefold()) or is_short_noun)


def _check_articles(text: str) -> str | None:
    for match in re.finditer(rf"\b(an?) (?=(.+?)(?: (?:{PREPOSITION}|is|are|or|and) |$))", text):
        if match[1] != choose_article(match[2]) or match[2] in add_article(match[2]):
            return f'"{match[1]} {match[2]}" has the wrong article.'
    return None
