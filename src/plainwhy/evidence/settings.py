"""Settings for column roles and the decision rule."""

from typing import Any

from pydantic import ConfigDict, field_validator

from plainwhy.files import StrictModel


class ColumnSettings(StrictModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    target: str | None = None  # the true outcome
    id: str | None = None
    subject: str | None = None  # identifies the person, who may have several rows
    groups: tuple[str, ...] = ()  # compared by `validate`; the model need not read them
    immutable: tuple[str, ...] = ()
    # None: detect a column named "decision" or "score". "": there is no such column.
    recorded_decision: str | None = None
    recorded_score: str | None = None
    recorded_labels: dict[str, str] = {}  # recorded value -> class: {"declined": "bad"}


class DecisionRule(StrictModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    outcome: str | None = None
    threshold: float | None = None
    classes: tuple[str, ...] = ()  # names for the outputs of a callable or a native booster
    about: str = ""  # what is decided: "loan application"
    class_labels: dict[str, str] = {}  # class -> its name for the person: {"1": "declined"}

    @field_validator("outcome", mode="before")
    @classmethod
    def _coerce_outcome(cls, outcome: Any) -> str | None:
        return None if outcome is None else str(outcome)
