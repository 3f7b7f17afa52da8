"""Capture the environment of a recording: library versions, git commit and gate verdict."""

import platform
import subprocess
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING

from plainwhy.audit.types import Origin

if TYPE_CHECKING:
    from plainwhy.gates.results import GateVerdict

_LIBRARIES: tuple[str, ...] = (
    "plainwhy",
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "skops",
    "numba",
    "shap",
    "xgboost",
    "lightgbm",
)
_LIBRARIES += ("catboost", "statsmodels", "onnxruntime", "mlflow-skinny")
_WRITER_LIBRARIES = ("torch", "transformers", "openai", "groq")


def capture_libraries() -> dict[str, str]:
    libraries = {"python": platform.python_version()}
    for name in (*_LIBRARIES, *_WRITER_LIBRARIES):
        with suppress(PackageNotFoundError):
            libraries[name] = version(name)
    return libraries


def capture_origin(directory: Path, verdict: "GateVerdict | None") -> Origin:
    commit = _run_git(directory, "rev-parse", "--verify", "HEAD")
    return Origin(
        libraries=capture_libraries(),
        git_commit=commit,
        git_dirty=bool(_run_git(directory, "status", "--porcelain", "--untracked-files=no")) if commit else None,
        # Omit the stories' hash, which could confirm a guess of an erased person's record.
        gate=verdict.model_dump(mode="json", exclude={"stories_sha256"}) if verdict else None,
    )


def _run_git(directory: Path, *arguments: str) -> str | None:
    try:
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
        return subprocess.run(command, cwd=directory, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
