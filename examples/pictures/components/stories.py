# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Dataset, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def stories(project: Input[Artifact], evidence: Input[Dataset], gallery: Input[Dataset], out: Output[Dataset]) -> None:
    """Tell what blurring did, have the LLM guess why, and check both."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage("stories", project, evidence=evidence, gallery=gallery, out=out)
