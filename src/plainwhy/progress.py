"""Progress reporting: a bar on the command line's terminal, and periodic log lines everywhere else."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from rich.progress import MofNCompleteColumn, Progress

from plainwhy.console import console, handler

logger = logging.getLogger(__name__)

LOG_INTERVAL_SECONDS = 15.0


@contextmanager
def track_progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that adds a number of completed steps out of `total`."""
    show_bar = total > 0 and console.is_terminal and handler in logging.getLogger("plainwhy").handlers
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    finished = Event()
    with Progress(*columns, console=console, disable=not show_bar) as bars:
        task = bars.add_task(title, total=total)

        def log_periodically() -> None:
            while not show_bar and not finished.wait(LOG_INTERVAL_SECONDS):
                logger.info("%s: %d of %d", title, bars.tasks[0].completed, total)

        Thread(target=log_periodically, daemon=True).start()
        try:
            yield lambda steps: bars.advance(task, steps)
        finally:
            finished.set()
