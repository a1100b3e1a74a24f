"""The tables. A change here needs a migration in migrations/versions, and a new REVISION."""

from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
    true,
)

REVISION = "0006"

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)
OptionalJson = JSON(none_as_null=True)


class Numbers(TypeDecorator[Any]):
    """JSON with a quicker parser, since `rank` reads a million such values."""

    impl, cache_ok = Text, True

    def process_bind_param(self, value: Any, dialect: object) -> str:
        return to_json(value).decode()

    def process_result_value(self, value: str | None, dialect: object) -> Any:
        return value and from_json(value)


def owned_by(column: str) -> ForeignKey:
    return ForeignKey(column, ondelete="CASCADE")


identity = Table("identity", metadata, Column("id", String(16), primary_key=True))

books = Table(
    "books",
    metadata,
    Column("number", Integer, primary_key=True),  # SQLite's search index can point only at an integer
    Column("id", String(16), nullable=False, unique=True),
    Column("source", Text, nullable=False),  # the one to read it from; book_sources has them all
    Column("manifest_id", Text),
    Column("id_key", String(64), index=True),  # a digest of the manifest's id
    Column("secrets", JSON, nullable=False, server_default="[]"),  # passwords and query values of its sources
    Column("listing", Integer, nullable=False, server_default="1"),  # goes up whenever its list of pages changes
    Column("label", Text, nullable=False),
    Column("sort_label", Text, nullable=False, index=True),
    Column("names", Text, nullable=False, server_default=""),  # the words of its titles and catalogue ties
    Column("record_id", Text, index=True),
    Column("shelfmark", Text, index=True),
    Column("access_controlled", Boolean, nullable=False),
    Column("access", String(16), nullable=False, server_default="due"),  # whether an info.json has been read
    Column("access_failure", OptionalJson),  # the cause and the message
    Column("held", Boolean, nullable=False),  # until a curator has reviewed it
    Column("trusted_hosts", JSON, nullable=False),
    Column("selection_options", JSON, nullable=False),
    Column("added_at", DateTime, nullable=False, index=True),
    Column("changed_at", DateTime, nullable=False),
    # Derived by selection, so that a shelf never has to look at pages.
    Column("page_count", Integer, nullable=False, server_default="0"),
    Column("scored_count", Integer, nullable=False, server_default="0"),
    Column("picture_count", Integer, nullable=False, server_default="0", index=True),
    Column("open_picture_count", Integer, nullable=False, server_default="0"),
    Column("cover_kind", String(16)),
    Column("certainty", Float, nullable=False, server_default="0"),
    Column("open_rights", Boolean, nullable=False),
    Column("reviewed", Boolean, nullable=False, server_default=false()),  # the cover is one that a curator fixed
    Column("hides_pages", Boolean, nullable=False, server_default=false()),
    Column("outcome_digest", String(16)),
    Column("pictures_stamp", BigInteger, nullable=False, server_default="0"),  # of all that a search knows of them
    Column("source_label", Text, nullable=False, server_default=""),  # `label` may be a list's or a librarian's
    Column("withdrawn_at", DateTime),  # while its source is gone
    Column("was_public", Boolean, nullable=False, server_default=false()),  # ever, so that other systems may know it
    Column("provisional", Boolean, nullable=False, server_default=false()),  # derived by selection
    sqlite_autoincrement=True,
)

# Sources are found by their digests, since a URL can be longer than PostgreSQL indexes.
book_sources = Table(
    "book_sources",
    metadata,
    Column("source_key", String(64), primary_key=True),
    Column("source", Text, nullable=False),
    Column("book_id", String(16), owned_by("books.id"), nullable=False, index=True),
)

# Each manifest and collection as it last came: for conditional requests, and for the export of holders' manifests.
documents = Table(
    "documents",
    metadata,
    Column("source_key", String(64), primary_key=True),
    Column("url", Text),
    Column("etag", Text),
    Column("modified", Text),
    Column("read_at", DateTime, nullable=False),
    Column("packed", LargeBinary, nullable=False),
)

# `sync` reads these again.
lists = Table(
    "lists",
    metadata,
    Column("source_key", String(64), primary_key=True),
    Column("source", Text, nullable=False),
    Column("reference", JSON, nullable=False),
)

# It does not bring these back.
removed_sources = Table("removed_sources", metadata, Column("source_key", String(64), primary_key=True))

# Of books that had been public, so that other systems hear of it.
removals = Table(
    "removals", metadata, Column("book_id", String(16), primary_key=True), Column("at", DateTime, nullable=False)
)

