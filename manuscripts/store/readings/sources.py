"""What is remembered of sources, so that they can be read again."""

import zlib
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, bindparam, func, select

from manuscripts.domain.books import Book
from manuscripts.domain.clock import now
from manuscripts.domain.provenance.descriptions import RawDocument
from manuscripts.domain.provenance.references import Reference, is_url
from manuscripts.store.books import source_key
from manuscripts.store.database.catalogue import put
from manuscripts.store.database.schema import book_sources, books, documents, lists, removed_sources

READ_AT = select(func.max(documents.c.read_at)).where(
    documents.c.source_key == book_sources.c.source_key, book_sources.c.book_id == bindparam("book")
)
DOCUMENT = select(*documents.c["packed", "url", "etag", "modified"])


def save_document(connection: Connection, source: str, raw: RawDocument) -> None:
    key, values = source_key(source), {"url": raw.url, "etag": raw.etag, "modified": raw.modified, "read_at": now()}
    put(connection, documents, source_key=key, packed=zlib.compress(raw.body, 1), **values)


def stored_document(connection: Connection, source: str) -> RawDocument | None:
    row = connection.execute(DOCUMENT.filter_by(source_key=source_key(source))).first()
    return RawDocument(zlib.decompress(row[0]), *row[1:]) if row else None


def latest_manifest(connection: Connection, book_id: str) -> RawDocument | None:
    keys = select(book_sources.c.source_key).filter_by(book_id=book_id)
    query = DOCUMENT.where(documents.c.source_key.in_(keys)).order_by(documents.c.read_at.desc()).limit(1)
    row = connection.execute(query).first()
    return RawDocument(zlib.decompress(row[0]), *row[1:]) if row else None


def manifest_read_at(connection: Connection, book_id: str) -> datetime | None:
    moment: datetime | None = connection.scalar(READ_AT, {"book": book_id})
    return moment


def save_list(connection: Connection, reference: Reference) -> None:
    put(
        connection,
        lists,
        source_key=source_key(reference.source),
        source=reference.source,
        reference=reference.to_json(),
    )


def stored_lists(connection: Connection) -> list[Reference]:
    rows = connection.execute(select(*lists.c["source", "reference"]).order_by(lists.c.source))
    return [Reference.from_json(*row) for row in rows]


def forget_list(connection: Connection, source: str) -> None:
    connection.execute(lists.delete().filter_by(source_key=source_key(source)))


def was_removed(connection: Connection, source: str) -> bool:
    return connection.execute(select(removed_sources).filter_by(source_key=source_key(source))).first() is not None


def location_of(source: str) -> str | Path | None:
    """None for an upload, and for a collection that a librarian made."""
    return source if is_url(source) else Path(source) if Path(source).is_absolute() else None


def reference_to(book: Book) -> Reference | None:
    location = location_of(book.source)
    return Reference(location, book.trusted_hosts, secrets=book.secrets, is_leaf=True) if location else None


def withdraw(connection: Connection, book_id: str) -> None:
    connection.execute(books.update().filter_by(id=book_id).values(withdrawn_at=now(), changed_at=now()))
