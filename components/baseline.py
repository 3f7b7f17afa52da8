# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Dataset, Input, Model, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def baseline(
    project: Input[Artifact],
    model: Input[Model],
    background: Input[Dataset],
    baseline: Output[Dataset],
) -> None:
    """Find the evidence for a sample of the background rows, to monitor batches against."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage("baseline", project, model=model, background=background, baseline=baseline)
