"""The name under which commands and stages are logged in the audit trail."""

import getpass
import os


def get_actor() -> str:
    try:
        return os.environ.get("PLAINWHY_ACTOR") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"uid {os.getuid()}"
