# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import HTML, Artifact, Dataset, Input, Metrics, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def report(
    project: Input[Artifact],
    stories: Input[Dataset],
    skipped: Input[Dataset],
    gallery: Input[Dataset],
    verdict: Input[Artifact],
    page: Output[HTML],
    metrics: Output[Metrics],
) -> None:
    """Write the report, whatever the verdict."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage(
        "report",
        project,
        stories=stories,
        skipped=skipped,
        gallery=gallery,
        verdict=verdict,
        page=page,
        metrics=metrics,
    )
