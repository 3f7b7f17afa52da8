"""The `study:` section of params.yaml."""

import re
from typing import Any, Literal, Self

from pydantic import Field, FiniteFloat, PositiveInt, field_validator, model_validator

from plainwhy.errors import suggest_close_match
from plainwhy.files import StrictModel
from plainwhy.gates.settings import Share
from plainwhy.llm.settings import WriterSettings
from plainwhy.study.properties import METRICS

BenchmarkName = Literal["adult", "housing"]
ModelFamily = Literal["linear", "tree", "forest", "knn", "boosting"]

PROJECT_TASK = "own"  # name of the task for the project's model
PRODUCTION_WRITER = "writer"  # name of the production writer in the study
SMALL_LLM = "small_llm"  # name of `StudyProfile.small_llm` in the study


def _expand_spec(llm: Any) -> Any:
    return {"spec": llm} if isinstance(llm, str) else llm


class StudyProfile(StrictModel):
    """Sample sizes. The defaults are small enough for every pipeline run."""

    rows: PositiveInt | None = 4  # test rows per benchmark; None: all
    own_rows: PositiveInt | None = 4  # rows sampled for the project's model; None: all
    # a local LLM generates many short replies faster than a few long ones
    batch_rows: int = Field(1, ge=1, le=25)
    max_columns: PositiveInt = 40  # an explainer writes one number per column, so wide models are slow
    stability_rows: PositiveInt = 2
    repeats: int = Field(2, ge=2)
    tuning_rows: int | None = Field(2000, ge=100)  # the final model is fitted on all training rows
    candidates: PositiveInt = 3  # hyperparameter combinations tried per model family
    folds: int = Field(3, ge=2)
    background_rows: PositiveInt = 20  # for shap
    lime_samples: int = Field(1000, ge=100)
    seed: int = Field(0, ge=0, lt=2**32)
    max_phrases: PositiveInt | None = 16  # facts that a translator drafts per task and repeat; None: all that are used
    # Replaces the production writer as explainer and on the benchmarks, and is reported under its own name.
    small_llm: WriterSettings | None = None

    @field_validator("small_llm", mode="before")
    @classmethod
    def _expand_llm_spec(cls, llm: Any) -> Any:
        return _expand_spec(llm)


PROFILES = {
    "sample": StudyProfile(),
    "paper": StudyProfile(
        rows=None,
        own_rows=20,
        batch_rows=25,
        stability_rows=20,
        repeats=5,
        tuning_rows=8000,
        candidates=6,
        max_phrases=None,
    ),
}


class RoleLimits(StrictModel):
    """The limits of one role. `at_least` and `at_most` take metric names such as completeness.sign_agreement."""

    max_row_error_rate: Share = 0.05
    max_column_error_rate: Share | None = 0.05  # None: reported only
    max_invalid_rate: Share = 0.05
    at_least: dict[str, FiniteFloat] = {}
    at_most: dict[str, FiniteFloat] = {}

    @model_validator(mode="after")
    def _validate_metric_names(self) -> Self:
        for key in (self.at_least.keys() | self.at_most.keys()) - METRICS.keys():
            raise ValueError(f'"{key}" is not a metric.{suggest_close_match(key, METRICS)} docs/study.md lists them.')
        return self


class TranslatorLimits(RoleLimits):
    # A translator's errors are repaired before release, so these follow the release gate's defaults.
    max_row_error_rate: Share = 0.25
    max_column_error_rate: Share | None = None
    max_invalid_rate: Share = 0.5


class StudyGate(StrictModel):
    explainer: RoleLimits = RoleLimits()
    translator: TranslatorLimits = TranslatorLimits()


class StudySettings(StrictModel):
    llms: dict[str, WriterSettings] = {}  # candidates; the production writer is always studied
    tasks: tuple[BenchmarkName, ...] = ()  # in addition to the project's model
    models: tuple[ModelFamily, ...] = Field(("linear", "tree"), min_length=1)
    profile: StudyProfile = StudyProfile()
    gate: StudyGate = StudyGate()

    @field_validator("llms", mode="before")
    @classmethod
    def _expand_llm_specs(cls, llms: Any) -> Any:
        if not isinstance(llms, dict):
            raise ValueError("give each LLM a name, as in {small: local:MODEL}, or write {} for none")
        for name in llms:
            # A name becomes part of a path, of a command and of a dotted params key.
            if name in (PRODUCTION_WRITER, SMALL_LLM) or not (
                isinstance(name, str) and re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII)
            ):
                raise ValueError(
                    f'"{name}" cannot name an LLM. Use letters, digits, - and _, '
                    f'and not "{PRODUCTION_WRITER}" or "{SMALL_LLM}".'
                )
        return {name: _expand_spec(llm) for name, llm in llms.items()}

    @field_validator("profile", mode="before")
    @classmethod
    def _expand_profile(cls, profile: Any) -> Any:
        """Accept a profile name, such as "paper", or a name with overrides: {name: paper, batch_rows: 5}."""
        sizes = {"name": profile} if isinstance(profile, str) else profile
        if not isinstance(sizes, dict):
            return profile
        name = str(sizes.get("name", "sample"))
        if name not in PROFILES:
            raise ValueError(f'"{name}" is not a profile. Use {" or ".join(PROFILES)}.')
        return dict(PROFILES[name]) | {key: size for key, size in sizes.items() if key != "name"}

    @field_validator("tasks", "models")
    @classmethod
    def _deduplicate(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names))
