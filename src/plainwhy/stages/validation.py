"""The functions of the validation stages."""

import json
import logging
from pathlib import Path

from plainwhy.evidence.attributions.settings import AttributionSettings
from plainwhy.evidence.counterfactuals.settings import CounterfactualSettings
from plainwhy.files import write_text
from plainwhy.governance.validation.champion.loader import load_champion
from plainwhy.governance.validation.output import build_metrics, write_validation
from plainwhy.governance.validation.settings import ValidationSettings
from plainwhy.governance.validation.tracking import log_validation
from plainwhy.governance.validation.validator import ValidationTarget, validate_target
from plainwhy.stages.dvc_state import is_experiment
from plainwhy.stages.evidence import ModelSource
from plainwhy.stages.params import ValidationParams
from plainwhy.stages.validation_definitions import VALIDATION_PAGE
from plainwhy.stories.settings import StorySettings

logger = logging.getLogger(__name__)


def write_validation_files(
    *,
    source: ModelSource,
    holdout: Path,
    page: Path,
    metrics: Path,
    validate: ValidationParams,
    attributions: AttributionSettings,
    counterfactuals: CounterfactualSettings,
    stories: StorySettings,
    champion: Path | None = None,
) -> None:
    model_context = source.load()
    champion_context = load_champion(champion, model_context) if champion else None
    target = ValidationTarget(model_context, attributions, counterfactuals, stories.length, champion_context)
    settings = ValidationSettings(**{name: getattr(validate, name) for name in ValidationSettings.model_fields})
    # A day with few decisions gives an alert, since an error would stop the pipeline.
    validation = validate_target(target, holdout, settings, require_rows=False)
    write_validation(validation, page.parent)
    write_text(metrics, json.dumps(build_metrics(validation), indent=2) + "\n")
    if validation.alerts:
        logger.warning(
            f"The model did not pass, and {VALIDATION_PAGE.path} lists the alerts. The first: "
            f"{validation.alerts[0].message}"
        )


def record_validation_files(*, validation: Path, page: Path, receipt: Path, validate: ValidationParams) -> None:
    from plainwhy.audit.validations import record_validation

    event, run = None, None
    if validate.store and is_experiment():
        logger.info("This run is a DVC experiment, so its validation is not recorded in the audit trail.")
    elif validate.store:
        event = record_validation(validate.store, json_file=validation, page=page)
    if validate.mlflow_experiment:
        run = log_validation(validate.mlflow_experiment, json_file=validation, page=page)
    write_text(receipt, json.dumps({"event": event, "mlflow_run": run}) + "\n")
