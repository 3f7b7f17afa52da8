"""Execute compiled pipeline YAML with kfp.local."""

import io
import logging
import multiprocessing
import os
import shlex
import threading
import warnings
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from plainwhy.console import configure_logging

logger = logging.getLogger(__name__)


def run_compiled(compiled: str, root: Path, arguments: Mapping[str, Any]) -> bool:
    """Run the pipeline with its artifacts in `root`, and return whether it succeeded.

    It runs in a child process, since kfp.local changes `print` and other global state without restoring them.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_execute, compiled, root, dict(arguments)).result()


def _execute(pipeline_yaml: str, root: Path, arguments: dict[str, Any]) -> bool:
    from kfp import components, local
    from kfp.local import subprocess_task_handler

    configure_logging()
    logging.getLogger().disabled = True  # kfp logs through the root logger
    os.environ["TMPDIR"] = str(root)
    vars(subprocess_task_handler)["replace_python_executable"] = _substitute_interpreter
    local.init(local.SubprocessRunner(use_venv=False), pipeline_root=str(root), workspace_root=str(root / "workspace"))
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(_TaskLog()):
            components.load_component_from_text(pipeline_yaml)(**arguments)
    except RuntimeError as error:
        if "Inner task failed" not in str(error):
            raise
        return False
    return True


def _substitute_interpreter(command: list[str], python: str) -> list[str]:
    """Replace "python3" in the script only. kfp's version also replaces it in file paths, and does not quote it."""
    shell, flags, script, *arguments = command
    return [shell, flags, script.replace("python3", shlex.quote(python)), *arguments]


class _TaskLog(io.TextIOBase):
    """Logs the tasks' output, without kfp's separators, executor messages and JSON listings of inputs."""

    def __init__(self) -> None:
        self._open_braces: Counter[int] = Counter()  # by thread, since shards run concurrently

    def write(self, text: str) -> int:
        thread_id = threading.get_ident()
        for line in map(str.strip, text.splitlines()):
            if self._open_braces[thread_id] or line == "{":
                self._open_braces[thread_id] += line.endswith("{") - line.startswith("}")
            elif line.strip("-") and not line.startswith("[KFP Executor"):
                logger.info(line)
        return len(text)
