"""The records that the study's stages exchange."""

from typing import Literal

from pydantic import BaseModel

from plainwhy.data.schema import FeatureValue, Schema, Voice
from plainwhy.evidence.types import Evidence
from plainwhy.gates.results import ExpectationResult
from plainwhy.llm.base import LLMReply
from plainwhy.llm.client import Usage
from plainwhy.study.columns import EncodedColumn, RowValues
from plainwhy.study.properties import StudyRole

AnswerKind = Literal[
    "predictions",
    "probabilities",
    "influential",
    "importance",
    "coefficients",
    "contributions",
    "counterfactuals",
    "explanations",
]
Weights = list[float | None]  # one per column; None if the answer omits it
Changes = dict[str, FeatureValue | None]

ALL_MODELS = "all"


class Answers(BaseModel):
    """Answers about one model, by row. None marks an invalid answer; an empty list, a kind that was not requested."""

    predictions: list[float | None] = []  # a class's index, or a number
    probabilities: list[float | None] = []
    influential: list[list[str] | None] = []
    importance: list[Weights | None] = []
    coefficients: list[Weights | None] = []  # one entry, for the whole model
    contributions: list[Weights | None] = []
    counterfactuals: list[Changes | None] = []
    explanations: list[str | None] = []
    conveyed: list[float | None] = []  # the share of a story's reasons that the translator's first attempt stated
    repeats: list[list[list[str] | None]] = []  # repeated `influential` answers, by stability row and repeat


class MetricScore(BaseModel):
    value: float | None  # None if no answer could be scored
    low: float | None = None  # bounds of the 95% bootstrap interval
    high: float | None = None
    valid: int  # number of valid answers
    asked: int  # number of requested answers


class Reference(BaseModel):
    """The reference answers about one model."""

    answers: Answers
    gaps: dict[AnswerKind, str] = {}  # why a kind of answer has no reference
    evidence: list[Evidence | None]  # the translator's input
    quality: dict[str, MetricScore] = {}  # on all test rows, not only the sample


class StudyTask(BaseModel):
    format_version: Literal[1] = 1
    name: str
    voice: Voice
    target: str | None  # the name of what is predicted
    columns: list[EncodedColumn]
    classes: tuple[str, ...]  # empty for a regression
    focus: int | None  # class that signs and probabilities refer to; None: each row's decision
    rows: list[RowValues]
    truth: list[float | None]
    repeated: list[int]  # rows repeated to measure stability
    references: dict[str, Reference]  # by model

    @property
    def feature_schema(self) -> Schema:
        return Schema(voice=self.voice, features={column.name: column.feature for column in self.columns})

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


class FormatErrorCounts(BaseModel):
    """Counts of rows with format errors in a first reply, before any repair."""

    asked: int = 0  # rows requested
    returned: int = 0  # requested rows that were answered
    rows: int = 0  # missing or extra rows; at most `asked`
    columns: int = 0  # rows whose answer has unknown or missing columns
    invalid: int = 0  # rows whose answer is unparsable or out of range

    def __add__(self, other: "FormatErrorCounts") -> "FormatErrorCounts":
        return FormatErrorCounts(**{name: count + getattr(other, name) for name, count in self})


class Exchange(BaseModel):
    """One raw reply and its question."""

    format_version: Literal[1] = 1
    llm: str = ""  # the spec of the LLM that replied
    role: StudyRole
    kind: str
    model: str | None = None
    rows: list[int] = []  # indices into the task's rows
    question: str
    reply: LLMReply


class RoleScores(BaseModel):
    """The scores of one LLM or baseline in one role on one task."""

    scores: dict[str, dict[str, MetricScore]] = {}  # by model or ALL_MODELS, then by metric
    unmeasured: dict[str, str] = {}  # by property, with the reason
    faults: FormatErrorCounts | None = None  # format errors, summed over all first replies
    skipped: str | None = None  # why the role was not evaluated


class Trial(BaseModel):
    format_version: Literal[1] = 1
    spec: str
    roles: dict[StudyRole, RoleScores]
    usage: Usage = Usage()
    phrasebook_sha256: str | None = None  # set if the production phrasebook was evaluated
    small_llm_trial: "Trial | None" = None  # the roles that `StudyProfile.small_llm` played instead of this LLM


class BaselineScores(BaseModel):
    format_version: Literal[1] = 1
    rows: int  # number of rows in the task
    quality: dict[str, dict[str, MetricScore]]  # by model
    random: RoleScores
    reference: RoleScores


class RoleVerdict(BaseModel):
    results: list[ExpectationResult] = []
    passed: bool | None = None  # None if the role was not evaluated


class StudiedLLM(BaseModel):
    """The trials and verdicts of one LLM."""

    spec: str
    trials: dict[str, Trial]  # by task
    verdicts: dict[StudyRole, RoleVerdict]


class Study(BaseModel):
    """The study's results. They are aggregates, and contain no personal data."""

    format_version: Literal[1] = 1
    tasks: dict[str, BaselineScores]
    llms: dict[str, StudiedLLM]
