"""The two versions of plainwhy that are compared: the working tree, and a commit extracted from git."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.harness import BASELINE_VARIABLE, DEFAULT_BASELINE, ResourceUsage, run_command
from benchmarks.tasks import REPOSITORY_ROOT


@dataclass(frozen=True)
class Revision:
    name: str
    root: Path

    @property
    def controller_path(self) -> Path:
        return self.root / "examples/controller.yaml"

    def run_command(self, *argv: object, **options: Any) -> ResourceUsage:
        """Run a command in which `import plainwhy` gives this revision. Both use the installed libraries."""
        # Like an installed package, a revision keeps its bytecode.
        env = {"PYTHONPATH": str(self.root / "src"), "PYTHONDONTWRITEBYTECODE": ""} | options.pop("env", {})
        return run_command(*argv, env=env, **options)


CURRENT = Revision("plainwhy", REPOSITORY_ROOT)


def extract_baseline() -> Revision:
    """Extract the baseline into the virtual environment, where its compiled kernels are kept between parts."""
    name = os.environ.get(BASELINE_VARIABLE, DEFAULT_BASELINE)
    commit = _run_git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
    root = Path(sys.prefix, "baselines", commit)
    if not root.exists():
        (partial_root := root.with_suffix(".part")).mkdir(parents=True, exist_ok=True)
        archive = _run_git("archive", commit)
        subprocess.run(["tar", "-xf", "-"], input=archive, cwd=partial_root, check=True)
        partial_root.rename(root)
    baseline = Revision(name, root)
    baseline.run_command("python", "-m", "compileall", "-q", root / "src")
    check = "import plainwhy, sys; assert plainwhy.__file__.startswith(sys.argv[1]), plainwhy.__file__"
    baseline.run_command("python", "-c", check, root)
    return baseline


def _run_git(*arguments: str) -> bytes:
    process = subprocess.run(["git", *arguments], cwd=REPOSITORY_ROOT, capture_output=True, check=False)
    if process.returncode:
        raise RuntimeError(
            f"git {' '.join(arguments)} failed: {process.stderr.decode().strip()}. The baseline must be in this "
            "clone: run git fetch --unshallow, or pass another --baseline."
        )
    return process.stdout
