"""The identifiers of the people to erase, and the test of whether an output's line is about them."""

import json
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ValidationError

from plainwhy.data.schema import FeatureValue
from plainwhy.evidence.erasure_list import list_image_names, normalize_row, serialize_row
from plainwhy.evidence.row_identity import get_row_owner, has_row_number_id


class _FeatureCell(BaseModel):
    feature: str
    value: FeatureValue | None = None


class RecordLine(BaseModel):
    """The identifying fields of an explanation, an evidence record, a set-aside row or a skipped image."""

    id: str | None = None
    subject: str | None = None
    row: int | None = None
    contributions: list[_FeatureCell] = []
    provenance: dict[str, str] = {}
    cause: str = ""
    message: str = ""
    picture: str = ""
    outline: str = ""
    counterfactuals: list[dict[str, Any]] = []

    @classmethod
    def parse(cls, line: bytes) -> "RecordLine | None":
        try:
            return cls.model_validate_json(line.removeprefix(b"\xef\xbb\xbf"))
        except ValidationError:
            return None

    @property
    def is_image(self) -> bool:
        return bool(self.picture) or self.cause in ("unusable", "classified correctly")

    def list_images(self) -> set[str]:
        """Return the paths of the saved images, relative to the record's file."""
        return {self.picture, self.outline, *(str(item.get("picture", "")) for item in self.counterfactuals)} - {""}


@dataclass
class ErasureTargets:
    """More identifiers are added as the people's records are found."""

    names: set[str] = field(default_factory=set)  # subject names, never row numbers
    ids: set[str] = field(default_factory=set)  # row ids
    rows: set[tuple[str, str]] = field(default_factory=set)  # (row id or subject name or "", serialized row)
    row_numbers: set[int] = field(default_factory=set)  # in input tables that have subjects but no ids

    def update(self, other: "ErasureTargets") -> None:
        self.names |= other.names
        self.ids |= other.ids
        self.rows |= other.rows | {(name, normalize_row(inputs)) for name, inputs in other.rows}

    def match_line(self, line: bytes, *, has_row_numbers: bool) -> bool:
        """Return whether `line` is about a target. If it is, add its identifiers."""
        if (record := RecordLine.parse(line)) is None:
            names = self.names | self.ids
            return any(json.dumps(name, ensure_ascii=False).encode(errors="replace") in line for name in names)
        if record.is_image:
            return not self.names.isdisjoint(list_image_names(record.id or ""))
        if not record.contributions and has_row_numbers:
            return record.row in self.row_numbers
        if not record.contributions:
            is_target = record.id in self.ids or record.id in self.names
            return is_target if record.id else any(f'"{name}"' in record.message for name in self.names)
        inputs = serialize_row({cell.feature: cell.value for cell in record.contributions})
        if has_row_number_id(record) or (name := record.subject or record.id or "") not in self.names:
            return (get_row_owner(record), normalize_row(inputs)) in self.rows
        row_id = record.id or ""
        self.update(ErasureTargets(ids={row_id}, rows={(row_id, inputs), (name, inputs), ("", inputs)}))
        return True
