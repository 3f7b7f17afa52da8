# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def gather(
    folder: str,
    out: Output[Artifact],
    part_1: Input[Artifact] = None,
    part_2: Input[Artifact] = None,
    part_3: Input[Artifact] = None,
    part_4: Input[Artifact] = None,
    part_5: Input[Artifact] = None,
    part_6: Input[Artifact] = None,
    part_7: Input[Artifact] = None,
    part_8: Input[Artifact] = None,
) -> None:
    """Copy upstream outputs into the directory that a stage reads."""
    from plainwhy.kubeflow.tasks import gather_files

    gather_files(
        folder=folder,
        out=out,
        part_1=part_1,
        part_2=part_2,
        part_3=part_3,
        part_4=part_4,
        part_5=part_5,
        part_6=part_6,
        part_7=part_7,
        part_8=part_8,
    )
