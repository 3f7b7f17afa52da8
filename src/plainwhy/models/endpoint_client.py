"""The HTTP client of a scoring URL: batching, timeouts, retries and a count of requests."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from plainwhy.data.arrays import FloatArray
from plainwhy.errors import ModelUnavailableError
from plainwhy.models.locations import TOKEN_VARIABLE, ScoringEndpoint

if TYPE_CHECKING:
    import httpx

MAX_ATTEMPTS = 3
RETRY_DELAY_SECONDS = 1.0  # doubled after each attempt
_TRANSIENT_STATUSES = (408, 429, 502, 503, 504)
_REJECTION_STATUSES = (400, 413, 422, 500)  # servers use each of these when the model raises an exception


class RejectedRequestError(Exception):
    """The server refused the content of a request. The message omits the response, which may quote a row."""


class _TransientError(Exception):
    pass


class EndpointClient:
    def __init__(self, endpoint: ScoringEndpoint) -> None:
        import httpx

        self._endpoint = endpoint
        self._batch_rows = endpoint.batch_rows
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.Client(timeout=endpoint.timeout_seconds, headers=headers)
        # Scores copies of a row that the server has accepted, to tell invalid rows from a failing server.
        self._score_valid_rows: Callable[[int], object] | None = None
        self.request_count = 0

    def score_in_batches(self, rows: pd.DataFrame, score_batch: Callable[[pd.DataFrame], FloatArray]) -> FloatArray:
        parts, start = [], 0
        while start < len(rows):
            batch = rows.iloc[start : start + self._batch_rows]
            try:
                parts.append(score_batch(batch))
            except RejectedRequestError:
                if not self._is_too_large(batch, score_batch):
                    raise
                self._batch_rows = len(batch) // 2
                continue
            self._remember_valid_row(batch, score_batch)
            start += len(batch)
        return np.concatenate(parts)

    def _remember_valid_row(self, batch: pd.DataFrame, score_batch: Callable[[pd.DataFrame], FloatArray]) -> None:
        row = batch.head(1)
        self._score_valid_rows = lambda row_count: score_batch(row.iloc[[0] * row_count])

    def _is_too_large(self, batch: pd.DataFrame, score_batch: Callable[[pd.DataFrame], FloatArray]) -> bool:
        """Return whether the server rejected `batch` for its size. Raise if it now rejects every request."""
        score_copies = self._score_valid_rows or (lambda row_count: score_batch(batch.iloc[[0] * row_count]))
        for row_count in dict.fromkeys((len(batch), 1)):
            with suppress(RejectedRequestError):
                score_copies(row_count)
                return row_count < len(batch)
        if self._score_valid_rows:
            raise self._build_error("now rejects rows that it scored before. Check its log")
        return False

    def send(self, url: str, body: Any = None) -> Any:
        """Return the JSON response to a POST of `body`, or to a GET without one."""
        retrying = Retrying(
            retry=retry_if_exception_type(_TransientError),
            stop=stop_after_attempt(MAX_ATTEMPTS),
            wait=wait_exponential(RETRY_DELAY_SECONDS),
            reraise=True,
        )
        try:
            response = retrying(self._send_once, url, body)
        except _TransientError as error:
            raise self._build_error(f"{error} in {MAX_ATTEMPTS} attempts. Check the URL and the server") from None
        status = response.status_code
        if status in _REJECTION_STATUSES or (body is None and status in (404, 405, 501)):
            raise RejectedRequestError(f"the server answered HTTP {status}")
        if status in (401, 403):
            raise self._build_error(f"answered HTTP {status}. Set {TOKEN_VARIABLE} to a valid bearer token")
        if status == 200:
            with suppress(ValueError):
                return response.json()
        raise self._build_error(
            f"answered HTTP {status} without predictions. Check the URL; redirects are not followed"
        )

    def _send_once(self, url: str, body: Any) -> "httpx.Response":
        import httpx

        self.request_count += 1
        try:
            response = self._http.request("GET" if body is None else "POST", url, json=body)
        except httpx.TimeoutException:
            raise _TransientError(f"exceeded the timeout of {self._endpoint.timeout_seconds:g} s") from None
        except httpx.RequestError as error:
            raise _TransientError(f"could not be reached ({type(error).__name__})") from None
        if response.status_code in _TRANSIENT_STATUSES:
            raise _TransientError(f"answered HTTP {response.status_code}")
        return response

    def _build_error(self, cause: str) -> ModelUnavailableError:
        return ModelUnavailableError(f"The model at {self._endpoint.url} {cause}.")
