"""Decode the Universal Binary JSON that XGBoost writes. Its typed arrays need no parsing, unlike those of its JSON."""

from struct import Struct
from typing import Any

import numpy as np

_FORMATS = dict(zip(b"iUIlLdD", (">b", ">B", ">h", ">i", ">q", ">f", ">d"), strict=True))  # by type marker
_NUMBERS = {marker: Struct(code) for marker, code in _FORMATS.items()}
_DTYPES = {marker: np.dtype(code) for marker, code in _FORMATS.items()}
_CONSTANTS = dict(zip(b"TFZ", (True, False, None), strict=True))
_OBJECT_START, _OBJECT_END, _ARRAY_START, _STRING, _TYPE = b"{}[S$"


def decode_ubjson(content: bytes) -> Any:
    """Return the document, with each typed array as a big-endian NumPy view of `content`."""
    return _decode_value(content, 0)[0]


def _decode_value(content: bytes, offset: int) -> tuple[Any, int]:
    """Return the value at `offset`, and the offset after it."""
    marker, offset = content[offset], offset + 1
    if marker in _NUMBERS:
        return _NUMBERS[marker].unpack_from(content, offset)[0], offset + _NUMBERS[marker].size
    if marker == _ARRAY_START:
        return _decode_array(content, offset)
    if marker == _STRING:
        return _decode_string(content, offset)
    if marker != _OBJECT_START:
        return _CONSTANTS[marker], offset
    members = {}
    while content[offset] != _OBJECT_END:
        key, offset = _decode_string(content, offset)
        members[key], offset = _decode_value(content, offset)
    return members, offset + 1


def _decode_string(content: bytes, offset: int) -> tuple[str, int]:
    length, offset = _decode_value(content, offset)
    return content[offset : offset + length].decode(errors="replace"), offset + length


def _decode_array(content: bytes, offset: int) -> tuple[Any, int]:
    """Decode `$<type>#<count>` or `#<count>`, and then the items. XGBoost always writes the count."""
    if content[offset] == _TYPE:
        count, start = _decode_value(content, offset + 3)
        array = np.frombuffer(content, _DTYPES[content[offset + 1]], count, start)
        return array, start + array.nbytes
    count, offset = _decode_value(content, offset + 1)
    items = [None] * count
    for index in range(count):
        items[index], offset = _decode_value(content, offset)
    return items, offset
