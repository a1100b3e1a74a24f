"""Run by Alembic when a library is opened, on that library's connection."""

from alembic import context

from manuscripts.store.database.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
