"""Hash a model that is not a file."""

import hashlib
import sys
import types
from pathlib import Path
from typing import Any

import numpy as np
from joblib.hashing import NumpyHasher

from plainwhy.data.arrays import FloatArray

_SCORE_DIGITS = 5  # significant digits; the later ones vary with batch size and thread count


class _ModelHasher(NumpyHasher):
    def save(self, obj: Any) -> None:
        if isinstance(obj, np.ndarray) and obj.dtype.names:
            obj = [obj[name] for name in obj.dtype.names]  # the padding between fields is uninitialized
        elif isinstance(obj, np.random.RandomState):
            obj = obj.get_state(legacy=False)  # its seed sequence has new entropy after each load
        elif isinstance(obj, np.random.Generator):
            obj = obj.bit_generator.state
        elif hasattr(obj, "detach") and hasattr(obj, "requires_grad"):
            obj = obj.detach().cpu().double().numpy()  # a pickled tensor contains its memory address
        elif isinstance(obj, types.FunctionType | type) and not _is_library_code(obj):
            raise TypeError("code is pickled by name, which does not identify its content")
        super().save(obj)


def _is_library_code(code: types.FunctionType | type) -> bool:
    package = code.__module__.split(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return package in sys.stdlib_module_names or not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def hash_object(model: Any) -> str | None:
    """Return the SHA-256 of the model's state, or None if that cannot be serialized."""
    try:
        return str(_ModelHasher(hash_name="sha256").hash(model))
    except Exception:  # pickling runs user code, which may raise any exception
        return None


def hash_scores(identity: str, scores: FloatArray) -> str:
    """Return the SHA-256 of a model's scores, for a model whose content cannot be read."""
    digits = " ".join(f"{score:.{_SCORE_DIGITS}g}" for score in scores.ravel())
    return hashlib.sha256(f"{identity}\n{digits}".encode()).hexdigest()
