"""Distribute live rows over workers. The rows that arrive while all are busy form the next batch."""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Self

from plainwhy.errors import InputError, PlainwhyError
from plainwhy.service.live.types import LiveResult, LiveRow
from plainwhy.service.live.workers import (
    EXIT_TIMEOUT_SECONDS,
    DeploymentLoader,
    LocalWorker,
    ProcessWorker,
    Worker,
    WorkerLostError,
)

MAX_BATCH_ROWS = 32
MAX_QUEUED_ROWS = 1000

logger = logging.getLogger("plainwhy.service")

_Job = tuple[LiveRow, Future[LiveResult]]


class OverloadedError(PlainwhyError):
    """`MAX_QUEUED_ROWS` rows are already waiting."""


class WorkerPool:
    """A context manager. With `process_count` 0, one thread of this process explains the rows."""

    def __init__(self, load_deployment: DeploymentLoader, *, process_count: int) -> None:
        worker_type: Callable[[DeploymentLoader], Worker] = ProcessWorker if process_count else LocalWorker
        self._create_worker = lambda: worker_type(load_deployment)
        self._queue: SimpleQueue[_Job | None] = SimpleQueue()
        self.is_healthy = True  # False once a lost worker could not be replaced
        self.workers: list[Worker] = []
        with ExitStack() as stack:
            for _ in range(max(1, process_count)):
                self.workers.append(worker := self._create_worker())
                stack.callback(worker.close)
            self.info = self.workers[0].wait_until_loaded()
            for worker in self.workers[1:]:
                self._require_same_deployment(worker)
            stack.pop_all()
        self._threads = [
            threading.Thread(target=self._dispatch, args=(index,), daemon=True) for index in range(len(self.workers))
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._queue.put(None)
        for thread, worker in zip(self._threads, self.workers, strict=True):
            thread.join(EXIT_TIMEOUT_SECONDS)
            worker.close()

    def count_queued_rows(self) -> int:
        return self._queue.qsize()

    def submit_rows(self, rows: Sequence[LiveRow]) -> list[Future[LiveResult]]:
        if self.count_queued_rows() + len(rows) > MAX_QUEUED_ROWS:
            raise OverloadedError(f"{MAX_QUEUED_ROWS} rows are waiting. Try again later, or add workers or replicas.")
        jobs: list[_Job] = [(row, Future()) for row in rows]
        for job in jobs:
            self._queue.put(job)
        return [future for _, future in jobs]

    def _dispatch(self, worker_index: int) -> None:
        while (batch := self._take_batch()) is not None:
            self._run_jobs(worker_index, batch)
            del batch  # an idle thread must not reference rows or results

    def _run_jobs(self, worker_index: int, batch: list[_Job]) -> None:
        results: Sequence[LiveResult | Exception]
        try:
            results = self._explain_batch(worker_index, [row for row, _ in batch])
        except Exception as error:
            results = [error] * len(batch)
        for (_, future), result in zip(batch, results, strict=True):
            if isinstance(result, Exception):
                future.set_exception(result)
            else:
                future.set_result(result)

    def _take_batch(self) -> list[_Job] | None:
        """Wait for a row, and add those that are already queued. Return None once the pool is closed."""
        jobs = [self._queue.get()]
        with suppress(Empty):
            while len(jobs) < MAX_BATCH_ROWS and jobs[-1]:
                jobs.append(self._queue.get_nowait())
        if jobs[-1] is None:
            self._queue.put(None)  # for the other threads, and for this one's next call
        return [job for job in jobs if job and job[1].set_running_or_notify_cancel()] if jobs[0] else None

    def _explain_batch(self, worker_index: int, rows: list[LiveRow]) -> list[LiveResult | InputError]:
        try:
            return self.workers[worker_index].explain_rows(rows)
        except WorkerLostError:
            if not self.is_healthy:
                raise
        logger.error("A worker process exited. Starting another.")
        self.workers[worker_index].close()
        self.workers[worker_index] = worker = self._create_worker()
        try:
            self._require_same_deployment(worker)
        except Exception as error:
            self.is_healthy = False
            worker.close()
            logger.error("The worker cannot be replaced. %s", error)
            raise WorkerLostError("A worker process exited, and cannot be replaced. Restart the server.") from None
        return worker.explain_rows(rows)

    def _require_same_deployment(self, worker: Worker) -> None:
        info = worker.wait_until_loaded()
        if (info.provenance, info.origin.gate) != (self.info.provenance, self.info.origin.gate):
            raise PlainwhyError("The release changed after the first worker loaded it. Start the server again.")
