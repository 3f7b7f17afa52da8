"""What DVC says about a project: the stages that it declares, and whether this run is an experiment."""

import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from plainwhy.files import read_yaml


class _DvcFile(BaseModel):
    stages: dict[str, dict[str, Any]] = {}


def read_declared_stages(project: Path) -> dict[str, dict[str, Any]] | None:
    """Return the stages by name, or None if there is no dvc.yaml."""
    file = project / "dvc.yaml"
    return read_yaml(file, _DvcFile).stages if file.exists() else None


def is_experiment() -> bool:
    """Return whether `dvc exp run` started this process, in the workspace, a temporary directory or a queue."""
    return bool(os.environ.get("DVC_EXP_BASELINE_REV"))
