# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import HTML, Artifact, Dataset, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def monitor(
    project: Input[Artifact],
    baseline: Input[Dataset],
    evidence: Input[Dataset],
    set_aside: Input[Dataset],
    schema: Input[Artifact],
    page: Output[HTML],
    drift: Output[Artifact],
    plot: Output[Dataset],
) -> None:
    """Compare the batch with the baseline, and add it to the history."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage(
        "monitor",
        project,
        baseline=baseline,
        evidence=evidence,
        set_aside=set_aside,
        schema=schema,
        page=page,
        drift=drift,
        plot=plot,
    )
