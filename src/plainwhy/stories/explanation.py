"""The released record: evidence, story and provenance."""

from typing import Literal

from pydantic import BaseModel, Field

from plainwhy.data.schema import Schema
from plainwhy.evidence.types import Evidence
from plainwhy.llm.base import AttemptResult

FindingKind = Literal[
    "direction", "value", "rank", "invented", "omitted", "outcome", "counterfactual", "unclear", "unsupported"
]
StoryType = Literal["claims", "whole", "counterfactual", "baseline"]
Audience = Literal["person", "caseworker", "scientist"]
# counterweight: an opposing reason. context: compares the preceding reason with the background. free: part of a
# free-form story. assumption: not supported by the evidence, and marked as such.
SentenceRole = Literal[
    "decision", "reason", "counterweight", "context", "counterfactual", "summary", "assumption", "notice", "free"
]


class Finding(BaseModel):
    kind: FindingKind
    feature: str | None = None
    quote: str = ""
    detail: str = ""


class Sentence(BaseModel):
    text: str
    role: SentenceRole
    features: list[str] = []  # the features that it refers to
    source: Literal["llm", "template", "reviewer"]
    claim: str | None = None  # id of the phrasebook entry of its first fact
    repair: Literal["reworded", "replaced"] | None = None  # applied after the LLM's first attempt failed


class Attempt(BaseModel):
    """The result of the writer's first reply to one request, before any repair."""

    request: str  # a phrase's id, or the serial number of a whole story's claim or of a counterfactual story
    result: AttemptResult


class Explanation(Evidence):
    format_version: Literal[1] = 1
    story: str
    writer: str  # "template" unless an LLM wrote at least one sentence
    story_type: StoryType = "claims"
    # The rendered story that a whole story rewords. The checker verifies it too, and never trusts it.
    planned_story: str = Field("", exclude_if=lambda story: not story)
    audience: Audience = "person"
    language: str = Field("en", exclude_if=lambda language: language == "en")
    sentences: list[Sentence]  # joined by spaces, they are the story
    assumptions: list[str] = []  # statements beyond the evidence, marked as such in the text
    findings: list[Finding] = []  # from the last check; a story with any is never released
    # The schema's codes of the largest reasons for the decision, largest first.
    reason_codes: list[str] = Field([], exclude_if=lambda codes: not codes)
    vocabulary: Schema | None = None  # the words needed to check the story on its own
