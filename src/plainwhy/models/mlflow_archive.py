"""An MLflow model directory as one reproducible zip file, which is hashed, loaded and kept for replay."""

import atexit
import json
import os
import shutil
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import yaml

from plainwhy.errors import MissingExtraError, ModelError
from plainwhy.files import translate_read_errors
from plainwhy.models.adapters.mlflow import PyfuncAdapter
from plainwhy.models.python_files import require_trust

MANIFEST = "MLmodel"
_REGISTRY_FILE = "registered_model_meta"  # MLflow's own name for the file with a model's name and version
# The examples are training rows, which must not be kept where erasure cannot reach them.
_EXCLUDED_NAMES = {"input_example.json", "serving_input_example.json", "__pycache__", ".DS_Store"}
# The flavors that wrap one file in a format with its own adapter, and the key that names the file.
_FILE_KEYS = {"sklearn": "pickled_model"} | dict.fromkeys(
    ("xgboost", "lightgbm", "catboost", "statsmodels", "onnx"), "data"
)


def write_archive(directory: Path, destination: Path) -> None:
    if not (directory / MANIFEST).is_file():
        raise ModelError(f"{directory} is a directory without an {MANIFEST} file. Name the MLflow model's directory.")
    with translate_read_errors(directory), zipfile.ZipFile(destination, "w") as archive:
        for name in sorted(path.relative_to(directory) for path in directory.rglob("*") if path.is_file()):
            if _EXCLUDED_NAMES.isdisjoint(name.parts):
                archive.writestr(zipfile.ZipInfo(name.as_posix()), (directory / name).read_bytes())


def download_archive(uri: str, destination: Path) -> None:
    """Download the model at a models:/ or runs:/ URI, with the name and version that the URI resolves to."""
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    try:
        import mlflow
        from mlflow.store.artifact.utils.models import get_model_name_and_version
    except ModuleNotFoundError:
        raise MissingExtraError("mlflow", needed_for=uri) from None

    advice = "Check the name and version, and set MLFLOW_TRACKING_URI to the registry's address or absolute path."
    # Without a configured registry, MLflow would create an empty one in the working directory.
    has_registry = mlflow.is_tracking_uri_set() or "MLFLOW_REGISTRY_URI" in os.environ
    if not (has_registry or Path("mlflow.db").exists() or Path("mlruns").exists()):
        raise ModelError(f"{uri} cannot be downloaded, since no MLflow registry is configured. {advice}")
    with TemporaryDirectory() as temporary:
        try:
            resolved = [*get_model_name_and_version(mlflow.MlflowClient(), uri)] if uri.startswith("models:") else []
            pinned_uri = "models:/{}/{}".format(*resolved) if len(resolved) == 2 else uri
            directory = Path(mlflow.artifacts.download_artifacts(pinned_uri, dst_path=temporary))
        except Exception as error:  # each kind of store raises its own exceptions, whose text may hold credentials
            cause = getattr(error, "error_code", type(error).__name__)
            raise ModelError(f"{uri} cannot be downloaded ({cause}). {advice}") from None
        if len(resolved) == 2:
            registry_entry = {"model_name": resolved[0], "model_version": str(resolved[1])}
            (directory / _REGISTRY_FILE).write_text(yaml.safe_dump(registry_entry), encoding="utf-8")
        write_archive(directory, destination)


def is_archive(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


def _read_member(path: Path, name: str) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        return dict(yaml.safe_load(archive.read(name))) if name in archive.namelist() else {}


def read_registry_entry(path: Path) -> dict[str, str]:
    """Return `model_name` and `model_version`, or {} for a model that did not come from a registry."""
    entry = _read_member(path, _REGISTRY_FILE)
    return {key: str(entry[key]) for key in ("model_name", "model_version") if key in entry}


def read_signature_names(path: Path) -> list[str]:
    inputs = json.loads((_read_member(path, MANIFEST).get("signature") or {}).get("inputs") or "[]")
    return [str(item["name"]) for item in inputs if "name" in item and item["type"] != "tensor"]


def load_archive(path: Path, load_file: Callable[[Path], Any], *, trust_pickle: bool) -> Any:
    """Return the library's own model if the flavor is known, since MLflow's wrapper hides its probabilities."""
    directory = Path(mkdtemp(prefix="plainwhy-model-")).resolve()
    atexit.register(shutil.rmtree, directory, ignore_errors=True)  # a Python model may read its artifacts later
    with zipfile.ZipFile(path) as archive:
        archive.extractall(directory)
    flavors = _read_member(path, MANIFEST)["flavors"]
    for flavor in flavors.keys() & _FILE_KEYS.keys():
        file, code = (directory / (flavors[flavor].get(key) or "") for key in (_FILE_KEYS[flavor], "code"))
        if not (file.resolve().is_relative_to(directory) and file.is_file()):
            raise ModelError(f"{path} lacks the model file that its {MANIFEST} names. Copy or save it again.")
        if trust_pickle and code != directory:
            sys.path.append(str(code))
        return load_file(file)
    require_trust(trust_pickle, f"{path} is an MLflow Python model, and loading it runs its code.")
    import mlflow.pyfunc

    return PyfuncAdapter(mlflow.pyfunc.load_model(str(directory)))
