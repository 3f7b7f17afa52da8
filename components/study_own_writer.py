# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Dataset, Input, Model, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def study_own_writer(
    project: Input[Artifact],
    model: Input[Model],
    background: Input[Dataset],
    schema: Input[Artifact],
    references: Input[Dataset],
    phrasebook: Input[Artifact],
    telling: Input[Artifact],
    replies: Output[Dataset],
    scores: Output[Artifact],
) -> None:
    """Try the production writer as explainer and as translator, on the project's model."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage(
        "study-own-writer",
        project,
        model=model,
        background=background,
        schema=schema,
        references=references,
        phrasebook=phrasebook,
        telling=telling,
        replies=replies,
        scores=scores,
    )
