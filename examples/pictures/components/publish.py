# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import HTML, Artifact, Dataset, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def publish(
    project: Input[Artifact],
    stories: Input[Dataset],
    verdict: Input[Artifact],
    page: Input[HTML],
    out: Output[Dataset],
) -> None:
    """Release the stories, if they are the ones that passed the gate."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage("publish", project, stories=stories, verdict=verdict, page=page, out=out)