# What is kept of a removed book that had something hidden, so that it comes back so.
removed_books = Table(
    "removed_books",
    metadata,
    Column("id", String(16), primary_key=True),
    Column("label", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("id_key", String(64), index=True),
    Column("image_count", Integer, nullable=False),
    Column("hidden", JSON, nullable=False),
)

removed_keys = Table(
    "removed_keys",
    metadata,
    Column("key", String(64), primary_key=True),  # of one of its sources or images
    Column("book_id", String(16), owned_by("removed_books.id"), primary_key=True, index=True),
)

# Apart from `books`, whose rows stay small enough to scan. The migration indexes search_text, as each database can.
descriptions = Table(
    "descriptions",
    metadata,
    Column("book_number", Integer, owned_by("books.number"), primary_key=True),
    Column("search_text", Text, nullable=False),
    Column("about", JSON, nullable=False),
    Column("translations", JSON, nullable=False, server_default="{}"),  # labels and texts that are only searched
    Column("source_about", JSON, nullable=False, server_default="{}"),  # `about`, before a list and librarians
    Column("listed", JSON, nullable=False, server_default="{}"),  # what lists have said of it
)

collections = Table(
    "collections",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", Text, nullable=False),
    Column("source_key", String(64), index=True),
    Column("label", Text, nullable=False),
    Column("summary", Text),
    Column("edited", JSON, nullable=False, server_default="[]"),  # which of those two its source may not overwrite
    Column("deleted", Boolean, nullable=False, server_default=false()),  # The row stays, so that it is not made again.
    Column("reference", OptionalJson),  # as it was last reached
    Column("named", Boolean),  # by the operator, and not only by another collection; null if that is not known
    sqlite_autoincrement=True,
)

# Why a book is in a collection, or no longer is. Each is null while it has never been said.
memberships = Table(
    "memberships",
    metadata,
    Column("collection_id", Integer, owned_by("collections.id"), primary_key=True),
    Column("book_id", String(16), owned_by("books.id"), primary_key=True, index=True),
    Column("listed", Boolean),  # by the collection's source
    Column("in_list", Boolean),  # by a list's column
    Column("by_hand", Boolean),  # which overrules both
)

# Derived from those.
collection_books = Table(
    "collection_books",
    metadata,
    Column("collection_id", Integer, owned_by("collections.id"), primary_key=True),
    Column("book_id", String(16), owned_by("books.id"), primary_key=True, index=True),
)

WITH_TERMS, WITHHELD = text("stated_terms IS NOT NULL OR served_terms IS NOT NULL"), text("withheld IS NOT NULL")

pages = Table(
    "pages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("book_id", String(16), owned_by("books.id"), nullable=False),
    Column("position", Integer),  # null while the source no longer lists the page
    Column("listing", Integer, nullable=False, server_default="1"),  # the book's, when the page last came or went
    Column("image_key", String(64), nullable=False, index=True),
    Column("occurrence", Integer, nullable=False),
    Column("label", Text),
    Column("canvas_id", Text),
    Column("canvas_size", OptionalJson),
    Column("image", OptionalJson),
    Column("full_size", OptionalJson),  # measured, unlike the sizes that a manifest declares
    Column("status", String(16), nullable=False),
    Column("failure_cause", String(32)),
    Column("failure", Text),
    Column("refusals", Integer, nullable=False, server_default="0"),  # ingests in which it was asked for in vain
    Column("recheck", String(16)),  # whether its address still shows the stored image
    Column("withheld", String(16)),  # why it might be a hidden page
    Column("stated_terms", OptionalJson),  # in the manifest, for this page alone
    Column("served_terms", OptionalJson),  # in its info.json; null until that is read
    Column("size_limits", OptionalJson),
    Column("info_due", Boolean, nullable=False, server_default=false()),
    Column("extras", OptionalJson),
    UniqueConstraint("book_id", "image_key", "occurrence"),
    Index("ix_pages_with_terms", "book_id", sqlite_where=WITH_TERMS, postgresql_where=WITH_TERMS),
    Index("ix_pages_withheld", "book_id", sqlite_where=WITHHELD, postgresql_where=WITHHELD),
    Index(None, "book_id", "position", "status"),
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

signatures = Table(
    "signatures",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True),
    Column("signature", LargeBinary, nullable=False),  # made when the page is first compared with another
)

UNJUDGED = text("NOT judged")
analyses = Table(
    "analyses",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True),
    Column("model_version", String(32), nullable=False),
    Column("kind", String(16), nullable=False),
    Column("crop", Numbers, nullable=False),
    Column("regions", Numbers, nullable=False),
    Column("parts", Numbers, nullable=False),
    Column("embedding", LargeBinary, nullable=False),
    Column("initials", Numbers, nullable=False, server_default="[]"),
    Column("judged", Boolean, nullable=False, server_default=true()),
    Index("ix_analyses_unjudged", "page_id", sqlite_where=UNJUDGED, postgresql_where=UNJUDGED),
)

maps = Table(
    "maps",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True),
    Column("png", LargeBinary, nullable=False),
)

# A picture as a model found it or a curator drew it. Decisions and links point here, so it lasts with its page.
pictures = Table(
    "pictures",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("page_id", Integer, owned_by("pages.id"), nullable=False, index=True),
    Column("box", String(40), nullable=False),
    Column("score", Float, nullable=False),
    Column("type", String(16), nullable=False),
    Column("rank", Integer, nullable=False),
    Column("origin", String(16), nullable=False),
    Column("embedded_by", String(32)),
    Column("embedding", LargeBinary),
    Column("sketch", LargeBinary),
    Column("embedded_view", String(48)),  # the box and turn that those two show, if not the record's own
    sqlite_autoincrement=True,
)

