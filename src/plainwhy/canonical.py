"""Canonical forms of the records whose hashes are stored, so that adding a field changes no existing hash."""

import hashlib
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

# The released fields of each class, space-separated and in their released order. Never edit an entry.
Layout = Mapping[type[BaseModel], str]


def to_canonical(value: Any, layout: Layout) -> Any:
    """Return `value` as plain data. A field that `layout` does not list is included only if it is not the default."""
    if isinstance(value, BaseModel):
        released = next(layout[cls] for cls in type(value).__mro__ if cls in layout).split()
        fields = type(value).model_fields
        defaults = {name: fields[name].get_default(call_default_factory=True) for name in fields.keys() - released}
        added = sorted(name for name, default in defaults.items() if getattr(value, name) != default)
        return {name: to_canonical(getattr(value, name), layout) for name in (*released, *added)}
    if isinstance(value, dict):
        return {key: to_canonical(item, layout) for key, item in value.items()}
    return [to_canonical(item, layout) for item in value] if isinstance(value, list | tuple) else value


def dump_canonical(model: BaseModel, layout: Layout) -> bytes:
    return to_json(to_canonical(model, layout), inf_nan_mode="null")


def hash_canonical(layout: Layout, *models: BaseModel) -> str:
    """Return the SHA-256 of the concatenated canonical JSON of `models`."""
    return hashlib.sha256(b"".join(dump_canonical(model, layout) for model in models)).hexdigest()
