"""Saving a book's description. Pages that it already has keep their ids, analyses and decisions."""

import hashlib
import json
import re
import secrets
from collections import Counter
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Table, bindparam, select

from manuscripts.descriptions import BookDescription, PageDescription
from manuscripts.selection.options import SelectionOptions
from manuscripts.sources.references import Reference
from manuscripts.store.books import get_book, touch
from manuscripts.store.collections import add_to_collections
from manuscripts.store.database.library import now
from manuscripts.store.database.schema import books, descriptions, pages, source_failures
from manuscripts.store.records import Status
from manuscripts.store.shelf.search import search_text
from manuscripts.text import folded, without_markup

ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is easily misread
OPEN_RIGHTS = re.compile(r"creativecommons\.org/(publicdomain/|licenses/by(-sa)?/)|rightsstatements\.org/\w+/NoC-US/")
DESCRIBED = ("position", "label", "canvas_id", "canvas_size", "image")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def page_identities(described: list[PageDescription]) -> list[tuple[str, int]]:
    """Each page's image, and how many earlier pages show the same one."""
    seen: Counter[str] = Counter()
    identities = []
    for page in described:
        key = _digest(image.key if (image := page.main_image) else ["no image", page.canvas_id])
        identities.append((key, seen[key]))
        seen[key] += 1
    return identities


def _fingerprint(book: BookDescription) -> str:
    return _digest([book.manifest_id, book.label, page_identities(book.pages)])


def stored_id(connection: Connection, source: str, book: BookDescription) -> str | None:
    """The book from this source, or the very same manifest from another, such as a saved copy or an old address."""
    found: str | None = connection.scalar(select(books.c.id).where(books.c.source == source))
    if found is None and book.manifest_id:
        found = connection.scalar(select(books.c.id).where(books.c.fingerprint == _fingerprint(book)))
    return found


def _update(connection: Connection, table: Table, book_id: str, values: dict[str, Any]) -> None:
    """Only a real change is written, and dates the book."""
    [key] = table.primary_key
    row = key == select(books.c.number).where(books.c.id == book_id).correlate(None).scalar_subquery()
    if tuple(connection.execute(select(*table.c[tuple(values)]).where(row)).one()) != tuple(values.values()):
        connection.execute(table.update().where(row).values(values))
        touch(connection, book_id)


def save_book(
    connection: Connection, reference: Reference, book: BookDescription, into: str | None = None, hold: bool = False
) -> str:
    """The book's id. `into` moves that stored book to this source; `hold` keeps a new one back for review."""
    book_id = into or stored_id(connection, reference.source, book)
    old_source = connection.scalar(select(books.c.source).where(books.c.id == book_id))
    label, about = book.label or "Untitled", asdict(book.about)
    title = folded(without_markup(label)[:200]).lstrip("[(\"' ")
    described = {
        "source": reference.source,
        "manifest_id": book.manifest_id,
        "fingerprint": _fingerprint(book),
        "label": label,
        "sort_label": re.sub(r"\d+", lambda digits: digits[0].zfill(8), title)[:400],
        "open_rights": bool(OPEN_RIGHTS.search(book.about.rights or "")),
    }
    if book_id is None:
        book_id = "".join(secrets.choice(ID_LETTERS) for _ in range(10))
        blank = {"trusted_hosts": [], "selection_options": asdict(SelectionOptions()), "access_controlled": False}
        dates = dict.fromkeys(("added_at", "changed_at"), now())
        row = {"id": book_id, "held": hold} | described | blank | dates
        number = connection.scalar(books.insert().returning(books.c.number), row)
        connection.execute(descriptions.insert(), {"book_number": number, "about": about, "search_text": ""})
    elif into or old_source == reference.source:
        _update(connection, books, book_id, described | ({"trusted_hosts": []} if into else {}))
        _update(connection, descriptions, book_id, {"about": about})
    if into:
        connection.execute(source_failures.delete().where(source_failures.c.source == old_source))
    # A copy from elsewhere does not speak for the source, but any restriction is heeded, and only a curator lifts it.
    if book.access_controlled:
        _update(connection, books, book_id, {"access_controlled": True})
    add_operators_facts(connection, book_id, reference)
    _save_pages(connection, book_id, book.pages)
    return book_id


def add_operators_facts(connection: Connection, book_id: str, reference: Reference) -> None:
    """Catalogue ties, named hosts and collections. What the reference leaves out stays as it was."""
    if not (stored := get_book(connection, book_id)):
        return
    record_id, shelfmark = reference.record_id or stored.record_id, reference.shelfmark or stored.shelfmark
    hosts = sorted(reference.trusted | stored.trusted_hosts)
    _update(connection, books, book_id, {"record_id": record_id, "shelfmark": shelfmark, "trusted_hosts": hosts})
    text = search_text(stored.label, stored.about, record_id, shelfmark)
    _update(connection, descriptions, book_id, {"search_text": text})
    add_to_collections(connection, book_id, reference.collections)


def _save_pages(connection: Connection, book_id: str, described: list[PageDescription]) -> None:
    stored = {
        (row.image_key, row.occurrence): row._asdict()
        for row in connection.execute(select(pages).where(pages.c.book_id == book_id))
    }
    newest = max((row["id"] for row in stored.values()), default=None)
    added: list[dict[str, Any]] = []
    changed: list[dict[str, Any]] = []
    for position, (page, identity) in enumerate(zip(described, page_identities(described), strict=True)):
        image = page.main_image
        fields = position, page.label, page.canvas_id, page.canvas_size, image.to_json() if image else None
        values = dict(zip(DESCRIBED, json.loads(json.dumps(fields)), strict=True))
        if (row := stored.pop(identity, None)) is None:
            status = Status.PENDING if image else Status.NO_IMAGE
            added.append(
                values | {"book_id": book_id, "image_key": identity[0], "occurrence": identity[1], "status": status}
            )
        elif any(row[name] != values[name] for name in DESCRIBED):
            changed.append(values | {"left_after": None, "page": row["id"]})
    # A page that left the source keeps its row: it may come back, and decisions point at it.
    changed += [
        {name: row[name] for name in DESCRIBED} | {"position": None, "left_after": newest, "page": row["id"]}
        for row in stored.values()
        if row["position"] is not None
    ]
    if changed:
        connection.execute(pages.update().where(pages.c.id == bindparam("page")), changed)
    if added:
        connection.execute(pages.insert(), added)
    if added or changed:
        touch(connection, book_id)
