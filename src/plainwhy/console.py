"""Standard error output of the command line and of Kubeflow tasks. Standard output is reserved for results."""

import logging

from rich.console import Console

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class ConsoleHandler(logging.Handler):
    """Writes through `console`, so that log lines do not break a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        console.print(self.format(record))


handler = ConsoleHandler()


def configure_logging() -> None:
    """Write plainwhy's INFO messages to standard error. Only entry points call this, never library code."""
    logger = logging.getLogger("plainwhy")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False  # kfp's root handler would repeat each line
