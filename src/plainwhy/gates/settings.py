"""The gate's thresholds: the `gate:` section of params.yaml."""

from typing import Annotated

from pydantic import Field, FiniteFloat

from plainwhy.files import StrictModel

Share = Annotated[float, Field(ge=0, le=1)]


class GateSettings(StrictModel):
    # The writer's first attempts, before any repair.
    # A table may need only a few requests, and a small LLM's drafts mostly fail the check, at no cost to the stories.
    max_missing_rate: Share = 0.25
    max_extra_rate: Share = 0.25
    max_invalid_rate: Share = 0.5
    max_failed_check_rate: Share | None = None  # None: 0.95, if there are at least 20 attempts
    min_llm_share: Share | None = None  # None: reported only

    # A dictionary's long descriptions alone can raise a correct story to about grade 15.
    max_flesch_kincaid: FiniteFloat = 16
    max_sentences: int = Field(default=8, ge=1)
    # Relative to the output. Boosters compute in float32, so a much smaller gap is not achievable.
    max_additivity_gap: FiniteFloat = Field(default=1e-4, ge=0)

    max_set_aside_share: Share = 0.05  # share of input rows that are rejected
    max_mismatch_share: Share = 0.01
