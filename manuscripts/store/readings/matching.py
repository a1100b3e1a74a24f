"""Which stored or removed book a reading is, and which it only resembles. docs/ingest.md has the rules."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Column, Connection, distinct, func, select

from manuscripts.domain.provenance.descriptions import BookDescription
from manuscripts.domain.provenance.references import is_url
from manuscripts.store.books import id_key, source_key, sources_of
from manuscripts.store.database.schema import book_sources, books, pages, removed_books, removed_keys
from manuscripts.store.readings.describing import stated_of
from manuscripts.store.readings.page_lists import page_identities

NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Reading:
    source: str
    id_key: str | None
    book: BookDescription

    @property
    def label(self) -> str:
        return self.book.label or "Untitled"

    @property
    def is_copy(self) -> bool:
        """An uploaded or saved manifest."""
        return not is_url(self.source) and not any(page.images and page.images[0].file for page in self.book.pages)


class Known(NamedTuple):
    id: str
    label: str
    source: str
    id_key: str | None
    image_count: int


class Match(NamedTuple):
    book_id: str
    removed: bool
    same: bool  # or else it is so like the reading that what it hides must stay hidden


def _shared_images(connection: Connection, key: Column[str], book_id: Column[str], keys: list[str]) -> Counter[str]:
    shared: Counter[str] = Counter()
    for start in range(0, len(keys), 5000):
        query = select(book_id, func.count(distinct(key))).where(key.in_(keys[start : start + 5000])).group_by(book_id)
        shared.update(dict(connection.execute(query).all()))
    return shared


def matches(connection: Connection, reading: Reading) -> list[Match]:
    """The best first."""
    key = source_key(reading.source)
    at_source = set(connection.scalars(select(book_sources.c.book_id).filter_by(source_key=key)))
    if at_source and not reading.is_copy:
        return [Match(at_source.pop(), removed=False, same=True)]
    at_source |= set(connection.scalars(select(removed_keys.c.book_id).filter_by(key=key)))
    identities = zip(reading.book.pages, page_identities(reading.book.pages), strict=True)
    keys = list({image_key for page, (image_key, _) in identities if page.main_image})
    listed = pages.c.book_id == books.c.id, pages.c.position.is_not(None), pages.c.image.is_not(None)
    image_count = select(func.count(distinct(pages.c.image_key))).where(*listed).scalar_subquery()
    found = []
    for table, count, shared in (
        (books, image_count, _shared_images(connection, pages.c.image_key, pages.c.book_id, keys)),
        (
            removed_books,
            removed_books.c.image_count,
            _shared_images(connection, removed_keys.c.key, removed_keys.c.book_id, keys),
        ),
    ):
        label = books.c.source_label if table is books else table.c.label
        query = select(table.c.id, label, *table.c["source", "id_key"], count)
        # Two sources can share an id, and thousands of books one notice; a book needs more in common than either.
        ids = {one for one, number in shared.items() if 2 * number > len(keys)} | at_source
        if reading.id_key:
            namesakes = connection.execute(select(table.c.id, label).filter_by(id_key=reading.id_key))
            ids |= {one for one, name in namesakes if shared[one] or name == reading.label}
        for one in ids:
            for row in connection.execute(query.where(table.c.id == one)):
                known, here = Known._make(row), one in at_source
                same = _is_same(reading, known, shared[one], len(keys), here)
                same = same or (table is books and _is_described_alike(connection, reading, known))
                namesake = reading.id_key and (known.id_key, known.label) == (reading.id_key, reading.label)
                if same or namesake or 2 * shared[one] > len(keys):
                    found.append(((same, here, shared[one], one), Match(one, table is removed_books, same)))
    return [match for _, match in sorted(found, reverse=True)]


def _is_same(reading: Reading, known: Known, shared: int, count: int, at_its_source: bool) -> bool:
    fewer, more = sorted((count, known.image_count))
    same_label, same_id = reading.label == known.label, reading.id_key == known.id_key
    if at_its_source:  # Downloads are all called manifest.json, so a file's path proves little.
        return not reading.is_copy or (same_id and same_label) or 2 * shared > fewer
    if reading.id_key and known.id_key:
        revised = shared >= NEARLY_ALL * more or (shared >= fewer and 2 * shared >= more)
        return same_id and shared > 0 and (2 * shared > fewer if same_label else revised)
    if 2 * shared <= more or (is_url(reading.source) and is_url(known.source)):
        return False
    side_by_side = all(
        Path(source).is_absolute() and Path(source).exists() for source in (reading.source, known.source)
    )
    return same_label or not side_by_side or Path(known.source).is_relative_to(reading.source)  # one of its copies


def _is_described_alike(connection: Connection, reading: Reading, known: Known) -> bool:
    """The images have new addresses, but all else agrees."""
    if not reading.id_key or (reading.id_key, reading.label) != (known.id_key, known.label):
        return False
    urls = {id_key(source) for source in sources_of(connection, known.id) if is_url(source)}
    if is_url(reading.source) and urls and id_key(reading.source) not in urls:  # Volumes of a set can be this alike.
        return False
    stated = stated_of(connection, known.id)[1].metadata
    canvases = set(connection.scalars(select(pages.c.canvas_id).filter_by(book_id=known.id))) - {None}
    same_canvases = 2 * sum(page.canvas_id in canvases for page in reading.book.pages) > len(reading.book.pages)
    same_metadata = stated and stated == reading.book.about.metadata
    copy_of_the_original = reading.id_key in urls or (not urls and reading.id_key == id_key(reading.source))
    return same_canvases and bool(same_metadata or copy_of_the_original)
