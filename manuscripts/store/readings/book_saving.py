"""Saving a book's description. Nothing that is stored for publishing holds a secret of its sources."""

import secrets
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection

from manuscripts.domain.books import Access
from manuscripts.domain.clock import now
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.provenance.credentials import Redaction, keys_in
from manuscripts.domain.provenance.descriptions import BookDescription
from manuscripts.domain.provenance.facts import COLLECTION
from manuscripts.domain.provenance.references import Reference, is_url
from manuscripts.domain.selection import SelectionOptions
from manuscripts.store.books import get_book, id_key, source_key, sources_of
from manuscripts.store.collections import collection_called
from manuscripts.store.database.catalogue import put
from manuscripts.store.database.schema import book_sources, books, descriptions, removed_sources, source_failures
from manuscripts.store.memberships import memberships_of, set_memberships
from manuscripts.store.readings.describing import stated_of, titles, update_book
from manuscripts.store.readings.matching import Match, Reading, matches
from manuscripts.store.readings.page_lists import save_pages
from manuscripts.store.readings.removals import inherit_hiding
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
    connection.execute(removed_sources.delete().filter_by(source_key=source_key(reference.source)))
    put(connection, book_sources, source_key=source_key(reference.source), source=reference.source, book_id=book_id)
    described = {
        "source_label": book.label or "Untitled",
        "withdrawn_at": None,
        # A copy updates the book, but cannot be read again as its address can.
        "source": stored.source if reading.is_copy and is_url(stored.source) and not into else reference.source,
        "manifest_id": book.manifest_id,
        "id_key": reading.id_key,
        "secrets": sorted(map(list, stored.secrets | known_secrets)),
        "trusted_hosts": sorted(reference.trusted if into else reference.trusted | stored.trusted_hosts),
        "access_controlled": stored.access_controlled or book.access_controlled,  # Only a curator lifts it.
        "source_about": asdict(book.about),
        "translations": {"labels": list(book.other_labels), "texts": list(book.other_texts)},
    }
    _follow_reference(connection, book_id, reference, described)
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
    """What a list says, named hosts and collections. What the reference leaves out stays as it was."""
    if stored := get_book(connection, book_id):
        hosts = sorted(reference.trusted | stored.trusted_hosts)
        _follow_reference(connection, book_id, reference, {"trusted_hosts": hosts})


def _follow_reference(connection: Connection, book_id: str, reference: Reference, values: dict[str, Any]) -> None:
    listed = stated_of(connection, book_id)[2]
    update_book(connection, book_id, **values, listed={**listed, **reference.facts})
    set_memberships(connection, book_id, reference.collections, listed=True)
    if (name := reference.facts.get(COLLECTION)) and name != listed.get(COLLECTION):
        earlier = [one for one, why in memberships_of(connection, book_id).items() if why.in_list]
        set_memberships(connection, book_id, earlier, in_list=False)
        set_memberships(connection, book_id, [collection_called(connection, name)], in_list=True)
