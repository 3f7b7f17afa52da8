"""The messages of letters: the `letter` part of each language's catalog."""

from functools import cache

from plainwhy.audit.letters.types import Automation, Language, LetterKind
from plainwhy.files import StrictModel, validate_model
from plainwhy.stories.catalog import load_catalog


class CommonMessages(StrictModel):
    """The messages that appear in every letter."""

    date: str
    reference: str
    subjects: dict[LetterKind, str]
    greeting: str
    greeting_unnamed: str
    opening_none: str
    opening_one: str
    opening_several: str
    openings: dict[LetterKind, str]  # for every kind but an explanation
    how: str  # heading of the section on the decision process
    automation: dict[Automation, str]
    person_decided: str  # qualifies "solely automated"
    exception: str
    explained_exception: str  # replaces `exception` if staff gave their reason
    method: str
    rights: str
    rights_opening: str
    each_right: list[str]
    contact: str
    dpo: str
    complaint: str
    controller: str
    closing: str
    translated: str
    untranslated: str
    unprintable: str
    page: str


class HistoryMessages(StrictModel):
    """The messages about corrections, reviews and superseded decisions."""

    new_heading: str
    replaces_one: str
    replaces_several: str
    current_result: str
    details: str  # heading of the explanation that follows the history

    correction: str  # heading
    corrected: str
    derived_updated: str
    rescored_same: str
    rescored_different: str
    override_kept: str

    review: str  # heading
    contested: str
    view: str
    no_view: str
    reviewed: str
    upheld: str
    overturned: str
    reasons: str


class FollowUpMessages(StrictModel):
    headings: dict[str, str]  # by the kind of answer
    same_result: str
    other_result: str
    no_promise: str

    varied_alone: str
    varied_with_derived: str
    tried_listed: str
    tried_range: str
    not_enough: str
    enough: str
    reversal: str  # a value beyond the nearest sufficient one is not sufficient
    untried: str

    no_effect: str
    score_raised: str
    score_lowered: str
    estimate_moved: str
    largest: str
    larger_named: str
    larger_counted: str
    typical: str
    typical_lower: str
    typical_higher: str
    typical_estimate: str
    no_cause: str


class LetterMessages(StrictModel):
    no_record: str  # in place of a missing value
    no_record_synonyms: list[str]  # also accepted where staff type a missing value
    colon: str
    standing: CommonMessages  # boilerplate that does not depend on a decision

    heading: str
    score: str
    score_and_threshold: str
    not_the_models: str  # the recorded decision is not the model's result
    staff_reasons: dict[str, str]  # replace `not_the_models`, by the source of the reason

    traits: str  # introduces the protected features that had an effect
    fact: str
    effect: str
    no_effect: str

    changes_alone: str
    changes_and_derived: str
    change: str
    then: str  # the result after a change
    not_searched: str
    no_promise: str  # disclaimer after a counterfactual

    data: str
    columns: tuple[str, str, str]
    complete: str
    missing: str

    history: HistoryMessages
    follow_ups: FollowUpMessages


@cache
def load_messages(language: Language) -> LetterMessages:
    return validate_model(LetterMessages, load_catalog(language).letter, source=f'"letter" in {language}.yaml')
