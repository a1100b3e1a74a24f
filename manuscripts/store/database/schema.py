"""The tables. A change here needs a migration in migrations/versions, and a new REVISION."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

REVISION = "0001"

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)
OptionalJson = JSON(none_as_null=True)


def owned_by(column: str) -> ForeignKey:
    return ForeignKey(column, ondelete="CASCADE")


books = Table(
    "books",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("source", Text, nullable=False, unique=True),
    Column("manifest_id", Text),
    Column("fingerprint", String(64), nullable=False, index=True),  # of the manifest's id, label and images
    Column("label", Text, nullable=False),
    Column("sort_label", Text, nullable=False, index=True),
    Column("search_text", Text, nullable=False),
    Column("about", JSON, nullable=False),
    Column("record_id", Text, index=True),
    Column("shelfmark", Text, index=True),
    Column("access_controlled", Boolean, nullable=False),
    Column("trusted_hosts", JSON, nullable=False),
    Column("selection_options", JSON, nullable=False),
    Column("added_at", DateTime, nullable=False),
)

collections = Table(
    "collections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", Text, nullable=False, unique=True),
    Column("label", Text, nullable=False),
    sqlite_autoincrement=True,
)

collection_books = Table(
    "collection_books",
    metadata,
    Column("collection_id", Integer, owned_by("collections.id"), primary_key=True),
    Column("book_id", String(16), owned_by("books.id"), primary_key=True, index=True),
)

pages = Table(
    "pages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("book_id", String(16), owned_by("books.id"), nullable=False),
    Column("position", Integer),  # null while the source no longer lists the page
    Column("left_after", Integer),  # then, the book's newest page at the time: only later ones can replace it
    Column("image_key", String(64), nullable=False),
    Column("occurrence", Integer, nullable=False),
    Column("label", Text),
    Column("canvas_id", Text),
    Column("canvas_size", OptionalJson),
    Column("image", OptionalJson),
    Column("full_size", OptionalJson),  # measured, unlike the sizes that a manifest declares
    Column("status", String(16), nullable=False),
    Column("failure_cause", String(32)),
    Column("failure", Text),
    Column("refusals", Integer, nullable=False, server_default="0"),  # runs in which it was asked for in vain
    UniqueConstraint("book_id", "image_key", "occurrence"),
    Index(None, "book_id", "position"),
    sqlite_autoincrement=True,
)

working_images = Table(
    "working_images",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True),
    Column("width", Integer, nullable=False),
    Column("height", Integer, nullable=False),
    Column("jpeg", LargeBinary, nullable=False),
)

analyses = Table(
    "analyses",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True),
    Column("model_version", String(32), nullable=False),
    Column("kind", String(16), nullable=False),
    Column("crop", JSON, nullable=False),
    Column("regions", JSON, nullable=False),
    Column("parts", JSON, nullable=False),
    Column("embedding", LargeBinary, nullable=False),
)

maps = Table(
    "maps",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True),
    Column("png", LargeBinary, nullable=False),
)

selections = Table(
    "selections",
    metadata,
    Column("book_id", String(16), owned_by("books.id"), primary_key=True),
    Column("rank", Integer, primary_key=True),  # 0 is the cover
    Column("page_id", Integer, owned_by("pages.id"), nullable=False, index=True),
    Column("box", String(40), nullable=False),
)

crops = Table(
    "crops",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True),
    Column("box", String(40), nullable=False),
    Column("failure_cause", String(32)),
    Column("failure", Text),
    Column("jpeg", LargeBinary),  # null after a failure
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("book_id", String(16), owned_by("books.id"), nullable=False, index=True),
    # No cascade: deleting a page must never take a curator's decision with it.
    Column("page_id", Integer, ForeignKey("pages.id"), index=True),
    Column("action", String(16), nullable=False),
    Column("made_by", Text, nullable=False),
    Column("made_at", DateTime, nullable=False),
    Column("withdrawn_by", Text),
    Column("withdrawn_at", DateTime),
    sqlite_autoincrement=True,
)

source_failures = Table(
    "source_failures",
    metadata,
    Column("source", Text, primary_key=True),
    Column("reference", JSON, nullable=False),
    Column("cause", String(32), nullable=False),
    Column("failure", Text, nullable=False),
)
