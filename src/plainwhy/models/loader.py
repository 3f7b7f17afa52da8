"""Load a model file, whose format is detected from its content."""

import re
from pathlib import Path
from typing import Any

from plainwhy.errors import MissingExtraError, ModelError, PlainwhyError
from plainwhy.files import translate_read_errors
from plainwhy.models import mlflow_archive
from plainwhy.models.adapters import ADAPTER_TYPES, get_estimator_adapter
from plainwhy.models.locations import PYTHON_SOURCE
from plainwhy.models.python_files import PICKLE_SIGNATURE, load_attribute, load_pickle, load_skops
from plainwhy.models.versions import build_version_error, find_saved_version

_EXTRAS_BY_MODULE = {name: name for name in ("xgboost", "lightgbm", "catboost", "statsmodels", "onnx", "mlflow")}
_EXTRAS_BY_MODULE["onnxruntime"] = "onnx"
_FORMAT_HINT = (
    "Save it with skops.io.dump, as ONNX, with MLflow, or with the save_model method of XGBoost, LightGBM or CatBoost."
)


def load_model(path: Path, *, trust_pickle: bool = False, name: str = "") -> Any:
    """Load a model file, or `model.py:attribute`. Messages refer to it by `name`, if given."""
    name = name or str(path)
    try:
        model = _load_by_format(path, trust_pickle, name)
    except ModelError as error:
        raise ModelError(str(error).replace(str(path), name)) from None
    except PlainwhyError:
        raise
    except Exception as error:  # each library raises different exceptions for a corrupt file
        raise _explain_load_error(error, path, name) from None
    get_estimator_adapter(model).validate(name)
    return model


def _explain_load_error(error: Exception, path: Path, name: str) -> PlainwhyError:
    module = (error.name or "") if isinstance(error, ModuleNotFoundError) else ""
    if extra := _EXTRAS_BY_MODULE.get(module.split(".")[0]):
        return MissingExtraError(extra, needed_for=name)
    # Private modules and attributes move between releases.
    if (not module or module.startswith(("sklearn", "_loss", "numpy"))) and (saved_version := find_saved_version(path)):
        return build_version_error(name, saved_version)
    if module:
        return ModelError(f"{name} needs the module {module}. Install it, or put it on PYTHONPATH.")
    line = re.sub(r"^\[[\d:]+\] \S+ ", "", str(error).strip().partition("\n")[0])[:200]
    return ModelError(
        f"{name} cannot be loaded ({type(error).__name__}: {line}). It may be damaged, or from other versions of its "
        "libraries. Copy or save it again."
    )


def _load_by_format(path: Path, trust_pickle: bool, name: str) -> Any:
    if python_match := PYTHON_SOURCE.fullmatch(str(path)):
        return load_attribute(Path(python_match[1]), python_match[2], trust_pickle=trust_pickle)
    with translate_read_errors(path), path.open("rb") as file:
        head = file.read(256)
    if mlflow_archive.is_archive(path):
        return mlflow_archive.load_archive(
            path, lambda file: load_model(file, trust_pickle=trust_pickle, name=name), trust_pickle=trust_pickle
        )
    if head.startswith(b"PK"):
        return load_skops(path, trust_pickle=trust_pickle)
    for adapter_type in ADAPTER_TYPES:
        if adapter_type.file_signature and re.match(adapter_type.file_signature, head):
            return adapter_type.load(path)
    if PICKLE_SIGNATURE.match(head):
        return load_pickle(path, trust_pickle=trust_pickle)
    if head.startswith(b"version https://git-lfs"):
        raise ModelError(f"{path} is a Git LFS pointer, not the model. Run: git lfs pull")
    raise ModelError(f"{path} is {'not a model file that plainwhy knows' if head else 'empty'}. {_FORMAT_HINT}")
