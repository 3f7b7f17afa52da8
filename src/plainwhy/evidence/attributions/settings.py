"""The settings of attributions."""

from typing import Annotated, Literal, Self

from pydantic import Field

from plainwhy.canonical import to_canonical
from plainwhy.files import StrictModel, validate_model


class AttributionSettings(StrictModel):
    """Settings for computing SHAP values."""

    method: Literal["auto", "enumeration", "permutation"] = "auto"
    background_rows: Annotated[int, Field(ge=1, le=100_000)] | Literal["auto"] = "auto"
    permutations: int = Field(4, ge=4, le=1000, multiple_of=2)  # per background row
    seed: int = Field(0, ge=0)

    def to_provenance(self) -> str:
        """Return the canonical string that explanations store, and by which a replay finds its settings."""
        fields = to_canonical(self, {AttributionSettings: "method background_rows permutations seed"})
        return ", ".join(f"{name} {value}" for name, value in fields.items())

    @classmethod
    def from_provenance(cls, text: str) -> Self:
        fields = dict(field.partition(" ")[::2] for field in text.split(", "))
        return validate_model(cls, fields, source="provenance.attributions")
