"""Open a model from any source: an object, a file, an MLflow directory or URI, or a scoring URL."""

import hashlib
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from plainwhy.data.arrays import FloatArray
from plainwhy.files import compute_file_sha256, validate_model
from plainwhy.models import mlflow_archive
from plainwhy.models.adapters import get_adapter, get_estimator_adapter
from plainwhy.models.adapters.base import RuntimeAdapter
from plainwhy.models.adapters.endpoint import EndpointAdapter
from plainwhy.models.content_hash import hash_object, hash_scores
from plainwhy.models.loader import load_model
from plainwhy.models.locations import PYTHON_SOURCE, REGISTRY_URI, SCORING_URL, ScoringEndpoint

SOURCE_KEY = "model_source"  # in provenance; present only if the model cannot be kept for replay
UNREPLAYABLE_CAUSES = {
    "object": "The model was an object in memory. To replay later decisions, save it as a file and explain with that.",
    "python": "The model is Python code, which can load other code and files. To replay later decisions, save it with "
    "skops, joblib or MLflow, or as ONNX.",
    "endpoint": "The model was called at a scoring URL, so plainwhy never had its file. To replay later decisions, "
    "explain with that file.",
}


@dataclass(frozen=True)
class OpenedModel:
    model: Any
    sha256: str | None  # of its content; None if that cannot be read
    content: bytes | None = field(default=None, repr=False)  # a file that `load_model` restores it from
    provenance: dict[str, str] = field(default_factory=dict)
    identity: str = ""  # distinguishes models without content that give the same scores
    signature_names: list[str] = field(default_factory=list)  # column names that are stored beside the model

    def build_provenance(self, background_scores: FloatArray) -> dict[str, str]:
        return {"model_sha256": self.sha256 or hash_scores(self.identity, background_scores)} | self.provenance


def open_model(source: Any, *, trust_pickle: bool = False) -> OpenedModel:
    if isinstance(source, OpenedModel):
        return source
    if not isinstance(source, str | PathLike):
        return _open_object(source)
    name = str(source)
    if SCORING_URL.fullmatch(name):
        return _open_object(validate_model(ScoringEndpoint, {"url": name}, source="The model"))
    path = Path(source)
    if python_match := PYTHON_SOURCE.fullmatch(name):
        model = load_model(path, trust_pickle=trust_pickle)
        identity = f"{compute_file_sha256(Path(python_match[1]))}:{python_match[2]}"
        return OpenedModel(_bind_runtime(model), None, provenance={SOURCE_KEY: "python"}, identity=identity)
    if not (REGISTRY_URI.fullmatch(name) or path.is_dir() or path.name == mlflow_archive.MANIFEST):
        return _open_file(path, name, trust_pickle)
    with TemporaryDirectory() as directory:
        archive = Path(directory) / "model.zip"
        if REGISTRY_URI.fullmatch(name):
            mlflow_archive.download_archive(name, archive)
        else:
            mlflow_archive.write_archive(path if path.is_dir() else path.parent, archive)
        return _open_file(archive, name, trust_pickle)


def _bind_runtime(model: Any) -> Any:
    """Return the adapter in place of a model that needs a session, so that the session is created only once."""
    return adapter if isinstance(adapter := get_adapter(model), RuntimeAdapter) else model


def _open_object(source: Any) -> OpenedModel:
    model = _bind_runtime(source)
    if isinstance(model, EndpointAdapter):
        return OpenedModel(model, None, provenance={SOURCE_KEY: "endpoint"}, identity=model.estimator.url)
    adapter = get_estimator_adapter(model)
    adapter.validate("The model")
    sha256 = hash_object(get_adapter(model).estimator) if adapter.is_self_contained else None
    return OpenedModel(model, sha256, provenance={SOURCE_KEY: "object"}, identity=adapter.get_name())


def _open_file(path: Path, name: str, trust_pickle: bool) -> OpenedModel:
    model = load_model(path, trust_pickle=trust_pickle, name=name)
    if isinstance(model, EndpointAdapter):
        return _open_object(model)
    if not mlflow_archive.is_archive(path):
        content = get_adapter(model).read_content(path)
        return OpenedModel(model, hashlib.sha256(content).hexdigest(), content)
    return OpenedModel(
        model,
        compute_file_sha256(path),
        path.read_bytes(),
        mlflow_archive.read_registry_entry(path),
        signature_names=mlflow_archive.read_signature_names(path),
    )
