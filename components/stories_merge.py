# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Dataset, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def stories_merge(
    project: Input[Artifact],
    head: Input[Dataset],
    parts: Input[list[Dataset]],
    out: Output[Dataset],
    telling: Output[Artifact],
    tally: Output[Artifact],
) -> None:
    """Merge the shard outputs of the stories stage in row order."""
    from plainwhy.kubeflow.tasks import merge_shards

    merge_shards("stories", project, head=head, parts=parts, out=out, telling=telling, tally=tally)
