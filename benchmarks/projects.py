"""Write a task as the input files and projects that a user would have."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import ResourceUsage
from benchmarks.revisions import CURRENT, Revision
from benchmarks.tasks import Task, get_task, load_credit
from plainwhy.data.schema import Schema, VerdictWording, Voice
from plainwhy.files import write_yaml

HELD_OUT_TASK = "Lending, forest"
_VERDICTS = {
    "bad": VerdictWording(says="your application was declined", would="declined it", welcome=False),
    "good": VerdictWording(says="your application was approved", would="approved it", welcome=True),
}


@dataclass(frozen=True)
class Workspace:
    """A directory with a model, its background and its schema. The adverse class is "bad"."""

    directory: Path
    task: Task

    @property
    def options(self) -> dict[str, Any]:
        """The arguments of `Explainer`, which are also the flags of `plainwhy explain`."""
        return {
            "model": self.directory / "model.skops",
            "background": self.directory / "background.csv",
            "schema": self.directory / "schema.yaml",
            "target": "risk",
            "id": "applicant",
            "outcome": "bad",
            "threshold": self.task.threshold,
            "writer": "template",
        }

    @property
    def flags(self) -> list[str]:
        return [f"--{name}={value}" for name, value in self.options.items()]

    def write_rows(self, row_count: int) -> Path:
        path = self.directory / f"{row_count}.csv"
        add_ids(self.task.sample_rows(row_count)).to_csv(path, index=False)
        return path

    def run_explain(self, rows_path: Path, output_path: Path, revision: Revision = CURRENT) -> ResourceUsage:
        return revision.run_command("plainwhy", "explain", *self.flags, "--rows", rows_path, "--out", output_path)

    def create_project(self, row_count: int, revision: Revision = CURRENT) -> Path:
        """Create a project in a new directory, so that DVC has nothing cached."""
        project = Path(mkdtemp(prefix="project-", dir=self.directory))
        revision.run_command("plainwhy", "init", project, "--rows", self.write_rows(row_count), *self.flags)
        return project

    def create_release(self) -> Path:
        from plainwhy.stages.release_archive import write_release
        from plainwhy.stages.runner import get_stages, read_params, run_stage

        with chdir(self.create_project(20)):
            for stage in get_stages(params := read_params(Path())):
                run_stage(stage.name, params)
            write_release(Path(), release_path := self.directory / "release.zip")
        return release_path


def add_ids(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.rename(index="case-{}".format).reset_index(names="applicant")


def read_records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_copies(path: Path, records: Sequence[dict[str, Any]], count: int, id_prefix: str = "copy") -> None:
    """Write `count` explanations that repeat `records` under the ids PREFIX-0, PREFIX-1 and so on."""
    with path.open("w", encoding="utf-8") as file:
        for index, record in zip(range(count), cycle(records)):
            print(json.dumps(record | {"id": f"{id_prefix}-{index}"}, separators=(",", ":")), file=file)


@contextmanager
def create_workspace(task_name: str = HELD_OUT_TASK) -> Iterator[Workspace]:
    task = get_task(task_name)
    schema = Schema(voice=Voice(verdicts=_VERDICTS), features=task.schema.features)
    with _write_workspace(task, task.train_rows, task.train_labels, schema) as workspace:
        yield workspace


@contextmanager
def create_credit_workspace(model_name: str) -> Iterator[Workspace]:
    """Like `create_workspace`, with all of German Credit as the background, and its fully worded schema."""
    table, is_adverse, schema = load_credit()
    task = get_task(f"Credit, {model_name}")
    with _write_workspace(task, table[list(schema.features)], is_adverse, schema) as workspace:
        yield workspace


@contextmanager
def _write_workspace(task: Task, rows: pd.DataFrame, is_adverse: Any, schema: Schema) -> Iterator[Workspace]:
    import skops.io
    from sklearn.base import clone

    labels = np.where(is_adverse, "bad", "good").astype(object)
    with TemporaryDirectory() as temporary_directory:
        workspace = Workspace(Path(temporary_directory), task)
        os.environ["PLAINWHY_KEYS"] = str(workspace.directory / "keys")
        skops.io.dump(clone(task.model).fit(rows, labels), workspace.options["model"])
        rows.assign(risk=labels).rename_axis("applicant").to_csv(workspace.options["background"])
        write_yaml(workspace.options["schema"], schema.model_dump(mode="json", exclude_defaults=True))
        yield workspace
