"""A cover is marked while it has been chosen from only some of its book's pages."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("books", sa.Column("provisional", sa.Boolean, nullable=False, server_default=sa.false()))
