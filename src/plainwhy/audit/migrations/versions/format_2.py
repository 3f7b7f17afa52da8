"""Format 2 adds kinds of event and changes no table.

The version keeps out older releases, which would put a superseded or withdrawn decision in a letter.
"""

revision = "2"
down_revision = "1"


def upgrade() -> None:
    pass
