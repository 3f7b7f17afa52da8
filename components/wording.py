# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import Artifact, Input, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def wording(
    project: Input[Artifact],
    schema: Input[Artifact],
    phrasebook: Output[Artifact],
    tally: Output[Artifact],
) -> None:
    """Have the LLM draft a phrase for each feature, level and outcome, and check it."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage("wording", project, schema=schema, phrasebook=phrasebook, tally=tally)
