"""Saving a book's description. Nothing that is stored for publishing holds a secret of its sources."""

import re
import secrets
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Table, select

from manuscripts.domain.books import Access
from manuscripts.domain.clock import now
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.provenance.credentials import Redaction, keys_in
from manuscripts.domain.provenance.descriptions import About, BookDescription
from manuscripts.domain.provenance.references import Reference, is_url
from manuscripts.domain.selection import SelectionOptions
from manuscripts.domain.text import folded, without_markup
from manuscripts.store.books import get_book, source_key, sources_of, touch
from manuscripts.store.collections import add_to_collections
from manuscripts.store.database.catalogue import put
from manuscripts.store.database.schema import book_sources, books, descriptions, source_failures
from manuscripts.store.readings.matching import Match, Reading, id_key, matches
from manuscripts.store.readings.page_lists import save_pages
from manuscripts.store.readings.removals import inherit_hiding
from manuscripts.store.shelf.search import name_words, search_text
from manuscripts.store.staff.rankings import catch_up

ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is easily misread


def _matches(connection: Connection, reference: Reference, book: BookDescription) -> tuple[Reading, list[Match]]:
    redaction = Redaction(reference.all_secrets | keys_in(book.manifest_id))
    reading = Reading(reference.source, id_key(book.manifest_id), redaction.book(book))
    return reading, matches(connection, reading)


def _stored(found: list[Match]) -> str | None:
    return next((match.book_id for match in found if match.same and not match.removed), None)


def stored_id(connection: Connection, reference: Reference, book: BookDescription) -> str | None:
    return _stored(_matches(connection, reference, book)[1])


def update_book(connection: Connection, table: Table, book_id: str, values: dict[str, Any]) -> None:
    """Only a real change is written, and dates the book."""
    [key] = table.primary_key
    row = key == select(books.c.number).where(books.c.id == book_id).correlate(None).scalar_subquery()
    if tuple(connection.execute(select(*table.c[tuple(values)]).where(row)).one()) != tuple(values.values()):
        connection.execute(table.update().where(row).values(values))
        touch(connection, book_id)


def titles(label: str) -> dict[str, str]:
    title = folded(without_markup(label)[:200]).lstrip("[(\"' ")
    return {"label": label, "sort_label": re.sub(r"\d+", lambda digits: digits[0].zfill(8), title)[:400]}


def _add_book(connection: Connection, source: str, hold: bool) -> str:
    book_id = "".join(secrets.choice(ID_LETTERS) for _ in range(10))
    row = {"id": book_id, "source": source, "held": hold, "access": Access.UNCHECKED} | titles("")
    row |= {"trusted_hosts": [], "selection_options": asdict(SelectionOptions())}
    row |= dict.fromkeys(("access_controlled", "open_rights"), False) | dict.fromkeys(("added_at", "changed_at"), now())
    number = connection.scalar(books.insert().returning(books.c.number), row)
    connection.execute(descriptions.insert(), {"book_number": number, "about": {}, "search_text": ""})
    catch_up(connection, book_id, (), is_new=True)
    return book_id


def save_book(
    connection: Connection, reference: Reference, book: BookDescription, into: str | None = None, hold: bool = False
) -> str:
    """The book's id. `into` moves that stored book to this source; `hold` keeps a new one back for review."""
    reading, found = _matches(connection, reference, book)
    same = _stored(found)
    if into and same and not any(match.book_id == into and match.same for match in found):
        raise FrontispieceError(f"{reference.source} is already the source of book {same}. Remove that book first.")
    book_id = into or same or _add_book(connection, reference.source, hold)
    stored = get_book(connection, book_id)
    if stored is None:
        raise FrontispieceError(f"Book {book_id} has been removed.")
    known_secrets = reference.all_secrets | keys_in(book.manifest_id)
    book = reading.book if stored.secrets <= known_secrets else Redaction(stored.secrets).book(reading.book)
    if into:
        old_keys = map(source_key, sources_of(connection, book_id))
        connection.execute(source_failures.delete().where(source_failures.c.source_key.in_(list(old_keys))))
    put(connection, book_sources, source_key=source_key(reference.source), source=reference.source, book_id=book_id)
    described = titles(book.label or "Untitled") | {
        # A copy updates the book, but cannot be read again as its address can.
        "source": stored.source if reading.is_copy and is_url(stored.source) and not into else reference.source,
        "manifest_id": book.manifest_id,
        "id_key": reading.id_key,
        "secrets": sorted(map(list, stored.secrets | known_secrets)),
        "trusted_hosts": [] if into else sorted(stored.trusted_hosts),
        "access_controlled": stored.access_controlled or book.access_controlled,  # Only a curator lifts it.
    }
    update_book(connection, books, book_id, described)
    translations = {"labels": list(book.other_labels), "texts": list(book.other_texts)}
    update_book(connection, descriptions, book_id, {"about": asdict(book.about), "translations": translations})
    add_operators_facts(connection, book_id, reference)
    mostly_kept = save_pages(connection, book_id, book.pages)
    access = Access.DUE if mostly_kept and stored.access != Access.UNCHECKED else Access.UNCHECKED
    if not any(image.service for page in book.pages for image in page.images):
        access = Access.CHECKED
    connection.execute(books.update().filter_by(id=book_id).values(access=access, access_failure=None))
    for match in found:
        if match.book_id != book_id and (not (into or same) or (match.removed and match.same)):
            inherit_hiding(connection, book_id, match)
    return book_id


def add_operators_facts(connection: Connection, book_id: str, reference: Reference) -> None:
    """Catalogue ties, named hosts and collections. What the reference leaves out stays as it was."""
    if not (stored := get_book(connection, book_id)):
        return
    record_id, shelfmark = reference.record_id or stored.record_id, reference.shelfmark or stored.shelfmark
    hosts = sorted(reference.trusted | stored.trusted_hosts)
    update_book(connection, books, book_id, {"record_id": record_id, "shelfmark": shelfmark, "trusted_hosts": hosts})
    index_book(connection, book_id)
    add_to_collections(connection, book_id, reference.collections)


def index_book(connection: Connection, book_id: str) -> None:
    query = select(*books.c["number", "label", "record_id", "shelfmark"], descriptions).join(descriptions)
    row = connection.execute(query.where(books.c.id == book_id)).one()
    names = [name for name in (row.shelfmark, row.record_id, row.label, *row.translations.get("labels", ())) if name]
    connection.execute(books.update().filter_by(id=book_id).values(names=name_words(names)))
    if (text := search_text(names, About(**row.about), row.translations.get("texts", ()))) != row.search_text:
        connection.execute(descriptions.update().filter_by(book_number=row.number).values(search_text=text))
