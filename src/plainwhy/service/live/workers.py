"""Workers that each own one `LiveExplainer`, in the server's process or in a subprocess."""

import gc
import multiprocessing
import signal
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, Any, Protocol

from plainwhy.errors import InputError, PlainwhyError
from plainwhy.row_caches import expire_row_caches
from plainwhy.service.live.types import DeploymentInfo, LiveResult, LiveRow
from plainwhy.threads import limit_threads

if TYPE_CHECKING:
    from plainwhy.stages.deployment import Deployment

DeploymentLoader = Callable[[], "Deployment"]  # must be picklable
EXIT_TIMEOUT_SECONDS = 3


class WorkerLostError(PlainwhyError):
    """A worker process exited, for example for lack of memory."""


class WorkerFault(Exception):
    """An unexpected exception in a worker. Its message has the original's type and traceback, and no row value."""


class Worker(Protocol):
    def wait_until_loaded(self) -> DeploymentInfo: ...

    def explain_rows(self, rows: Sequence[LiveRow]) -> list[LiveResult | InputError]: ...

    def close(self) -> None: ...


def describe_fault(error: BaseException) -> str:
    """Return the type and traceback of `error`. Its message may contain personal data."""
    if isinstance(error, WorkerFault):
        return str(error)
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"


class LocalWorker:
    def __init__(self, load_deployment: DeploymentLoader) -> None:
        from plainwhy.service.live.explainer import LiveExplainer

        self._explainer = LiveExplainer(load_deployment())
        self._explainer.warm_up()

    def wait_until_loaded(self) -> DeploymentInfo:
        return self._explainer.describe_deployment()

    def explain_rows(self, rows: Sequence[LiveRow]) -> list[LiveResult | InputError]:
        return self._explainer.explain_rows(rows)

    def close(self) -> None:
        pass


class ProcessWorker:
    """It exits when its pipe closes, so it cannot outlive a server that was killed."""

    def __init__(self, load_deployment: DeploymentLoader) -> None:
        # A fork would inherit database connections, and OpenMP pools without their threads.
        context = multiprocessing.get_context("spawn")
        self._connection, child_connection = context.Pipe()
        self.process = context.Process(target=_run_worker, args=(load_deployment, child_connection))
        with child_connection:
            self.process.start()

    def wait_until_loaded(self) -> DeploymentInfo:
        return self._receive()

    def explain_rows(self, rows: Sequence[LiveRow]) -> list[LiveResult | InputError]:
        with suppress(OSError):  # `_receive` reports the closed pipe
            self._connection.send(rows)
        return self._receive()

    def close(self) -> None:
        self._connection.close()
        self.process.join(EXIT_TIMEOUT_SECONDS)
        self.process.kill()
        self.process.join()

    def _receive(self) -> Any:
        try:
            message = self._connection.recv()
        except (EOFError, OSError):
            raise WorkerLostError("A worker process exited. Check the server's memory limit, and try again.") from None
        if isinstance(message, Exception):
            raise message
        return message


def _run_worker(load_deployment: DeploymentLoader, connection: Connection) -> None:
    # A signal to the process group must not end a worker while the server finishes its requests.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.SIG_IGN)
    limit_threads()
    with suppress(EOFError, ConnectionError):
        try:
            worker = LocalWorker(load_deployment)
            info = worker.wait_until_loaded()
        except Exception as error:
            connection.send(_to_picklable(error))
            return
        # A full collection would otherwise traverse the libraries and the model, and stall a request.
        gc.collect()
        gc.freeze()
        connection.send(info)
        _serve_batches(worker, connection)


def _serve_batches(worker: Worker, connection: Connection) -> None:
    with expire_row_caches():
        while True:
            # No local variable may reference a batch while the worker waits for the next.
            connection.send(_build_reply(worker, connection.recv()))


def _build_reply(worker: Worker, rows: Sequence[LiveRow]) -> object:
    try:
        return [_to_picklable(item) if isinstance(item, Exception) else item for item in worker.explain_rows(rows)]
    except Exception as error:
        return _to_picklable(error)


def _to_picklable(error: Exception) -> Exception:
    if not isinstance(error, PlainwhyError):
        return WorkerFault(describe_fault(error))
    # Unpickling calls the constructor with the message, which a subclass's own constructor may not accept.
    base_type = next(item for item in type(error).__mro__ if item.__init__ is PlainwhyError.__init__)  # type: ignore[misc]
    return base_type(str(error))
