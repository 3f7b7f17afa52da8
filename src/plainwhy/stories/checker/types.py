"""The checker's input, and the statements that a reader parses from a story."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from plainwhy.data.schema import Schema
from plainwhy.evidence.types import Contribution, Counterfactual, RecordedResult
from plainwhy.stories.checker.grammar import Node
from plainwhy.stories.explanation import Audience, Finding


class CheckInput(BaseModel):
    """A story to check. Only the first three fields are required, so stories from other tools are accepted."""

    story: str
    outcome: str | bool | int | float
    contributions: list[Contribution]
    opposite: str | bool | int | float | None = None
    decision: str | bool | int | float | None = None
    score: float | None = None
    threshold: float | None = None
    units: str | None = None
    base: float | None = None
    output: float | None = None
    counterfactuals: list[Counterfactual] | None = None
    nearest_counterfactual: Counterfactual | None = None
    searched: bool = False  # whether a counterfactual search was run
    none_proven: bool = False
    recorded: RecordedResult | None = None
    story_type: str | None = None
    planned_story: str = ""
    audience: Audience = "person"
    language: str = "en"
    assumptions: list[str] = []
    vocabulary: Schema | None = None


@dataclass(frozen=True)
class Statement:
    """What a story states about one feature."""

    feature: str
    quote: str
    sign: Literal[-1, 1] | None = None  # 1: towards the outcome; None: no direction stated
    value_agrees: bool | None = None  # None: no value stated
    weight: Literal["main", "minor"] | None = None  # the story claims that it is the largest of its sign, or small


@dataclass(frozen=True)
class ParsedSentence:
    """One sentence as the strict reader parsed it."""

    text: str
    node: Node
    statements: list[Statement]
    referent: Contribution | None  # the reason that "that" refers to


@dataclass
class ParsedStory:
    sentences: list[ParsedSentence] = field(default_factory=list)  # only from the strict reader
    statements: list[Statement] = field(default_factory=list)  # in the story's order; a feature may recur
    # Findings that need no verifier: invented, unsupported, outcome, counterfactual, unclear, and rank comparisons.
    findings: list[Finding] = field(default_factory=list)
    ordered: bool = False  # if True, the order of first mention is a claim about rank
    counterfactual: Counterfactual | None = None  # the one that the strict reader found in the text
    found_no_counterfactual: bool = False  # the text says that the search found none
    is_recognized: bool = True  # False if the reader does not support this kind of text

    @property
    def features(self) -> list[str]:
        """The features of the statements, in the order of their first mention."""
        return list(dict.fromkeys(statement.feature for statement in self.statements))
