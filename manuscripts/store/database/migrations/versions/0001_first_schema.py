"""The first schema."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("token", sa.String(length=32), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_accounts")),
        sa.UniqueConstraint("token", name=op.f("uq_accounts_token")),
    )
    op.create_table(
        "books",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.String(length=16), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("manifest_id", sa.Text(), nullable=True),
        sa.Column("fingerprint", sa.String(length=64), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("sort_label", sa.Text(), nullable=False),
        sa.Column("record_id", sa.Text(), nullable=True),
        sa.Column("shelfmark", sa.Text(), nullable=True),
        sa.Column("access_controlled", sa.Boolean(), nullable=False),
        sa.Column("held", sa.Boolean(), nullable=False),
        sa.Column("open_rights", sa.Boolean(), nullable=False),
        sa.Column("trusted_hosts", sa.JSON(), nullable=False),
        sa.Column("selection_options", sa.JSON(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
        sa.Column("page_count", sa.Integer(), server_default="0", nullable=False),
        sa.Column("scored_count", sa.Integer(), server_default="0", nullable=False),
        sa.Column("picture_count", sa.Integer(), server_default="0", nullable=False),
        sa.Column("cover_kind", sa.String(length=16), nullable=True),
        sa.Column("certainty", sa.Float(), server_default="0", nullable=False),
        sa.Column("outcome_digest", sa.String(length=16), nullable=True),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_books")),
        sa.UniqueConstraint("id", name=op.f("uq_books_id")),
        sa.UniqueConstraint("source", name=op.f("uq_books_source")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_books_added_at"), "books", ["added_at"], unique=False)
    op.create_index(op.f("ix_books_fingerprint"), "books", ["fingerprint"], unique=False)
    op.create_index(op.f("ix_books_picture_count"), "books", ["picture_count"], unique=False)
    op.create_index(op.f("ix_books_record_id"), "books", ["record_id"], unique=False)
    op.create_index(op.f("ix_books_shelfmark"), "books", ["shelfmark"], unique=False)
    op.create_index(op.f("ix_books_sort_label"), "books", ["sort_label"], unique=False)
    op.create_table(
        "collections",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_collections")),
        sa.UniqueConstraint("source", name=op.f("uq_collections_source")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "identity",
        sa.Column("id", sa.String(length=16), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_identity")),
    )
    op.create_table(
        "ingests",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("requested_by", sa.Text(), nullable=False),
        sa.Column("requested_at", sa.DateTime(), nullable=False),
        sa.Column("hold", sa.Boolean(), nullable=False),
        sa.Column("cancelled", sa.Boolean(), nullable=False),
        sa.Column("retries", sa.Integer(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ingests")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sign_in_attempts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "source_failures",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("reference", sa.JSON(), nullable=False),
        sa.Column("cause", sa.String(length=32), nullable=False),
        sa.Column("failure", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("source", name=op.f("pk_source_failures")),
    )
    op.create_table(
        "timers",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("moment", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_timers")),
    )
    op.create_table(
        "collection_books",
        sa.Column("collection_id", sa.Integer(), nullable=False),
        sa.Column("book_id", sa.String(length=16), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_id"], ["books.id"], name=op.f("fk_collection_books_book_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["collections.id"], name=op.f("fk_collection_books_collection_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("collection_id", "book_id", name=op.f("pk_collection_books")),
    )
    op.create_index(op.f("ix_collection_books_book_id"), "collection_books", ["book_id"], unique=False)
    op.create_table(
        "descriptions",
        sa.Column("book_number", sa.Integer(), nullable=False),
        sa.Column("search_text", sa.Text(), nullable=False),
        sa.Column("about", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_number"], ["books.number"], name=op.f("fk_descriptions_book_number"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("book_number", name=op.f("pk_descriptions")),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("ingest_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("book_id", sa.String(length=16), nullable=True),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("state", sa.String(length=16), nullable=False),
        sa.Column("starts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("collection_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["book_id"], ["books.id"], name=op.f("fk_jobs_book_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["collection_id"], ["collections.id"], name=op.f("fk_jobs_collection_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["ingest_id"], ["ingests.id"], name=op.f("fk_jobs_ingest_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_jobs")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_jobs_book_id"), "jobs", ["book_id"], unique=False)
    op.create_index(op.f("ix_jobs_ingest_id"), "jobs", ["ingest_id"], unique=False)
    op.create_index(op.f("ix_jobs_state_host_id"), "jobs", ["state", "host", "id"], unique=False)
    op.create_table(
        "pages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("book_id", sa.String(length=16), nullable=False),
        sa.Column("position", sa.Integer(), nullable=True),
        sa.Column("left_after", sa.Integer(), nullable=True),
        sa.Column("image_key", sa.String(length=64), nullable=False),
        sa.Column("occurrence", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("canvas_id", sa.Text(), nullable=True),
        sa.Column("canvas_size", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("image", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("full_size", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("status", sa.String(length=16), nullable=False),
        sa.Column("failure_cause", sa.String(length=32), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("refusals", sa.Integer(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["book_id"], ["books.id"], name=op.f("fk_pages_book_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_pages")),
        sa.UniqueConstraint("book_id", "image_key", "occurrence", name=op.f("uq_pages_book_id_image_key_occurrence")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_pages_book_id_position_status"), "pages", ["book_id", "position", "status"], unique=False)
    op.create_table(
        "rank_steps",
        sa.Column("run", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("book_id", sa.String(length=16), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("page_ids", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["book_id"], ["books.id"], name=op.f("fk_rank_steps_book_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run", "book_id", name=op.f("pk_rank_steps")),
    )
    op.create_index(op.f("ix_rank_steps_book_id"), "rank_steps", ["book_id"], unique=False)
    op.create_table(
        "sketches",
        sa.Column("book_id", sa.String(length=16), nullable=False),
        sa.Column("sketches", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["book_id"], ["books.id"], name=op.f("fk_sketches_book_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("book_id", name=op.f("pk_sketches")),
    )
    op.create_table(
        "analyses",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("model_version", sa.String(length=32), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("crop", sa.Text(), nullable=False),
        sa.Column("regions", sa.Text(), nullable=False),
        sa.Column("parts", sa.Text(), nullable=False),
        sa.Column("embedding", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_analyses_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name=op.f("pk_analyses")),
    )
    op.create_table(
        "crops",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("box", sa.String(length=40), nullable=False),
        sa.Column("failure_cause", sa.String(length=32), nullable=True),
        sa.Column("failure", sa.Text(), nullable=True),
        sa.Column("jpeg", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_crops_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name=op.f("pk_crops")),
    )
    op.create_index(
        op.f("ix_crops_page_id_box_failure_cause"), "crops", ["page_id", "box", "failure_cause"], unique=False
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("book_id", sa.String(length=16), nullable=False),
        sa.Column("page_id", sa.Integer(), nullable=True),
        sa.Column("action", sa.String(length=16), nullable=False),
        sa.Column("value", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("standing", sa.Boolean(), nullable=False),
        sa.Column("made_by", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("undone_by", sa.Text(), nullable=True),
        sa.Column("undone_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["book_id"], ["books.id"], name=op.f("fk_decisions_book_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_decisions_page_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_decisions")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_decisions_action_standing"), "decisions", ["action", "standing"], unique=False)
    op.create_index(op.f("ix_decisions_book_id"), "decisions", ["book_id"], unique=False)
    op.create_index(op.f("ix_decisions_page_id"), "decisions", ["page_id"], unique=False)
    op.create_table(
        "maps",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("png", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_maps_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name=op.f("pk_maps")),
    )
    op.create_table(
        "pictures",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("book_id", sa.String(length=16), nullable=False),
        sa.Column("box", sa.String(length=40), nullable=False),
        sa.Column("place", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["book_id"], ["books.id"], name=op.f("fk_pictures_book_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_pictures_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name=op.f("pk_pictures")),
    )
    op.create_index(op.f("ix_pictures_book_id"), "pictures", ["book_id"], unique=False)
    op.create_index(
        op.f("ix_pictures_place_page_id_book_id"), "pictures", ["place", "page_id", "book_id"], unique=False
    )
    op.create_table(
        "selections",
        sa.Column("book_id", sa.String(length=16), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("box", sa.String(length=40), nullable=False),
        sa.ForeignKeyConstraint(["book_id"], ["books.id"], name=op.f("fk_selections_book_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_selections_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("book_id", "rank", name=op.f("pk_selections")),
    )
    op.create_index(op.f("ix_selections_page_id"), "selections", ["page_id"], unique=False)
    op.create_table(
        "working_images",
        sa.Column("page_id", sa.Integer(), nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("height", sa.Integer(), nullable=False),
        sa.Column("jpeg", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["page_id"], ["pages.id"], name=op.f("fk_working_images_page_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("page_id", name=op.f("pk_working_images")),
    )
    op.execute(sa.text("INSERT INTO identity VALUES (:id)").bindparams(id=secrets.token_hex(6)))
    for statement in SEARCH_INDEX[op.get_bind().dialect.name]:
        op.execute(statement)


INDEX_NEW = "INSERT INTO search_index(rowid, search_text) VALUES (new.book_number, new.search_text);"
DROP_OLD = (
    "INSERT INTO search_index(search_index, rowid, search_text) VALUES ('delete', old.book_number, old.search_text);"
)
SEARCH_INDEX = {
    "sqlite": [
        "CREATE VIRTUAL TABLE search_index USING fts5"
        "(search_text, content=descriptions, content_rowid=book_number, tokenize='trigram case_sensitive 1')",
        f"CREATE TRIGGER search_index_insert AFTER INSERT ON descriptions BEGIN {INDEX_NEW} END",
        f"CREATE TRIGGER search_index_delete AFTER DELETE ON descriptions BEGIN {DROP_OLD} END",
        f"CREATE TRIGGER search_index_update AFTER UPDATE ON descriptions BEGIN {DROP_OLD} {INDEX_NEW} END",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        "CREATE INDEX search_index ON descriptions USING gin (search_text gin_trgm_ops) WITH (fastupdate = off)",
        'ALTER TABLE books ALTER COLUMN sort_label TYPE text COLLATE "C"',
    ],
}
