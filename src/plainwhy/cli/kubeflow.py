"""`plainwhy kubeflow`: the project's stages as a Kubeflow pipeline."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from plainwhy.console import console
from plainwhy.errors import ConfigError, FileAccessError

if TYPE_CHECKING:
    from plainwhy.kubeflow.compiler import PipelineJob

app = Typer(help="Compile, try and submit the project in this directory as a Kubeflow pipeline.", no_args_is_help=True)

ProductionOption = Annotated[
    bool, Option("--production", help="Explain with an existing model: no training, no study.")
]
InputsOption = Annotated[
    list[str] | None, Option("--input", metavar="NAME=URI", help="The URI of an input, such as rows=s3://b/today.csv.")
]
ImageOption = Annotated[str | None, Option(help="The image to run in. Default: that in kubeflow.yaml.")]
ShardsOption = Annotated[int, Option(help="The shard count. 0: derived from the row count.")]


@app.command("compile")
def compile_pipeline(
    out: Annotated[Path, Option(help="The YAML file to write.")],
    production: ProductionOption = False,
    inputs: InputsOption = None,
    image: ImageOption = None,
) -> None:
    """Write the pipeline as one YAML file, with the settings, schema and prompts as they are now."""
    from plainwhy.files import require_replaceable, write_text

    require_replaceable(out, b"# PIPELINE DEFINITION", description="a compiled pipeline")
    job = _build_job(production, inputs, image)
    write_text(out, job.compile())
    console.print(f"The {job.graph.name} pipeline is in {out}. Its inputs are: {', '.join(job.inputs)}.")


@app.command("pack")
def pack_archive(out: Annotated[Path, Option(help="The zip file to write.")]) -> None:
    """Write the settings, schema, prompts and review as the one file that components take as `project`."""
    from plainwhy.files import require_replaceable
    from plainwhy.kubeflow.project_archive import ARCHIVE_COMMENT

    require_replaceable(out, rb"(?s)PK.*" + ARCHIVE_COMMENT, description="a project archive")
    archive = _build_job(False, None, None).pack()
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(archive)
    except OSError as error:
        raise FileAccessError(f"Cannot write {out}: {error.strerror}. Choose another path.") from None
    console.print(f"The project is in {out}. It holds no rows and no model.")


@app.command("run")
def run_pipeline(
    local: Annotated[bool, Option("--local", help="Run on this machine, under kfp.local.")] = False,
    production: ProductionOption = False,
    inputs: InputsOption = None,
    shards: ShardsOption = 0,
    keep: Annotated[bool, Option("--keep", help="Also keep the stages' other outputs, in build/.")] = False,
) -> None:
    """Compile the pipeline and run it here. The report and the released stories go to reports/."""
    from plainwhy.kubeflow.local_runner import REPORTS_DIRECTORY, RunError, run_locally

    if not local:
        raise ConfigError("Add --local to run on this machine. For a cluster, use plainwhy kubeflow submit.")
    result = run_locally(production=production, inputs=_parse_inputs(inputs), shards=shards, keep=keep)
    for file in result.files:
        if file.parent == REPORTS_DIRECTORY:
            console.print(f"Wrote {file}")
    if not result.succeeded:
        raise RunError("The run failed. The lines above say why.")


@app.command("submit")
def submit_pipeline(
    host: Annotated[str, Option(envvar="KF_PIPELINES_ENDPOINT", help="The address of Kubeflow Pipelines.")],
    production: ProductionOption = False,
    inputs: InputsOption = None,
    image: ImageOption = None,
    shards: ShardsOption = 0,
    namespace: Annotated[str | None, Option(help="Your profile, on a cluster with several users.")] = None,
    experiment: Annotated[str, Option(help="The experiment. Created if it does not exist.")] = "plainwhy",
    name: Annotated[str | None, Option(help="The run's name. Default: the project's title.")] = None,
    cron: Annotated[str | None, Option(help='Run on a schedule, such as "0 2 * * *".')] = None,
    every: Annotated[str | None, Option(help="Run at an interval, such as 6h.")] = None,
    wait: Annotated[bool, Option("--wait", help="Wait for completion, and exit 1 unless the run succeeds.")] = False,
) -> None:
    """Start a run on a cluster, or a recurring one, and print its id."""
    from plainwhy.kubeflow.client import PipelineClient, parse_schedule
    from plainwhy.kubeflow.local_runner import RunError

    schedule = parse_schedule(cron=cron, every=every)
    if schedule and wait:
        raise ConfigError("A recurring run has no end to wait for. Leave out --wait.")
    client, job = PipelineClient(host, namespace=namespace), _build_job(production, inputs, image)
    run = client.submit(job, name=name or job.params.title, experiment=experiment, shards=shards, schedule=schedule)
    print(run.id, flush=True)
    console.print(f"Follow it at {run.link}")
    if wait and (state := client.wait_for_run(run)) != "SUCCEEDED":
        raise RunError(f"The run ended as {state}. Its tasks' logs say why: {run.link}")


def _build_job(production: bool, inputs: list[str] | None, image: str | None) -> "PipelineJob":
    from plainwhy.files import validate_model
    from plainwhy.kubeflow.compiler import PipelineJob
    from plainwhy.kubeflow.settings import ClusterSettings

    cluster = ClusterSettings.load(Path())
    if image is not None:
        cluster = validate_model(
            ClusterSettings, cluster.model_dump(exclude_unset=True) | {"image": image}, source="--image"
        )
    return PipelineJob.from_project(Path(), production=production, inputs=_parse_inputs(inputs), cluster=cluster)


def _parse_inputs(inputs: list[str] | None) -> dict[str, str]:
    pairs = [item.partition("=") for item in inputs or ()]
    if not all(name.isidentifier() and uri for name, _, uri in pairs):
        raise ConfigError("--input needs a name and a URI. Write it like --input rows=s3://bucket/rows.csv")
    return {name: uri for name, _, uri in pairs}
