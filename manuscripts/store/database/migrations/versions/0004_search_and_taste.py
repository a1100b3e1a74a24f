"""Pictures are searched in memory, by their whole embeddings. Rankings can have words, and belong to a collection."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.drop_table("binary_embeddings")
    op.add_column("books", sa.Column("pictures_stamp", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("pictures", sa.Column("sketch", sa.LargeBinary))
    op.add_column("pictures", sa.Column("embedded_view", sa.String(48)))
    op.create_index(
        "ix_listed_pictures_by_type", "listed_pictures", ["type", "place", "picture_id", "book_id", "open_rights"]
    )
    op.create_table(
        "taste_vectors",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("model", sa.String(32), nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "shared_rankings",
        sa.Column("ranking", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("collection_id", sa.Integer),
        sa.Column("changes", sa.JSON, nullable=False),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["collections.id"], name="fk_shared_rankings_collection_id", ondelete="CASCADE"
        ),
    )
