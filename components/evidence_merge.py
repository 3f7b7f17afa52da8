# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Dataset, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def evidence_merge(
    project: Input[Artifact],
    head: Input[Dataset],
    parts: Input[list[Dataset]],
    evidence: Output[Dataset],
    set_aside: Output[Dataset],
    quality: Output[Artifact],
    final_schema: Output[Artifact],
) -> None:
    """Merge the shard outputs of the evidence stage in row order."""
    from plainwhy.kubeflow.tasks import merge_shards

    merge_shards(
        "evidence",
        project,
        head=head,
        parts=parts,
        evidence=evidence,
        set_aside=set_aside,
        quality=quality,
        final_schema=final_schema,
    )
