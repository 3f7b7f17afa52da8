"""The sentence frames of a level whose label is in words."""

import re
from collections.abc import Iterator

from plainwhy.stories.english import is_plural
from plainwhy.stories.frames.grammar import (
    GRADE,
    NOT_POSSESSED,
    PREPOSITION,
    Subject,
    add_article,
    add_determiners,
    combine,
    describe_person,
    has_bare_noun,
    is_adjective,
    is_noun_phrase,
)

_OCCUPATION = (
    r"(?:type of )?(?:job|occupation|occupational|employment|work|profession)(?: (?:type|category|categories|status))?"
)
_ATTRIBUTE = rf"sex|gender|(?:sex and )?marital status|{_OCCUPATION}"
_FIELD_OF_WORK = r"sales|health care|healthcare|management|education|administration|retail|agriculture|construction"
_EDUCATION = r"(primary|secondary|tertiary|higher|high school|university|college)(?: education)?"


def list_label_clauses(subject: Subject, description: str, label: str) -> Iterator[str]:
    your, has_preposition = subject.possessive, re.search(rf" {PREPOSITION} ", description)
    noun = re.sub(r"^(?:type|kind) of | (?:type|status)$", "", description)
    is_attribute = re.fullmatch(_ATTRIBUTE, description) or (noun != description and label.endswith(noun))
    if match := re.fullmatch(r"(?:(?:purpose of|reason for) (?:the )?(\w+)|(\w+) (?:purpose|intent))", description):
        product = match[1] or match[2]
        is_noun = is_noun_phrase(label) and not re.match(r"(pay|buy|refinance|start|consolidate|repair)\b", label)
        if is_noun and product in ("loan", "credit", "trip", "claim", "visit") and label.islower():
            yield from combine(your, product, "is for", add_article(label))
    elif is_attribute:
        if subject.name:
            yield from combine(subject.be, describe_person(label))
        if subject.name and re.fullmatch(_OCCUPATION, description) and re.fullmatch(_FIELD_OF_WORK, label):
            yield f"{subject.name} {'work' if subject.is_reader else 'works'} in {label}"
    elif re.fullmatch(r"housing|home ownership", noun):
        if subject.is_reader and label in ("rent", "rented", "own", "owned"):
            yield f"you {label.removesuffix('ed')} your home"
    elif re.fullmatch(r"(?:level of )?education(?: level)?", description):
        if subject.name and (match := re.fullmatch(_EDUCATION, label)):
            yield f"{subject.have} a {match[1]} education"
    elif is_adjective(label) and not has_preposition:
        if not re.search(r"[ -](year|month)$", label) or label == "month-to-month":
            yield f"{your} {noun} {'are' if is_plural(noun) else 'is'} {label}"
        if subject.name and not NOT_POSSESSED.search(noun) and not re.match(r"current |\w+ly ", noun):
            yield from combine(subject.have, add_article(f"{label} {noun}"))
    elif re.fullmatch(GRADE, label) and not has_bare_noun(description):
        yield f"{your} {add_determiners(description, your)} {'are' if is_plural(description) else 'is'} {label}"
    elif subject.name and label in description.split(" or ") and label != description:
        yield from combine(subject.have, add_article(label))
