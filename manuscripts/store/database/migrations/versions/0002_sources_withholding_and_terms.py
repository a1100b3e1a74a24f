"""Several sources for a book, withheld pages, and the terms of single images.

What follows from the rows, such as digests of ids, search text and selections, is derived afterwards by today's code.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from alembic import op
from alembic.operations import BatchOperations

revision = "0002"
down_revision = "0001"

JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    _books()
    _pages()
    _sources()
    _new_tables()
    _jobs()
    op.add_column("descriptions", sa.Column("translations", JSON, nullable=False, server_default="{}"))
    op.add_column("pictures", _flag("open_rights"))
    op.add_column("decisions", sa.Column("context", JSON))
    op.execute("ALTER TABLE rank_steps DROP COLUMN page_ids")


def _rows(query: str) -> list[Any]:
    return list(op.get_bind().execute(sa.text(query)))


def _key(source: str) -> str:
    return hashlib.sha256(re.sub(r"(?<=://)([^/?#\s:]*)(?::([^/?#\s]*))?@", "", source).encode()).hexdigest()


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


@contextmanager
def _altering(table: str) -> Iterator[BatchOperations]:
    """SQLite builds the table anew, and would forget the ids that removed rows have used."""
    on_sqlite = op.get_bind().dialect.name == "sqlite"
    used = _rows(f"SELECT seq FROM sqlite_sequence WHERE name = '{table}'") if on_sqlite else []
    with op.batch_alter_table(table, table_kwargs={"sqlite_autoincrement": True}) as batch:
        yield batch
    for (last,) in used:
        op.execute(f"DELETE FROM sqlite_sequence WHERE name = '{table}'")
        op.execute(f"INSERT INTO sqlite_sequence VALUES ('{table}', {last})")


def _books() -> None:
    with _altering("books") as books:
        books.drop_constraint("uq_books_source")
        books.drop_index("ix_books_fingerprint")
        books.drop_column("fingerprint")
        books.add_column(sa.Column("id_key", sa.String(64)))
        books.add_column(sa.Column("secrets", JSON, nullable=False, server_default="[]"))
        books.add_column(sa.Column("listing", sa.Integer, nullable=False, server_default="1"))
        books.add_column(sa.Column("names", sa.Text, nullable=False, server_default=""))
        books.add_column(sa.Column("access", sa.String(16), nullable=False, server_default="due"))
        books.add_column(sa.Column("access_failure", JSON))
        books.add_column(sa.Column("open_picture_count", sa.Integer, nullable=False, server_default="0"))
        books.add_column(_flag("reviewed"))
        books.add_column(_flag("hides_pages"))
        books.create_index("ix_books_id_key", ["id_key"])
    # Reordering published a held book. It no longer does, but those books stay where patrons have found them.
    op.execute(
        "UPDATE books SET held = false WHERE id IN"
        " (SELECT book_id FROM decisions WHERE action = 'order' AND undone_at IS NULL)"
    )


def _pages() -> None:
    op.add_column("pages", sa.Column("listing", sa.Integer, nullable=False, server_default="1"))
    for name in ("recheck", "withheld"):
        op.add_column("pages", sa.Column(name, sa.String(16)))
    for name in ("stated_terms", "served_terms", "size_limits"):
        op.add_column("pages", sa.Column(name, JSON))
    op.add_column("pages", _flag("info_due"))
    # left_after was the book's newest page when this one left. Each such departure becomes a listing.
    departures = "SELECT DISTINCT book_id, left_after FROM pages WHERE left_after IS NOT NULL AND position IS NULL"
    for book_id, newest in _rows(departures):
        for statement in (
            "UPDATE books SET listing = listing + 1 WHERE id = :book",
            "UPDATE pages SET listing = listing + 1 WHERE book_id = :book AND (id > :newest OR left_after >= :newest)",
        ):
            op.get_bind().execute(sa.text(statement), {"book": book_id, "newest": newest})
    op.execute("ALTER TABLE pages DROP COLUMN left_after")
    op.create_index("ix_pages_image_key", "pages", ["image_key"])
    for name, condition in (
        ("ix_pages_with_terms", sa.text("stated_terms IS NOT NULL OR served_terms IS NOT NULL")),
        ("ix_pages_withheld", sa.text("withheld IS NOT NULL")),
    ):
        op.create_index(name, "pages", ["book_id"], sqlite_where=condition, postgresql_where=condition)


def _owner(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE")


def _sources() -> None:
    book_sources = op.create_table(
        "book_sources",
        sa.Column("source_key", sa.String(64), primary_key=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("book_id", sa.String(16), nullable=False, index=True),
        _owner("book_sources", "book_id", "books"),
    )
    owners = {_key(row.source): row for row in _rows("SELECT id, source FROM books ORDER BY number DESC")}
    op.bulk_insert(
        book_sources, [{"source_key": key, "source": row.source, "book_id": row.id} for key, row in owners.items()]
    )

    with _altering("collections") as collections:
        collections.drop_constraint("uq_collections_source")
        collections.add_column(sa.Column("source_key", sa.String(64)))
        collections.create_index("ix_collections_source_key", ["source_key"])
    for row in _rows("SELECT id, source FROM collections"):
        op.execute(f"UPDATE collections SET source_key = '{_key(row.source)}' WHERE id = {row.id}")

    failed = op.get_bind().execute(sa.text("SELECT * FROM source_failures").columns(reference=JSON)).mappings().all()
    op.drop_table("source_failures")
    source_failures = op.create_table(
        "source_failures",
        sa.Column("source_key", sa.String(64), primary_key=True),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("reference", JSON, nullable=False),
        sa.Column("cause", sa.String(32), nullable=False),
        sa.Column("failure", sa.Text, nullable=False),
    )
    by_key = {_key(row["source"]): row for row in failed}
    op.bulk_insert(source_failures, [{"source_key": key, **row} for key, row in by_key.items()])


def _new_tables() -> None:
    op.create_table(
        "removed_books",
        sa.Column("id", sa.String(16), primary_key=True),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("id_key", sa.String(64), index=True),
        sa.Column("image_count", sa.Integer, nullable=False),
        sa.Column("hidden", JSON, nullable=False),
    )
    op.create_table(
        "removed_keys",
        sa.Column("key", sa.String(64), primary_key=True),
        sa.Column("book_id", sa.String(16), primary_key=True, index=True),
        _owner("removed_keys", "book_id", "removed_books"),
    )
    op.create_table(
        "signatures",
        sa.Column("page_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("signature", sa.LargeBinary, nullable=False),
        _owner("signatures", "page_id", "pages"),
    )
    preferences = op.create_table(
        "preferences", sa.Column("name", sa.String(32), primary_key=True), sa.Column("value", JSON, nullable=False)
    )
    # The model that scored most pages is the library's. A version reads REVISION-MAP-PACE-WEIGHTS.
    for (version,) in _rows("SELECT model_version FROM analyses GROUP BY 1 ORDER BY count(*) DESC LIMIT 1"):
        _, saliency_map, pace, _ = version.split("-")
        chosen = {"map": saliency_map} if saliency_map == "sam" else {"pace": pace}
        op.bulk_insert(preferences, [{"name": "model", "value": {"chosen": chosen, "settings": {}}}])


def _jobs() -> None:
    within = _rows("SELECT DISTINCT collection_id FROM jobs WHERE collection_id IS NOT NULL")
    op.add_column("jobs", sa.Column("reference", JSON))
    jobs = sa.table("jobs", sa.column("collection_id"), sa.column("reference", JSON))
    for (number,) in within:
        op.execute(jobs.update().where(jobs.c.collection_id == number).values(reference={"collections": [number]}))
    with _altering("jobs") as batch:
        batch.drop_constraint("fk_jobs_collection_id")
        batch.drop_column("collection_id")
        batch.add_column(sa.Column("note", sa.Text))
        batch.add_column(sa.Column("paused_until", sa.DateTime))
    op.add_column("ingests", sa.Column("cancelled_at", sa.DateTime))
    op.execute("UPDATE ingests SET cancelled_at = requested_at WHERE cancelled")
    op.execute("ALTER TABLE ingests DROP COLUMN cancelled")
