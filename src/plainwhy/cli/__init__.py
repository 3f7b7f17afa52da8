"""The command line. Commands import their dependencies lazily, so that --help is fast."""

import atexit
import gc
import sys
from collections.abc import Callable
from io import TextIOWrapper

import typer

from plainwhy.cli import audit, kubeflow, notices, phrasebook, request, survey
from plainwhy.cli.check import check_file
from plainwhy.cli.erase import erase_person
from plainwhy.cli.explain import compare_stories, explain_rows
from plainwhy.cli.images import explain_image
from plainwhy.cli.monitor import monitor_batch
from plainwhy.cli.project import generate_files, init_project, run_project_stage
from plainwhy.cli.record import record_explanations
from plainwhy.cli.serve import export_release, serve_desk
from plainwhy.cli.validate import run_validation
from plainwhy.console import configure_logging
from plainwhy.errors import PlainwhyError
from plainwhy.garbage_collection import raise_collection_threshold
from plainwhy.threads import limit_threads

app = typer.Typer(
    help="Tell a person why a model decided as it did, in a plain story that is checked against the model.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables would put rows into logs.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS: dict[str, Callable[..., None]] = {
    "explain": explain_rows,
    "init": init_project,
    "check": check_file,
    "validate": run_validation,
    "monitor": monitor_batch,
    "compare": compare_stories,
    "explain-image": explain_image,
    "record": record_explanations,
    "erase": erase_person,
    "release": export_release,
    "serve": serve_desk,
    "stage": run_project_stage,
    "generate": generate_files,
}
for name, command in _COMMANDS.items():
    app.command(name)(command)
for group in (phrasebook, request, notices, audit, kubeflow, survey):
    app.add_typer(group.app, name=group.__name__.rpartition(".")[2])


@app.callback()
def _configure_process() -> None:
    configure_logging()
    limit_threads()


def main() -> None:
    raise_collection_threshold()
    atexit.register(gc.freeze)  # skips the collection at exit
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON is UTF-8 in any locale
    try:
        app(prog_name="plainwhy")
    except PlainwhyError as error:
        for line in error.get_stdout_lines():
            print(line)
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
