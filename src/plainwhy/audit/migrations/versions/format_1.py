"""The first format. A released migration never changes."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    row_id_type = BigInteger().with_variant(Integer(), "sqlite")
    op.create_table(
        "plainwhy_store",
        Column("id", Text, primary_key=True),
        Column("format_version", Integer, nullable=False),
        Column("secret", LargeBinary, nullable=False),
        Column("length", BigInteger, nullable=False),
        Column("hash", Text, nullable=False),
    )
    op.create_table(
        "plainwhy_events",
        Column("seq", row_id_type, primary_key=True, autoincrement=False),
        *(
            Column(name, Text, nullable=False)
            for name in ("at", "actor", "kind", "subject", "ref", "details", "payload_sha256", "hash")
        ),
    )
    op.create_index("plainwhy_events_subject", "plainwhy_events", ["subject"])
    op.create_index("plainwhy_events_kind_ref", "plainwhy_events", ["kind", "ref"])
    op.create_table(
        "plainwhy_payloads",
        Column("seq", row_id_type, primary_key=True, autoincrement=False),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "plainwhy_subjects",
        Column("number", row_id_type, primary_key=True),
        Column("pseudonym", Text, nullable=False),
        Column("lookup", LargeBinary, nullable=False),
        Column("key", LargeBinary, nullable=False),
    )
    op.create_index("plainwhy_subjects_pseudonym", "plainwhy_subjects", ["pseudonym"], unique=True)
    op.create_index("plainwhy_subjects_lookup", "plainwhy_subjects", ["lookup"], unique=True)
    op.create_table(
        "plainwhy_kept", Column("sha256", Text, primary_key=True), Column("content", LargeBinary, nullable=False)
    )
    op.create_table("plainwhy_barred", Column("mark", LargeBinary, primary_key=True))
    op.create_table(
        "plainwhy_places", Column("mark", LargeBinary, primary_key=True), Column("sealed", LargeBinary, nullable=False)
    )
    if op.get_bind().dialect.name == "postgresql":
        # ANALYZE would copy samples of these columns into pg_statistic, which erasure cannot clean.
        op.execute("ALTER TABLE plainwhy_subjects ALTER key SET STATISTICS 0, ALTER lookup SET STATISTICS 0")
        # Ciphertext does not compress, and trying is slow.
        op.execute("ALTER TABLE plainwhy_payloads ALTER sealed SET STORAGE EXTERNAL")
