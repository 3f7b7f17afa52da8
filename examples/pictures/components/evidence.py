# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Dataset, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def evidence(
    project: Input[Artifact],
    photos: Input[Dataset],
    evidence: Output[Dataset],
    skipped: Output[Dataset],
    gallery: Output[Dataset],
) -> None:
    """Split each photograph into segments, and find those whose blurring changes its class."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage("evidence", project, photos=photos, evidence=evidence, skipped=skipped, gallery=gallery)
