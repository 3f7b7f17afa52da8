"""`plainwhy init`, and the commands that a project's pipeline uses."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plainwhy.cli.options import add_shared_options
from plainwhy.console import console
from plainwhy.errors import PlainwhyError

if TYPE_CHECKING:
    from plainwhy.stages.params import TabularParams

KubeflowOption = Annotated[
    bool, Option("--kubeflow", help="Also write components/ and pipeline/, to use in Kubeflow pipelines of your own.")
]


@add_shared_options
def init_project(
    params: "TabularParams",
    directory: Annotated[Path, Argument(metavar="DIR", help="The project's directory.")],
    kubeflow: KubeflowOption = False,
) -> None:
    """Make a DVC project for a model: stages, schema, prompts and gate."""
    from plainwhy.evidence.erasure_list import ERASED_FILE, ErasureList
    from plainwhy.evidence.model_context import ModelContext
    from plainwhy.evidence.table_scoring import score_rows
    from plainwhy.kubeflow import compiler
    from plainwhy.stages.scaffold import DICTIONARY_FILE, create_project, validate_project_directory

    validate_project_directory(directory, params)
    if kubeflow:
        compiler.require_kfp()
    # Load the model and score the rows first, so that invalid input leaves no project behind.
    model_context = ModelContext(
        params.model.get_source(),
        params.data.background,
        schema=params.data.schema_file,
        columns=params.columns,
        rule=params.decision,
        dictionary=params.data.dictionary,
        trust_pickle=params.model.trust_pickle,
        erased=ErasureList.load(Path(ERASED_FILE)),
    )
    score_rows(model_context, params.data.rows)
    create_project(directory, params, model_context.base_schema)
    if kubeflow:
        compiler.write_files(directory)
    console.print(f"The project is in {directory}. Run `dvc repro` there, and open reports/index.html.")
    if not (params.data.schema_file or params.data.dictionary):
        console.print(f"Stories use the columns' own names until you describe them in {directory / DICTIONARY_FILE}.")


def run_project_stage(
    name: Annotated[str, Argument(help="A stage in dvc.yaml.")],
    item: Annotated[list[str] | None, Argument(help="One value for each axis of its matrix. Default: all.")] = None,
) -> None:
    """Run one stage of the project in this directory. `dvc repro` calls this."""
    from plainwhy.files import lock_project
    from plainwhy.llm.client import DryRunExit
    from plainwhy.stages.dvcfile import includes_study, require_up_to_date
    from plainwhy.stages.params import TabularParams
    from plainwhy.stages.runner import read_params, revoke_release, run_stage

    try:
        params = read_params(Path())
        require_up_to_date(Path(), params)
    except PlainwhyError:
        revoke_release()
        raise
    has_study = includes_study(Path(), params)
    if name == "report" and isinstance(params, TabularParams) and params.has_study and has_study is False:
        console.print("dvc.yaml was made without an LLM, so it has no study stages. To add it: plainwhy generate")
    try:
        with lock_project(Path()):
            run_stage(name, params, item or (), study=has_study)
    except DryRunExit as dry_run:
        # The stage wrote no output, so the pipeline must stop.
        dry_run.exit_code = 1
        raise


def generate_files(kubeflow: KubeflowOption = False) -> None:
    """Regenerate dvc.yaml from the stage declarations, and components/ and pipeline/ if the project has them."""
    from plainwhy.kubeflow import compiler
    from plainwhy.stages.dvcfile import write_dvcfile
    from plainwhy.stages.runner import read_params

    write_dvcfile(Path(), read_params(Path()))
    has_files = bool(compiler.find_generated_files(Path()))
    if kubeflow or (has_files and compiler.has_kfp()):
        compiler.write_files(Path())
    elif has_files:
        console.print("Only dvc.yaml was written. components/ and pipeline/ need the 'kubeflow' extra.")
