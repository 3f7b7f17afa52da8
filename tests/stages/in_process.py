"""Configure and run the project in the working directory, without starting DVC."""

from pathlib import Path

from plainwhy.stages.dvcfile import write_dvcfile
from plainwhy.stages.runner import get_stages, read_params, run_stage
from tests.projects import update_params


def configure_project(**sections):
    update_params(Path(), **sections)
    write_dvcfile(Path(), read_params(Path()))


def run_stages(*names):
    params = read_params(Path())
    for name in names or [stage.name for stage in get_stages(params)]:
        run_stage(name, params)
