"""Putting what an earlier format stored as a reading would store it today, without the source."""

from dataclasses import asdict, replace

from sqlalchemy import Connection, select

from manuscripts.domain.books import Access
from manuscripts.domain.provenance.credentials import Redaction, keys_in, secrets_in
from manuscripts.domain.provenance.descriptions import BookDescription, PageDescription, PageImage
from manuscripts.domain.provenance.facts import tidy
from manuscripts.domain.provenance.rights import rights_in
from manuscripts.store.books import get_book, id_key
from manuscripts.store.database.schema import books, collection_books, collections, pages
from manuscripts.store.readings.describing import stated_of, update_book


def restate_collections(connection: Connection) -> None:
    for number, source, label in connection.execute(select(*collections.c["id", "source", "label"])).all():
        label = Redaction(secrets_in(source)).text(label)
        connection.execute(collections.update().filter_by(id=number).values(label=label))


def restate_book(connection: Connection, book_id: str) -> None:
    if not (stored := get_book(connection, book_id)):
        return
    within = select(collections.c.source).join(collection_books).where(collection_books.c.book_id == book_id)
    found = map(secrets_in, [stored.source, *connection.scalars(within)])
    secrets = stored.secrets.union(keys_in(stored.manifest_id), *found)
    redaction, (label, about, listed) = Redaction(secrets), stated_of(connection, book_id)
    licences = [about.rights] if about.rights else [one["value"] for one in about.metadata if one["label"] == "Licence"]
    about = replace(
        about, rights=rights_in(licences) or about.rights, viewing_direction=about.viewing_direction.lower()
    )
    book = redaction.book(BookDescription(label, [], about, stored.manifest_id))
    stated = {"source_label": book.label or "Untitled", "source_about": asdict(book.about)}
    listed = {name: tidy(value) for name, value in listed.items()}
    update_book(connection, book_id, **stated, manifest_id=book.manifest_id, listed=listed)
    has_service = _restate_pages(connection, book_id, redaction)
    key = connection.scalar(select(books.c.id_key).filter_by(id=book_id)) or id_key(stored.manifest_id)
    values = {"id_key": key, "secrets": sorted(secrets), "access": stored.access if has_service else Access.CHECKED}
    connection.execute(books.update().filter_by(id=book_id).values(values))


def _restate_pages(connection: Connection, book_id: str, redaction: Redaction) -> bool:
    """Whether any has an image service."""
    rows = connection.execute(select(*pages.c["id", "label", "canvas_id", "image"]).filter_by(book_id=book_id)).all()
    for page_id, label, canvas_id, image in rows:
        stored = PageDescription(label, (PageImage.from_json(image),) if image else (), canvas_id)
        if (page := redaction.page(stored)) != stored:
            values = {"label": page.label, "canvas_id": page.canvas_id, "image": image and page.images[0].to_json()}
            connection.execute(pages.update().filter_by(id=page_id).values(values))
    return any(row.image and "service" in row.image for row in rows)
