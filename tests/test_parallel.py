"""A large batch is processed in chunks on several processes, with the result of one process."""

import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from plainwhy import parallel
from plainwhy.errors import FormatError
from plainwhy.stages.artifacts import EVIDENCE, GENERATION_STATS, METRICS, PAGE, STORIES, VERDICT
from tests import credit
from tests.kubeflow.projects import make_project
from tests.stages.in_process import run_stages

OUTPUTS = [Path(artifact.path) for artifact in (STORIES, GENERATION_STATS, VERDICT, METRICS, PAGE)]


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    project = make_project(tmp_path_factory.mktemp("built"), credit.get_rows(30), counterfactuals={"method": "none"})
    with chdir(project):
        run_stages()
    return project


@pytest.fixture(autouse=True)
def enter_project(built_project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built_project.parent, tmp_path / "copy") / "project")


def use_workers(monkeypatch):
    monkeypatch.setattr(parallel, "MIN_PARALLEL_BYTES", 0)
    monkeypatch.setattr(parallel, "get_thread_count", lambda: 2)


def rebuild_outputs():
    run_stages("stories", "gate", "report")
    return [path.read_bytes() for path in OUTPUTS]


def read_importances():
    return [line.split(",") for line in Path("reports/plots/importance.csv").read_text().splitlines()[1:]]


def test_chunks_and_workers_change_no_result(monkeypatch):
    whole_outputs, whole_importances = [path.read_bytes() for path in OUTPUTS], read_importances()
    monkeypatch.setattr(parallel, "MAX_CHUNK_ROWS", 7)
    chunked_outputs = rebuild_outputs()
    assert chunked_outputs[:-1] == whole_outputs[:-1]  # the page stores its rows by chunk
    assert read_importances() == whole_importances
    use_workers(monkeypatch)
    assert rebuild_outputs() == chunked_outputs


def test_error_in_worker_names_its_line(monkeypatch):
    use_workers(monkeypatch)
    monkeypatch.setattr(parallel, "MAX_CHUNK_ROWS", 7)
    stories = Path(STORIES.path).read_bytes()
    with Path(EVIDENCE.path).open("a") as evidence:
        evidence.write("\n{}\n")
    with pytest.raises(FormatError, match="line 32: id"):
        run_stages("stories")
    assert Path(STORIES.path).read_bytes() == stories


def test_stages_without_tables_import_no_table_library():
    script = (
        "import sys; from plainwhy.cli.project import run_project_stage\n"
        "for name in ('wording', 'stories', 'report', 'publish'): run_project_stage(name)\n"
        "print(sorted({'pandas', 'scipy', 'sklearn', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
