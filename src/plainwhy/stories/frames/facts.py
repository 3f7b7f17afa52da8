"""The sentence frames in which a fact keeps its entry's words and meaning.

A bag of key terms is not enough: "you have a new car" and "you are a teacher" keep the terms of "loan purpose: new car"
and "mother's job: teacher". Each frame therefore names the kind of description and of label that it fits.
"""

import re

from plainwhy.stories.frames.entries import SLOT, Entry
from plainwhy.stories.frames.flags import list_flag_clauses
from plainwhy.stories.frames.grammar import (
    PLACEHOLDER,
    get_quantity_unit,
    is_noun_phrase,
    split_subject,
)
from plainwhy.stories.frames.labels import list_label_clauses
from plainwhy.stories.frames.quantities import list_number_clauses, list_quantity_clauses


def list_fact_clauses(entry: Entry) -> list[str]:
    """Return the clauses that state `entry`. Without any, a story uses the catalog's."""
    subject, description = split_subject(entry.description, is_personal=entry.is_personal)
    if entry.value in ("yes", "no", "none"):
        return list(list_flag_clauses(subject, description, is_true=entry.value == "yes"))
    if entry.value == "none known" and subject.name and is_noun_phrase(description):
        return [f"{subject.have} no known {description}"]
    if entry.value == SLOT:
        return list(list_number_clauses(subject, description, entry.unit))
    if not (entry.value and is_noun_phrase(description)) or PLACEHOLDER.search(entry.value):
        return []
    if (unit := get_quantity_unit(entry.value)) is not None:
        return list(list_quantity_clauses(subject, description, entry.value, unit))
    label = re.sub(r"\b[A-Z](?=[a-z]+\b)", lambda match: match[0].lower(), entry.value)  # no frame fits a proper name
    return list(list_label_clauses(subject, description, label))
