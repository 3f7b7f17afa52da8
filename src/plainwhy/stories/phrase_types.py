"""The entries of a phrasebook: one phrase for each form of a feature, a level or an outcome."""

import hashlib
from functools import lru_cache
from typing import Literal

from pydantic_core import to_json

from plainwhy.data.schema import FeatureValue
from plainwhy.files import StrictModel
from plainwhy.llm.base import AttemptResult

# Each form is the schema field that it fills, where the schema's author left it empty.
PhraseForm = Literal["says", "zero", "one", "missing", "phrase", "high", "low", "theme", "would"]


class PhraseKey(StrictModel):
    """Identifies a phrase: of a feature, of one of its levels, or, if `outcome` is set, of a decision class."""

    form: PhraseForm
    feature: str = ""
    level: FeatureValue | None = None
    outcome: str = ""

    @property
    def id(self) -> str:
        return _compute_id(self.feature, self.level, self.outcome, self.form)


@lru_cache(maxsize=8192, typed=True)
def _compute_id(*fields: FeatureValue | None) -> str:
    return hashlib.sha256(to_json(fields)).hexdigest()[:10]


class Rejection(StrictModel):
    wording: str
    why: str  # the reason for the rejection


class PhrasebookEntry(StrictModel):
    key: PhraseKey
    text: str = ""  # the LLM's checked draft; if empty, stories use the schema's or the template's wording
    first_try: AttemptResult | None = None  # result of the LLM's first attempt; None if no LLM was called
    rejected: tuple[Rejection, ...] = ()
    suggestion: str = ""  # a well-formed but freer draft; released only if approved
    assumption: str = ""  # the LLM's unverified guess at why the fact matters; released only if approved
