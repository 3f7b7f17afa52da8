"""Pack a project's settings, schema, prompts and review into a zip file. It contains no rows and no model."""

import io
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

from plainwhy.errors import ConfigError, FileAccessError, FormatError
from plainwhy.files import load_yaml
from plainwhy.stages.artifacts import ORIGIN_FILE

ARCHIVE_COMMENT = b"plainwhy project, format 1"
CREDENTIALS_IN_URL = re.compile(
    r"://[^/@\s]*:[^/\s]*@|://\S*[?&;][\w-]*(password|pwd|secret|token|signature|sig)=", re.IGNORECASE
)


def to_archive_path(path: Path) -> Path:
    """Map `path`, which may be absolute or outside the project, to a relative path inside the archive."""
    return Path(*("_up" if part == ".." else part for part in path.parts[bool(path.anchor) :]))


def reject_credentials(settings: Any, *, source: str) -> None:
    for key, value in _iter_leaves(settings, ()):
        if isinstance(value, str) and CREDENTIALS_IN_URL.search(value):
            raise ConfigError(
                f"{source}: {key} contains a password or a token, which anyone with access to the pipeline could read. "
                "Remove it, and name a Kubernetes secret in kubeflow.yaml."
            )


def _iter_leaves(content: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if isinstance(content, dict | list):
        for key, value in content.items() if isinstance(content, dict) else enumerate(content):
            yield from _iter_leaves(value, (*keys, str(key)))
    else:
        yield ".".join(keys), content


def pack_project(project: Path, paths: Iterable[Path]) -> bytes:
    """Return the archive of params.yaml and `paths`. The output is deterministic."""
    # Reserialize to drop comments. `command` is a local path that only DVC uses.
    params = load_yaml(project / "params.yaml")
    params.pop("command", None)
    reject_credentials(params, source="params.yaml")
    files = {"params.yaml": yaml.safe_dump(params, sort_keys=False).encode()}
    if params.get("record"):
        # The record task registers the project in the store, so that an erasure updates its list of erased people.
        files[ORIGIN_FILE] = os.fsencode(project.resolve())
    for path in paths:
        if not (project / path).exists():
            raise FileAccessError(
                f"{path} is missing, and a stage needs it. Restore it from git or from a new project."
            )
        candidates = (project / path).rglob("*") if (project / path).is_dir() else [project / path]
        for file in filter(Path.is_file, candidates):
            files[(to_archive_path(path) / file.relative_to(project / path)).as_posix()] = file.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = ARCHIVE_COMMENT
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def extract_project(file: Path, directory: Path) -> None:
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            if archive.comment == ARCHIVE_COMMENT:
                archive.extractall(directory)
                return
    raise FormatError(
        f"{file.name} is missing, or is not a project archive that this version can read. Create one with: plainwhy "
        "kubeflow pack"
    )
