"""A model behind a scoring URL: MLflow's /invocations, or the Open Inference Protocol."""

from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from plainwhy.data.arrays import FloatArray
from plainwhy.errors import ModelError
from plainwhy.files import StrictModel, read_json
from plainwhy.models.adapters.base import are_class_labels
from plainwhy.models.adapters.mlflow import LABEL_ADVICE, parse_predictions
from plainwhy.models.adapters.tensors import TensorAdapter, TensorSpec, build_tensors
from plainwhy.models.endpoint_client import EndpointClient, RejectedRequestError
from plainwhy.models.locations import ScoringEndpoint

_DTYPES = {
    "BOOL": np.dtype(bool),
    "BYTES": np.dtype(object),
    **{f"FP{bits}": np.dtype(f"float{bits}") for bits in (16, 32, 64)},
    **{f"{kind}{bits}": np.dtype(f"{kind.lower()}{bits}") for kind in ("INT", "UINT") for bits in (8, 16, 32, 64)},
}
_DATATYPES = {dtype: datatype for datatype, dtype in _DTYPES.items()}


class EndpointFile(StrictModel):
    """The model file of a project whose model is a scoring URL."""

    scoring_endpoint: ScoringEndpoint
    scores_sha256: str  # changes with the served model, so that DVC reruns the later stages
    format_version: Literal[1] = 1


class EndpointAdapter(TensorAdapter):
    file_signature = rb'\{\s*"scoring_endpoint"'

    def __init__(self, estimator: ScoringEndpoint) -> None:
        super().__init__(estimator)
        self._client = EndpointClient(estimator)
        self._is_mlflow = estimator.url.endswith("/invocations")
        self._model_url = estimator.url.removesuffix("/infer")
        self._requested_outputs: list[dict[str, str]] | None = None  # None until the server has accepted a request

    @classmethod
    def matches(cls, estimator: Any) -> bool:
        return isinstance(estimator, ScoringEndpoint)

    @classmethod
    def load(cls, path: Path) -> "EndpointAdapter":
        return cls(read_json(path, EndpointFile).scoring_endpoint)

    def get_name(self) -> str:
        return "Scoring URL"

    def get_request_count(self) -> int:
        return self._client.request_count

    @cached_property
    def _metadata(self) -> dict[str, Any]:
        """The model's inputs and outputs. Many servers declare none."""
        with suppress(RejectedRequestError):
            return {} if self._is_mlflow else dict(self._client.send(self._model_url))
        return {}

    def get_input_specs(self) -> list[TensorSpec]:
        return [
            TensorSpec(
                item["name"], _DTYPES[item["datatype"]], tuple(max(size, 0) or None for size in item["shape"][1:])
            )
            for item in self._metadata.get("inputs") or ()
        ]

    def check_scores(self, scores: FloatArray) -> None:
        if are_class_labels(scores):
            raise ModelError(LABEL_ADVICE)

    def predict_scores(self, model_input: Any) -> FloatArray:
        score_batch = self._score_mlflow if self._is_mlflow else self._score_open_inference
        has_names = isinstance(model_input, pd.DataFrame)
        return self._client.score_in_batches(pd.DataFrame(model_input), partial(score_batch, has_names=has_names))

    def _score_mlflow(self, batch: pd.DataFrame, *, has_names: bool) -> FloatArray:
        cells = _to_json_cells(batch)
        body = {"dataframe_split": {"columns": list(batch.columns), "data": cells}} if has_names else {"inputs": cells}
        response = self._client.send(self.estimator.url, body)
        return parse_predictions(response.get("predictions", response) if isinstance(response, dict) else response)

    def _score_open_inference(self, batch: pd.DataFrame, *, has_names: bool) -> FloatArray:
        body: dict[str, Any] = {"inputs": self._build_inputs(batch, has_names=has_names)}
        if has_names and not self.get_input_specs():
            body["parameters"] = {"content_type": "pd"}  # makes MLServer and KServe decode the inputs as a DataFrame
        outputs = self._send_inference(body)["outputs"]
        outputs = (
            [item for item in outputs if "prob" in item["name"].lower()]
            or [item for item in outputs if item["datatype"].startswith("FP")]
            or outputs
        )
        return np.hstack(
            [parse_predictions(np.reshape(np.array(item["data"], dtype=object), (len(batch), -1))) for item in outputs]
        )

    def _build_inputs(self, batch: pd.DataFrame, *, has_names: bool) -> list[dict[str, Any]]:
        if specs := self.get_input_specs():
            tensors = build_tensors(batch, specs)
        elif has_names:
            tensors = {str(name): column.to_numpy() for name, column in batch.items()}
        else:
            tensors = {"input-0": batch.to_numpy()}
        return [
            {
                "name": name,
                "shape": list(tensor.shape),
                "datatype": (datatype := _DATATYPES.get(tensor.dtype, "BYTES")),
                "data": _to_json_cells(pd.Series(tensor.ravel())),
            }
            | ({"parameters": {"content_type": "str"}} if datatype == "BYTES" else {})
            for name, tensor in tensors.items()
        ]

    def _send_inference(self, body: dict[str, Any]) -> Any:
        def send(outputs: list[dict[str, str]]) -> Any:
            response = self._client.send(f"{self._model_url}/infer", body | ({"outputs": outputs} if outputs else {}))
            self._requested_outputs = outputs
            return response

        if self._requested_outputs is None:
            # MLServer returns labels unless the request names predict_proba.
            declared = [item["name"] for item in self._metadata.get("outputs") or ()]
            names = [name for name in declared if "prob" in name.lower()] or ["predict_proba"]
            with suppress(RejectedRequestError):
                return send([{"name": name} for name in names])
        return send(self._requested_outputs or [])


def _to_json_cells(values: pd.DataFrame | pd.Series) -> list[Any]:
    """Return nested lists of JSON values, with null for a missing value and ISO 8601 for a date."""
    cells = values.to_numpy(dtype=object, copy=True)
    cells[values.isna().to_numpy()] = None
    if any(dtype.kind == "M" for dtype in pd.DataFrame(values).dtypes):
        cells = np.frompyfunc(lambda cell: cell.isoformat() if isinstance(cell, pd.Timestamp) else cell, 1, 1)(cells)
    return list(cells.tolist())
