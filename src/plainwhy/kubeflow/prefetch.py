"""Download pretrained models during the container image build, with the code that loads them at run time.

Usage: python -m plainwhy.kubeflow.prefetch [MODEL | default | checker]...
"""

import logging
import sys

from plainwhy.console import configure_logging
from plainwhy.defaults import DEFAULTS
from plainwhy.errors import PlainwhyError


def prefetch_model(name: str) -> None:
    if name == "checker":
        from plainwhy.stories.checker.prose import models

        models.embed_texts(["a loan"])
        models.infer("It rose.", "It fell.")
    else:
        from plainwhy.llm.local.writer import LocalWriter

        model = (DEFAULTS.writer if name == "default" else name).removeprefix("local:")
        logging.getLogger("plainwhy").info("%s is at revision %s.", model, LocalWriter(model).revision)


if __name__ == "__main__":
    configure_logging()
    try:
        for argument in sys.argv[1:]:
            prefetch_model(argument)
    except PlainwhyError as error:
        sys.exit(str(error))
