"""Create a DVC project for a user's model."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from plainwhy.data.dictionary import write_blank_dictionary
from plainwhy.data.schema import Schema
from plainwhy.data.schema_io import save_schema
from plainwhy.errors import ConfigError
from plainwhy.evidence.erasure_list import ERASED_FILE, ErasureList
from plainwhy.files import add_to_gitignore, write_text, write_yaml
from plainwhy.llm.prompts import DEFAULT_PROMPTS_DIRECTORY
from plainwhy.models.locations import PYTHON_SOURCE
from plainwhy.stages.artifacts import REVIEW
from plainwhy.stages.dvcfile import write_dvcfile
from plainwhy.stages.params import TabularParams
from plainwhy.stories.review import Review
from plainwhy.study.settings import PROFILES

DICTIONARY_FILE = "dictionary.csv"
_PROJECT_FILES = ("params.yaml", "dvc.yaml", "schema.yaml", REVIEW.path, ERASED_FILE, "prompts", "build", "reports")
_HEADER = """Edit these settings or schema.yaml, then run `dvc repro`: only what depends on the change runs again.
The model and the tables are read where they are. Neither git nor DVC keeps a copy of them."""


def _needs_blank_dictionary(params: TabularParams) -> bool:
    return not (params.data.dictionary or params.data.schema_file)


def validate_project_directory(directory: Path, params: TabularParams) -> None:
    if directory.exists() and not directory.is_dir():
        raise ConfigError(f"{directory} is a file. Choose a new directory for the project.")
    names = (*_PROJECT_FILES, *[DICTIONARY_FILE] * _needs_blank_dictionary(params))
    if conflicts := [name for name in names if (directory / name).exists()]:
        raise ConfigError(
            f"{directory} already contains {', '.join(conflicts)}, which would be overwritten. Choose a new directory."
        )
    if not shutil.which("git"):
        raise ConfigError("A DVC project needs git, which was not found. Install it.")


def create_project(directory: Path, params: TabularParams, schema: Schema) -> None:
    """Write the project. Paths in `params` are relative to the working directory, and are rebased on `directory`."""
    directory.mkdir(parents=True, exist_ok=True)
    directory = directory.resolve()

    def to_project_path(path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), directory)).as_posix()

    if python_match := PYTHON_SOURCE.fullmatch(str(params.model.file)):
        model = params.model.model_copy(update={"file": Path(python_match[1]), "function": python_match[2]})
        params = params.model_copy(update={"model": model})
    if _needs_blank_dictionary(params):
        write_blank_dictionary(directory / DICTIONARY_FILE, schema.features)
        data = params.data.model_copy(update={"dictionary": directory / DICTIONARY_FILE})
        params = params.model_copy(update={"data": data})
    content = params.model_dump(mode="json", by_alias=True, exclude={"prepare", "train"})
    content["command"] = _get_command()
    if params.study.profile == PROFILES["sample"]:
        content["study"]["profile"] = "sample"
    if params.model.uri is None:
        content["model"] = {key: content["model"][key] for key in ("file", "function", "trust_pickle")}
        content["model"]["file"] = to_project_path(params.model.file)
    table_paths = {"background": to_project_path(params.data.background), "rows": to_project_path(params.data.rows)}
    content["data"] |= table_paths | {"schema": "schema.yaml"}
    content["data"]["dictionary"] = params.data.dictionary and to_project_path(params.data.dictionary)
    # Ignore the model too: some, such as nearest neighbors, contain their training rows.
    internal_paths = sorted(
        {path for path in (*table_paths.values(), content["model"]["file"]) if not path.startswith("../")}
    )
    _init_repositories(directory, ignored_paths=["build/", "reports/", ".plainwhy/", *internal_paths])
    write_yaml(directory / "params.yaml", content, header=_HEADER)
    save_schema(directory / "schema.yaml", schema)
    ErasureList().save(directory / ERASED_FILE)
    Review().save(directory / REVIEW.path)
    shutil.copytree(DEFAULT_PROMPTS_DIRECTORY, directory / "prompts")
    write_dvcfile(directory, params)


def _get_command() -> str:
    """Return "plainwhy" if it is on PATH in this environment, else a command with the interpreter's full path."""
    executable = shutil.which("plainwhy")
    if executable and Path(executable).parent == Path(sys.executable).parent:
        return "plainwhy"
    return shlex.join([sys.executable, "-m", "plainwhy"])


def _init_repositories(directory: Path, *, ignored_paths: list[str]) -> None:
    def run_command(*command: str) -> None:
        process = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
        if process.returncode:
            raise ConfigError(f"`{shlex.join(command)}` failed in {directory}: {process.stderr.strip()}")

    # Create a repository even inside another one, whose ignore rules could hide the project from DVC.
    if not (directory / ".git").exists():
        run_command("git", "init", "--quiet")
    add_to_gitignore(directory, ignored_paths)
    if not (directory / ".dvc").exists():
        write_text(directory / ".dvc/config", "[core]\n    analytics = false\n    check_update = false\n")
        write_text(directory / ".dvc/.gitignore", "/config.local\n/tmp\n/cache\n")
    else:
        for setting in ("core.analytics", "core.check_update"):
            run_command(sys.executable, "-m", "dvc", "config", setting, "false")
