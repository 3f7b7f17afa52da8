"""Save a model as a skops file whose bytes depend only on the model."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

# skops names objects by memory address, and archive members by address or random UUID.
_VOLATILE_NAME = re.compile(r'(?<="__id__": )\d+|(?<="file": ")[\w-]+')


def save_reproducibly(model: Any, path: Path) -> None:
    """Write `model` with sequential names and fixed timestamps, so that DVC sees no change after retraining."""
    import skops.io

    names: dict[str, str] = {}
    with zipfile.ZipFile(io.BytesIO(skops.io.dumps(model))) as source, zipfile.ZipFile(path, "w") as target:
        schema = source.read("schema.json").decode()
        schema = _VOLATILE_NAME.sub(lambda match: names.setdefault(match[0], str(len(names) + 1)), schema)
        target.writestr(zipfile.ZipInfo("schema.json"), schema)
        for member in map(Path, source.namelist()):
            if member.stem in names:
                content = source.read(member.name)
                content = _zero_padding(content) if member.suffix == ".npy" else content
                target.writestr(zipfile.ZipInfo(member.with_stem(names[member.stem]).name), content)


def _zero_padding(content: bytes) -> bytes:
    """Clear the uninitialized bytes between the fields of a structured array, such as a tree's nodes."""
    array, buffer = np.load(io.BytesIO(content)), io.BytesIO()
    if not array.dtype.names:
        return content
    cleared = np.zeros(array.shape, array.dtype)
    for name in array.dtype.names:
        cleared[name] = array[name]
    np.save(buffer, cleared)
    return buffer.getvalue()
