"""Log a validation to MLflow as one run."""

from pathlib import Path

from plainwhy.errors import ConfigError, MissingExtraError
from plainwhy.files import compute_file_sha256, read_json
from plainwhy.governance.validation.output import build_metrics, build_tags
from plainwhy.governance.validation.types import Validation

_ADVICE = "Set MLFLOW_TRACKING_URI to the tracking server's address or absolute path."


def log_validation(experiment_name: str, *, json_file: Path, page: Path) -> str:
    """Log the metrics, tags and both files, unless the experiment has them already, and return the run's id."""
    try:
        import mlflow
        from mlflow.entities import Metric
    except ModuleNotFoundError:
        raise MissingExtraError("mlflow", needed_for="Logging a validation to MLflow") from None

    # Without a configured server, MLflow would create an empty one in the working directory.
    if not mlflow.is_tracking_uri_set():
        raise ConfigError(f"The validation was not logged, since no MLflow server is configured. {_ADVICE}")
    validation, sha256 = read_json(json_file, Validation), compute_file_sha256(json_file)
    tags = (
        validation.model.provenance
        | build_tags(validation)
        | {
            "passed": str(validation.passed).lower(),
            "alerts": ",".join(dict.fromkeys(alert.kind for alert in validation.alerts)),
            "json_sha256": sha256,
        }
    )
    try:
        client = mlflow.MlflowClient()
        experiment = client.get_experiment_by_name(experiment_name)
        experiment_id = experiment.experiment_id if experiment else client.create_experiment(experiment_name)
        query = f"tags.`plainwhy.json_sha256` = '{sha256}' and attributes.status = 'FINISHED'"
        if runs := client.search_runs([experiment_id], query, max_results=1):
            return str(runs[0].info.run_id)
        run = client.create_run(
            experiment_id,
            tags={f"plainwhy.{name}": value for name, value in tags.items()},
            run_name=f"validation-{tags['model_sha256'][:12]}",
        ).info
        metrics = [Metric(name, value, run.start_time, 0) for name, value in build_metrics(validation).items()]
        client.log_batch(run.run_id, metrics=metrics)
        for file in (json_file, page):
            client.log_artifact(run.run_id, str(file))
        client.set_terminated(run.run_id)
    except Exception as error:  # each kind of store raises its own exceptions, whose text may hold credentials
        cause = getattr(error, "error_code", type(error).__name__)
        raise ConfigError(f'The validation was not logged to "{experiment_name}" ({cause}). {_ADVICE}') from None
    return str(run.run_id)
