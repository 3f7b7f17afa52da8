"""Settings for story type, audience, length and language."""

from typing import Literal, Self

from pydantic import model_validator

from plainwhy.errors import ConfigError
from plainwhy.files import StrictModel
from plainwhy.stories.catalog import SOURCE_LANGUAGE, list_languages
from plainwhy.stories.explanation import Audience

StoryLength = Literal["short", "standard", "long"]


class StorySettings(StrictModel):
    """The type, audience, length and language of the stories."""

    type: Literal["claims", "whole", "counterfactual"] = "claims"
    audience: Audience = "person"
    length: StoryLength = "standard"
    language: str = SOURCE_LANGUAGE
    approved_only: bool = False  # withhold stories that need unapproved wording
    assumptions: bool = False  # also ask the LLM to suggest causes, for review
    diagnose: bool = False  # explain only misclassified rows, and give the writer the true label

    @model_validator(mode="after")
    def _validate_combination(self) -> Self:
        if self.language not in list_languages():
            raise ValueError(f"language must be one of {', '.join(list_languages())}")
        if self.language != SOURCE_LANGUAGE and (self.type != "claims" or self.approved_only):
            raise ValueError(
                f"free-form stories and approved phrases are English, so they need language: {SOURCE_LANGUAGE}"
            )
        if self.approved_only and self.type != "claims":
            raise ValueError("approved_only needs type: claims, since free-form stories have no approved wording")
        if self.diagnose and (self.type == "claims" or self.audience == "person"):
            raise ValueError(
                "diagnose reveals the true label. Use it with whole stories, for a scientist or a case worker"
            )
        return self

    @property
    def needs_llm(self) -> bool:
        return self.type != "claims" or self.assumptions

    def require_truth(self, *, has_labels: bool, is_classifier: bool) -> None:
        if self.diagnose and not (has_labels and is_classifier):
            raise ConfigError("Diagnosing needs a classifier and the true labels. Name the rows' target column.")
