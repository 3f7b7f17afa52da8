# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def unpack(packed: str, project: Output[Artifact]) -> None:
    """Decode the project archive embedded in the pipeline."""
    from plainwhy.kubeflow.tasks import unpack_project

    unpack_project(packed=packed, project=project)