# These two are derived by selection.
selections = Table(
    "selections",
    metadata,
    Column("book_id", String(16), owned_by("books.id"), primary_key=True),
    Column("rank", Integer, primary_key=True),  # 0 is the cover
    Column("page_id", Integer, owned_by("pages.id"), nullable=False, index=True),
    Column("box", String(40), nullable=False),
    Column("rotation", Integer, nullable=False, server_default="0"),
    Column("alt_text", Text),
    Column("picture_id", Integer),
)

listed_pictures = Table(
    "listed_pictures",
    metadata,
    Column("picture_id", Integer, owned_by("pictures.id"), primary_key=True),
    Column("book_id", String(16), owned_by("books.id"), nullable=False, index=True),
    Column("page_id", Integer, nullable=False, index=True),
    Column("box", String(40), nullable=False),
    Column("rotation", Integer, nullable=False),
    Column("alt_text", Text),
    Column("type", String(16), nullable=False),
    Column("is_initial", Boolean, nullable=False),
    Column("place", Float, nullable=False),
    Column("open_rights", Boolean, nullable=False),
    Index("ix_listed_pictures_wall", "is_initial", "place", "picture_id", "book_id", "open_rights"),
    Index("ix_listed_pictures_by_type", "type", "place", "picture_id", "book_id", "open_rights"),
)

crops = Table(
    "crops",
    metadata,
    Column("page_id", Integer, owned_by("pages.id"), primary_key=True),
    Column("box", String(40), primary_key=True),
    Column("failure_cause", String(32)),
    Column("failure", Text),
    Column("jpeg", LargeBinary),  # as it lies on the page, unturned; null after a failure
    Index(None, "page_id", "box", "failure_cause"),
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("book_id", String(16), owned_by("books.id"), nullable=False, index=True),
    # No cascade: deleting a page must never take a curator's decision with it.
    Column("page_id", Integer, ForeignKey("pages.id"), index=True),
    Column("action", String(16), nullable=False),
    Column("value", OptionalJson),
    Column("standing", Boolean, nullable=False),  # neither replaced nor undone
    Column("made_by", Text, nullable=False),
    Column("made_at", DateTime, nullable=False),
    Column("undone_by", Text),
    Column("undone_at", DateTime),
    Column("context", OptionalJson),  # of a pin: what the curator had to choose from
    Column("picture_id", Integer, ForeignKey("pictures.id"), index=True),
    Column("batch", Integer, index=True),  # the first of the decisions that one command made on several books
    Index(None, "action", "standing"),
    sqlite_autoincrement=True,
)

source_failures = Table(
    "source_failures",
    metadata,
    Column("source_key", String(64), primary_key=True),
    Column("source", Text, nullable=False),
    Column("reference", JSON, nullable=False),
    Column("cause", String(32), nullable=False),
    Column("failure", Text, nullable=False),
)

rank_steps = Table(
    "rank_steps",
    metadata,
    Column("ranking", Integer, primary_key=True, autoincrement=False),
    Column("book_id", String(16), owned_by("books.id"), primary_key=True, index=True),
    Column("options", JSON, nullable=False),
)

# The rankings of a collection, or of the whole library, for the books that come later.
shared_rankings = Table(
    "shared_rankings",
    metadata,
    Column("ranking", Integer, primary_key=True, autoincrement=False),
    Column("collection_id", Integer, owned_by("collections.id")),
    Column("changes", JSON, nullable=False),
)

# What options name: the embeddings of their words, and learned weights. With these, selection needs no model.
taste_vectors = Table(
    "taste_vectors",
    metadata,
    Column("name", Text, primary_key=True),
    Column("model", String(32), nullable=False),
    Column("vector", LargeBinary, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("password_hash", Text, nullable=False),
    Column("token", String(32), nullable=False, unique=True),
)

sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("name", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("at", DateTime, nullable=False),
)

ingests = Table(
    "ingests",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("title", Text, nullable=False),
    Column("requested_by", Text, nullable=False),
    Column("requested_at", DateTime, nullable=False),
    Column("hold", Boolean, nullable=False),  # whether its new books wait for review
    Column("cancelled_at", DateTime),
    Column("retries", Integer, nullable=False, server_default="0"),
    sqlite_autoincrement=True,
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("ingest_id", Integer, owned_by("ingests.id"), nullable=False, index=True),
    Column("url", Text),
    Column("book_id", String(16), owned_by("books.id"), index=True),
    Column("host", Text, nullable=False),
    Column("state", String(16), nullable=False),
    Column("starts", Integer, nullable=False, server_default="0"),
    Column("failure", Text),
    Column("reference", OptionalJson),  # what else is known of the URL
    Column("note", Text),
    Column("paused_until", DateTime),
    Index(None, "state", "host", "id"),
    sqlite_autoincrement=True,
)

preferences = Table(
    "preferences", metadata, Column("name", String(32), primary_key=True), Column("value", JSON, nullable=False)
)

# When each host may next be asked. SQLite libraries keep this in files.
timers = Table("timers", metadata, Column("name", Text, primary_key=True), Column("moment", Float, nullable=False))
