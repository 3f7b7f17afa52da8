"""The evidence and explanation records of one image."""

from typing import Literal

from pydantic import BaseModel

from plainwhy.llm.base import AttemptResult
from plainwhy.stories.explanation import Finding, Sentence


class Segment(BaseModel):
    name: str  # unique in its image; follows "the": "person on the left", "books"
    label: str  # the segmenter's label: "person", "book"
    share: float  # of the picture's area
    place: str  # position in the image: "on the left"
    colour: str
    # The class, and the probability of the original class, with only this segment blurred.
    decision: str | None = None  # None if the segment is the whole image
    remaining: float | None = None


class ImageCounterfactual(BaseModel):
    segments: list[str]  # by name
    decision: str
    score: float  # the probability of the new class
    remaining: float  # the probability of the original class
    picture: str  # path of the classified image, relative to the records' directory


class ImageEvidence(BaseModel):
    format_version: Literal[1] = 1
    id: str  # the photograph's path
    decision: str
    score: float
    runner_up: str
    runner_up_score: float
    truth: list[str] = []  # the true classes, if known
    names: dict[str, str]  # display name of each class in this record
    segments: list[Segment]
    counterfactuals: list[ImageCounterfactual]  # the story uses the first
    tried: int  # number of blurred images classified
    picture: str  # path of the unblurred image, relative to the records' directory
    outline: str  # path of the image with segment outlines
    provenance: dict[str, str] = {}

    @property
    def blurred_segments(self) -> list[Segment]:
        """The segments of the first counterfactual."""
        by_name = {segment.name: segment for segment in self.segments}
        return [by_name[name] for counterfactual in self.counterfactuals[:1] for name in counterfactual.segments]


class PictureExplanation(ImageEvidence):
    story: str
    writer: str  # "template" unless an LLM wrote the guess
    sentences: list[Sentence]  # joined by spaces, they are the story
    saw_picture: bool = False  # the image was sent to the writer
    first_try: AttemptResult | None = None  # result of the LLM's first guess; None if it was not called
    findings: list[Finding] = []  # a story with findings is never released
    baseline: str | None = None  # an LLM's story without the counterfactual: unchecked, for comparison only


class SkippedImage(BaseModel):
    format_version: Literal[1] = 1
    id: str
    cause: Literal["unusable", "classified correctly"]
    message: str
