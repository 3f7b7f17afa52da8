# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Dataset, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def gate(
    project: Input[Artifact],
    stories: Input[Dataset],
    telling: Input[Artifact],
    set_aside: Input[Dataset],
    verdict: Output[Artifact],
) -> None:
    """Judge the writer and the stories with Great Expectations."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage("gate", project, stories=stories, telling=telling, set_aside=set_aside, verdict=verdict)
