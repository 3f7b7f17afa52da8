# Made by `plainwhy generate` from the stage declarations. Settings belong in params.yaml and kubeflow.yaml.
from kfp.dsl import HTML, Artifact, Dataset, Input, Metrics, Model, Output, component


# Previews would copy rows into Kubeflow's metadata store.
@component(base_image="plainwhy:0.1.0", install_kfp_package=False, artifact_previews=False)
def validate(
    project: Input[Artifact],
    model: Input[Model],
    background: Input[Dataset],
    holdout: Input[Dataset],
    page: Output[HTML],
    validation: Output[Artifact],
    metrics: Output[Metrics],
) -> None:
    """Measure the model's quality, drivers, explanations and groups, and judge them."""
    from plainwhy.kubeflow.tasks import run_stage

    run_stage(
        "validate",
        project,
        model=model,
        background=background,
        holdout=holdout,
        page=page,
        validation=validation,
        metrics=metrics,
    )
