"""Removing a book, and hiding in a new one what was hidden in the book that it repeats or replaces."""

from base64 import b64decode, b64encode
from typing import Any

from sqlalchemy import Connection, select

from manuscripts.domain.clock import now
from manuscripts.domain.decisions import Action
from manuscripts.domain.pages import Status
from manuscripts.domain.provenance.credentials import without_keys
from manuscripts.store.books import get_book
from manuscripts.store.database.schema import (
    book_sources,
    books,
    decisions,
    documents,
    pages,
    removals,
    removed_books,
    removed_keys,
    removed_sources,
    signatures,
    source_failures,
)
from manuscripts.store.readings.matching import Match
from manuscripts.store.readings.rechecks import retired_key
from manuscripts.store.readings.signatures import signatures_of
from manuscripts.store.staff.decisions import record, standing_decisions


def _what_is_hidden(connection: Connection, book_id: str) -> list[dict[str, Any]]:
    """An entry without a `page` is for the whole book; one without `by` is its source's restriction."""
    entries, book = standing_decisions(connection, book_id), get_book(connection, book_id)
    hidden: list[dict[str, Any]] = []
    if book and book.access_controlled and not any(entry.action == Action.RELEASE for entry in entries):
        hidden.append({})
    # A hidden picture hides its whole page there: the new book's pictures are other records.
    for entry in {entry.page_id: entry for entry in entries if entry.action == Action.HIDE}.values():
        hidden.append({"by": entry.made_by})
        if entry.page_id:
            signature = signatures_of(connection, [entry.page_id]).get(entry.page_id, b"")
            hidden[-1]["page"] = {"label": entry.page_label, "signature": b64encode(signature).decode()}
    return hidden


def remove_book(connection: Connection, book_id: str) -> bool:
    """Whether anything in it was hidden. If so, enough is kept to know it again, but no image."""
    sources = select(book_sources.c.source_key).where(book_sources.c.book_id == book_id)
    if hidden := _what_is_hidden(connection, book_id):
        images = connection.execute(select(pages.c.image_key, pages.c.position).filter_by(book_id=book_id)).all()
        label = books.c.source_label.label("label")
        book = connection.execute(select(*books.c["id", "source", "id_key"], label).filter_by(id=book_id)).one()
        count = len({key for key, position in images if position is not None})
        kept = {"source": without_keys(book.source), "image_count": count, "hidden": hidden}
        connection.execute(removed_books.insert(), book._asdict() | kept)
        if keys := {*connection.scalars(sources), *(key for key, _ in images)}:
            connection.execute(removed_keys.insert(), [{"key": key, "book_id": book_id} for key in keys])
    for table in (source_failures, documents, removed_sources):
        connection.execute(table.delete().where(table.c.source_key.in_(sources)))
    connection.execute(removed_sources.insert().from_select(["source_key"], sources))
    if connection.scalar(select(books.c.was_public).filter_by(id=book_id)):
        connection.execute(removals.insert().values(book_id=book_id, at=now()))
    connection.execute(decisions.delete().where(decisions.c.book_id == book_id))
    connection.execute(books.delete().where(books.c.id == book_id))
    return bool(hidden)


def inherit_hiding(connection: Connection, book_id: str, match: Match) -> None:
    if match.removed:
        hidden = connection.scalars(select(removed_books.c.hidden).filter_by(id=match.book_id)).one()
    else:
        hidden = _what_is_hidden(connection, match.book_id)
    if match.removed and match.same:
        connection.execute(removed_books.delete().filter_by(id=match.book_id))
    for number, entry in enumerate(hidden):
        if "by" not in entry:
            connection.execute(books.update().filter_by(id=book_id).values(access_controlled=True))
            continue
        curator = f"{entry['by'].partition(', in book ')[0]}, in book {match.book_id}"
        if "page" not in entry:
            record(connection, book_id, Action.HIDE, curator)
            continue
        # It starts as a departed page, so that every page is withheld until its leaf is found among them.
        departed = {"book_id": book_id, "image_key": retired_key(match.book_id), "occurrence": number}
        departed |= {"label": entry["page"]["label"], "status": Status.PENDING}
        page_id = connection.scalars(pages.insert().values(departed).returning(pages.c.id)).one()
        if signature := b64decode(entry["page"]["signature"]):
            connection.execute(signatures.insert(), {"page_id": page_id, "signature": signature})
        record(connection, book_id, Action.HIDE, curator, page_id, value=0)
