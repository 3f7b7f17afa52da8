"""The first stage of a project whose model is in an MLflow registry or behind a scoring URL."""

from pathlib import Path

from plainwhy.evidence.erasure_list import ErasureList
from plainwhy.evidence.model_context import ModelContext
from plainwhy.evidence.settings import ColumnSettings, DecisionRule
from plainwhy.files import write_json
from plainwhy.models.adapters.endpoint import EndpointFile
from plainwhy.models.locations import ScoringEndpoint
from plainwhy.models.mlflow_archive import download_archive


def download_model(*, uri: str, model: Path) -> None:
    download_archive(uri, model)


def probe_endpoint(
    *,
    uri: str,
    batch_rows: int,
    timeout_seconds: float,
    background: Path,
    schema: Path,
    erased: Path,
    model: Path,
    columns: ColumnSettings,
    decision: DecisionRule,
) -> None:
    endpoint = ScoringEndpoint(url=uri, batch_rows=batch_rows, timeout_seconds=timeout_seconds)
    model_context = ModelContext(
        endpoint, background, schema=schema, columns=columns, rule=decision, erased=ErasureList.load(erased)
    )
    write_json(model, EndpointFile(scoring_endpoint=endpoint, scores_sha256=model_context.provenance["model_sha256"]))
