"""The inputs and the document model of a letter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from plainwhy.data.schema import FeatureValue, Schema, Translation
from plainwhy.errors import ConfigError
from plainwhy.evidence.types import Evidence, ValueContext
from plainwhy.files import StrictModel
from plainwhy.stories.catalog import list_languages, validate_language
from plainwhy.stories.explanation import Explanation


def _validate_language(language: str) -> str:
    try:
        validate_language(language)
    except ConfigError as error:
        raise ValueError(str(error).rstrip(".")) from None
    return language


Language = str  # a language code. Stored records are not validated, so that they outlast their catalog
SupportedLanguage = Annotated[
    str,
    AfterValidator(_validate_language),
    Field(json_schema_extra=lambda schema: schema.update(enum=list(list_languages()))),
]
LetterKind = Literal["explanation", "correction", "review", "contest", "notice"]
ReviewOutcome = Literal["upheld", "overturned"]
Automation = Literal["solely automated", "reviewed by a person"]
Translations = Mapping[Language, Translation]
RequiredText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class Controller(StrictModel):
    """The data controller responsible for the decision."""

    name: RequiredText
    address: RequiredText  # may have several lines
    contact: RequiredText  # where to send a correction or an objection
    dpo: RequiredText | Literal[""] = ""  # how to reach the data protection officer, if there is one
    authority: RequiredText  # the supervisory authority
    automation: Automation
    # A recorded schema is immutable, so translations written later go here. They never override the schema's.
    translations: dict[SupportedLanguage, Translation] = {}


@dataclass(frozen=True)
class LetterCorrection:
    corrected_on: date
    before: Evidence
    after: Evidence


@dataclass(frozen=True)
class LetterReview:
    reviewed_on: date
    before: Evidence
    after: Evidence  # the same as `before` if the decision was upheld
    is_contested: bool
    view: str  # the data subject's; may be empty
    reasons: str  # the reviewer's


HistoryStep = LetterCorrection | LetterReview


@dataclass(frozen=True)
class StaffReason:
    """The reason for a decision that is not the model's result."""

    source: Literal["rule", "person", "review"]
    text: str = ""  # empty for a review, whose reasons are in the decision's history


class WhatIfAnswer(BaseModel):
    kind: Literal["what_if"] = "what_if"
    changes: dict[str, FeatureValue | None]  # includes updated derived features
    decision: str | float
    cautions: list[str] = []  # for staff, about values that the model has not seen


class ScoredValue(BaseModel):
    value: FeatureValue
    decision: str | float
    is_enough: bool


class HowMuchAnswer(BaseModel):
    kind: Literal["how_much"] = "how_much"
    feature: str
    directions: list[list[ScoredValue]]  # every value that was scored in each direction, nearest first


class TypicalValue(BaseModel):
    value: FeatureValue  # the background's median, or its most common category
    score: float  # of the person's row with `value`


class WhyAnswer(BaseModel):
    kind: Literal["why"] = "why"
    feature: str
    context: ValueContext | None
    typical: TypicalValue | None = None


FollowUpAnswer = WhatIfAnswer | HowMuchAnswer | WhyAnswer


@dataclass(frozen=True)
class LetterDecision:
    explanation: Explanation
    schema: Schema | None  # None: use the explanation's descriptions, labels and vocabulary
    decided_on: date
    replaced_dates: Sequence[date] = ()  # of the decisions that this one supersedes, oldest first
    history: Sequence[HistoryStep] = ()  # the steps that led to this decision or upheld it, oldest first
    staff_reason: StaffReason | None = None
    follow_ups: Sequence[FollowUpAnswer] = ()


@dataclass
class DecisionSection:
    """The text that follows a decision's story, so that verification sees exactly what the recipient reads."""

    score: str = ""
    override: str = ""  # who decided, if the decision is not the model's result
    staff_reason: str = ""  # a quotation
    what_if_note: str = ""
    traits: list[str] = field(default_factory=list)  # protected features that had an effect
    data: list[list[str]] = field(default_factory=list)
    missing: str = ""


class LetterBlock(BaseModel):
    kind: Literal["heading", "subheading", "paragraph", "list", "table"]
    text: str = ""
    items: list[str] = []
    rows: list[list[str]] = []  # the first is the header


def build_paragraph(*sentences: str) -> LetterBlock:
    return LetterBlock(kind="paragraph", text=" ".join(filter(None, sentences)))


def build_list(opening: str, items: list[str]) -> list[LetterBlock]:
    return [LetterBlock(kind="list", text=opening, items=items)] if items else []


class LetterDocument(BaseModel):
    """The content of a letter. The text, HTML and PDF versions are all rendered from it."""

    language: Language
    sender: list[str]
    addressee: list[str]
    details: list[str]  # date and reference
    subject: str
    body: list[LetterBlock]
    closing: list[str]
    footnotes: list[str]
    footer: str  # on each page, before its number


def get_final_result(evidence: Evidence) -> str | float:
    """Return the class or estimate that applies to the person, which is the recorded one if it overrode the model."""
    recorded = evidence.recorded
    if recorded is None or recorded.matches:
        return evidence.decision
    result = recorded.score if evidence.units == "target" else recorded.decision
    return evidence.decision if result is None else result
