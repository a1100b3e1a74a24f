"""What a source says is kept apart from what a list or a librarian does, and sources are followed as they change."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _books()
    _collections()
    _sources()
    op.add_column("pages", sa.Column("extras", sa.JSON))
    op.add_column("decisions", sa.Column("batch", sa.Integer))
    op.create_index("ix_decisions_batch", "decisions", ["batch"])


def _books() -> None:
    op.add_column("books", sa.Column("source_label", sa.Text, nullable=False, server_default=""))
    op.add_column("books", sa.Column("withdrawn_at", sa.DateTime))
    op.add_column("books", sa.Column("was_public", sa.Boolean, nullable=False, server_default=sa.false()))
    for name in ("source_about", "listed"):
        op.add_column("descriptions", sa.Column(name, sa.JSON, nullable=False, server_default="{}"))
    op.execute("UPDATE books SET source_label = label")
    op.execute("UPDATE descriptions SET source_about = about")
    descriptions = sa.table("descriptions", sa.column("book_number"), sa.column("listed", sa.JSON))
    for number, *ties in op.get_bind().execute(sa.text("SELECT number, record_id, shelfmark FROM books")).all():
        if listed := {name: value for name, value in zip(("record_id", "shelfmark"), ties, strict=True) if value}:
            op.execute(descriptions.update().filter_by(book_number=number).values(listed=listed))
    op.create_table(
        "removals", sa.Column("book_id", sa.String(16), primary_key=True), sa.Column("at", sa.DateTime, nullable=False)
    )


def _collections() -> None:
    op.add_column("collections", sa.Column("summary", sa.Text))
    op.add_column("collections", sa.Column("edited", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("collections", sa.Column("deleted", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("collections", sa.Column("reference", sa.JSON))
    op.add_column("collections", sa.Column("named", sa.Boolean))
    op.create_table(
        "memberships",
        sa.Column("collection_id", sa.Integer, primary_key=True),
        sa.Column("book_id", sa.String(16), primary_key=True, index=True),
        sa.Column("listed", sa.Boolean),
        sa.Column("in_list", sa.Boolean),
        sa.Column("by_hand", sa.Boolean),
        *(
            sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=f"fk_memberships_{column}", ondelete="CASCADE")
            for column, owner in (("collection_id", "collections"), ("book_id", "books"))
        ),
    )
    op.execute(
        "INSERT INTO memberships (collection_id, book_id, listed) SELECT collection_id, book_id, true"
        " FROM collection_books"
    )


def _sources() -> None:
    def key() -> sa.Column[str]:
        return sa.Column("source_key", sa.String(64), primary_key=True)

    op.create_table(
        "documents",
        key(),
        *(sa.Column(name, sa.Text) for name in ("url", "etag", "modified")),
        sa.Column("read_at", sa.DateTime, nullable=False),
        sa.Column("packed", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "lists", key(), sa.Column("source", sa.Text, nullable=False), sa.Column("reference", sa.JSON, nullable=False)
    )
    op.create_table("removed_sources", key())
