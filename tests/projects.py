"""Helpers that run the CLI and DVC in subprocesses and inspect project files."""

import os
import subprocess
import sys
from pathlib import Path

import skops.io
import yaml

from tests import credit

DVC_FAILURE_EXIT_CODE = 255  # `dvc repro` returns this for any failed stage, regardless of the stage's exit code


def run_command(*command, cwd, expected_exit_code=0):
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    git_identity = {
        f"GIT_{role}_{field}": "test@example.org" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")
    }
    env = os.environ | git_identity | {"PATH": search_path}
    process = subprocess.run([*map(str, command)], cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert process.returncode == expected_exit_code, process.stdout + process.stderr
    return process.stdout + process.stderr


def write_user_files(directory, rows):
    """Write the model, background and rows to `directory`, and return the matching CLI flags."""
    skops.io.dump(credit.get_model(), directory / "model.skops")
    credit.get_background().to_csv(directory / "background.csv", index=False)
    rows.to_csv(directory / "rows.csv", index=False)
    files = {"model": "model.skops", "background": "background.csv", "rows": "rows.csv"}
    flags = [f"--{flag}={directory / name}" for flag, name in files.items()]
    return [*flags, "--target=risk", "--id=applicant", "--outcome=bad", "--threshold=0.35"]


def update_params(project, **sections):
    params = yaml.safe_load((project / "params.yaml").read_text())
    for name, overrides in sections.items():
        params[name] = None if overrides is None else (params.get(name) or {}) | overrides
    (project / "params.yaml").write_text(yaml.safe_dump(params))


def parse_executed_stages(output):
    return [line.split("'")[1] for line in output.splitlines() if line.startswith("Running stage")]


def find_files_containing(directory, text):
    matches = (path for path in directory.rglob("*") if path.is_file() and text.encode() in path.read_bytes())
    return sorted(path.relative_to(directory).as_posix() for path in matches)
