"""Alembic environment. It runs inside the transaction that holds the store's write lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="plainwhy_migrations")
context.run_migrations()
