# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import HTML, Artifact, Dataset, Input, Metrics, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def report(
    project: Input[Artifact],
    stories: Input[Dataset],
    verdict: Input[Artifact],
    quality: Input[Artifact],
    schema: Input[Artifact],
    set_aside: Input[Dataset],
    telling: Input[Artifact],
    wording_tally: Input[Artifact],
    stories_tally: Input[Artifact],
    page: Output[HTML],
    metrics: Output[Metrics],
    importance: Output[Dataset],
    scores: Output[Dataset],
    study: Input[Artifact] = None,
) -> None:
    """Write the report, even if the gate failed."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage(
        "report",
        project,
        stories=stories,
        verdict=verdict,
        quality=quality,
        schema=schema,
        set_aside=set_aside,
        telling=telling,
        wording_tally=wording_tally,
        stories_tally=stories_tally,
        page=page,
        metrics=metrics,
        importance=importance,
        scores=scores,
        study=study,
    )
