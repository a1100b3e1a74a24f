"""Generating a large library from a small real one.

Each book repeats the analyses of a real one, with noise on the embeddings. Only covers have images of their true size:
a million real pages would take 45 GB.
"""

import json
import random
import sqlite3
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from manuscripts.curation.ranking import reselect
from manuscripts.domain.books import Book
from manuscripts.domain.provenance.descriptions import About, BookDescription, PageImage, RawDocument, Service
from manuscripts.domain.provenance.references import Reference
from manuscripts.imaging.encoding import to_jpeg
from manuscripts.library.upgrade import open_catalogue
from manuscripts.store.books import get_books
from manuscripts.store.collections import save_collection
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.database.sqlite import CATALOGUE_FILE
from manuscripts.store.readings.book_saving import save_book
from manuscripts.store.readings.sources import save_document

PAGES_PER_BOOK, PLATES_PER_BOOK, BOOKS_PER_COLLECTION = 200, 40, 100
_letters = random.Random(0)
WORDS = ["".join(_letters.choices("aaeeiioubcdlmnprst", k=_letters.randint(4, 10))) for _ in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
ANALYSED = "SELECT page_id, model_version, kind, crop, regions, parts, embedding FROM real.analyses"


def words(chance: random.Random, count: int) -> list[str]:
    return chance.choices(WORDS, cum_weights=ZIPF, k=count)


def _add_books(library: Catalogue, count: int, chance: random.Random) -> list[str]:
    ids = []
    with library.writing() as connection:
        for number in range(count):
            shelf = number // BOOKS_PER_COLLECTION
            collection = save_collection(
                connection, Reference(f"https://example.org/collections/{shelf}"), f"Collection {shelf}"
            )
            metadata = [{"label": "Note", "value": " ".join(words(chance, 12))} for _ in range(12)]
            about = About(metadata=metadata, required_statement={"label": "Credit", "value": "A generated library"})
            reference = Reference(f"https://example.org/{number}", collections=(collection,))
            ids.append(save_book(connection, reference, BookDescription(" ".join(words(chance, 6)).title(), [], about)))
    return ids


def _add_pages(catalogue: sqlite3.Connection, ids: list[str], chance: random.Random, plates: bool) -> None:
    """The last book has ten pages for each book of the library, if that is more than the others have."""
    real_ids = catalogue.execute("SELECT id FROM real.books ORDER BY source").fetchall()
    models = [
        catalogue.execute(f"{ANALYSED} JOIN real.pages ON id = page_id WHERE book_id = ?", one).fetchall()
        for one in real_ids
    ]
    length = PLATES_PER_BOOK if plates else PAGES_PER_BOOK
    if plates:
        models = [[row for rows in models for row in rows if row[2] == "picture"]]
    noise, speck = np.random.default_rng(0), to_jpeg(Image.new("RGB", (8, 8)))

    def noisy(embedding: bytes) -> bytes:
        vector = np.frombuffer(embedding, "<f2") + 0.015 * noise.standard_normal(len(embedding) // 2, np.float32)
        return bytes((vector / np.linalg.norm(vector)).astype("<f2").tobytes())

    catalogue.create_function("noisy", 1, noisy)
    image = json.dumps(
        PageImage(service=Service("https://example.org/image/NAME", 3, 1), declared_size=(3000, 4000)).to_json()
    )
    for number, book_id in enumerate(ids):
        is_long = book_id == ids[-1] and not plates and 10 * len(ids) > length
        like = [row for rows in models for row in rows] if is_long else chance.choice(models)
        analyses, first = chance.choices(like, k=10 * len(ids) if is_long else length), number * length + 1
        page_ids = range(first, first + len(analyses))
        catalogue.executemany(
            "INSERT INTO pages (id, book_id, position, image_key, occurrence, label, canvas_id, canvas_size,"
            " image, status) VALUES (?, ?, ?, ?, 0, ?, ?, '[3000, 4000]', ?, 'scored')",
            [
                (
                    one,
                    book_id,
                    place,
                    f"{one:064}",
                    f"f. {place}",
                    f"https://example.org/canvas/{one}",
                    image.replace("NAME", str(one)),
                )
                for place, one in enumerate(page_ids)
            ],
        )
        catalogue.executemany(
            "INSERT INTO analyses VALUES (?, ?, ?, ?, ?, ?, noisy(?), '[]', true)",
            [(one, *row[1:]) for one, row in zip(page_ids, analyses, strict=True)],
        )
        catalogue.executemany(
            "INSERT INTO pictures (page_id, box, score, type, rank, origin, embedded_by, embedding, sketch)"
            " SELECT ?, box, score, type, rank, origin, embedded_by, noisy(embedding), sketch"
            " FROM real.pictures WHERE page_id = ?" + " AND rank = 0" * plates,
            [(one, row[0]) for one, row in zip(page_ids, analyses, strict=True)],
        )
        catalogue.executemany("INSERT INTO working_images VALUES (?, 360, 512, ?)", [(one, speck) for one in page_ids])


def _manifest(book: Book) -> RawDocument:
    """The least that the export of holders' manifests needs."""
    canvases = [{"id": f"{book.source}/canvas/{place}", "type": "Canvas"} for place in range(book.page_count)]
    return RawDocument(json.dumps({"id": book.source, "type": "Manifest", "items": canvases}).encode())


def _add_covers(catalogue: sqlite3.Connection, chance: random.Random) -> None:
    real = catalogue.execute(
        "SELECT c.jpeg, w.jpeg FROM real.crops c JOIN real.working_images w USING (page_id)"
    ).fetchall()
    catalogue.execute(
        "INSERT INTO crops (page_id, box, jpeg)"
        " SELECT page_id, box, jpeg FROM working_images"
        " JOIN (SELECT page_id, box FROM selections UNION SELECT page_id, box FROM listed_pictures) USING (page_id)"
    )
    catalogue.execute("INSERT INTO maps SELECT DISTINCT page_id, (SELECT png FROM real.maps) FROM selections")
    for (page_id,) in catalogue.execute("SELECT page_id FROM selections WHERE rank = 0").fetchall():
        for table, jpeg in zip(("crops", "working_images"), chance.choice(real), strict=True):
            catalogue.execute(f"UPDATE {table} SET jpeg = ? WHERE page_id = ?", (jpeg, page_id))


def generate(folder: Path, books: int, real: Path, plates: bool = False) -> None:
    """With `plates`, the books are short, and each page has one picture."""
    chance, unfinished = random.Random(books), folder.with_suffix(".unfinished")
    (unfinished / CATALOGUE_FILE).unlink(missing_ok=True)
    with (
        closing(open_catalogue(unfinished, create=True)) as library,
        closing(sqlite3.connect(unfinished / CATALOGUE_FILE)) as catalogue,
    ):
        catalogue.execute("ATTACH ? AS real", (str(real / CATALOGUE_FILE),))
        ids = _add_books(library, books, chance)
        with catalogue:
            _add_pages(catalogue, ids, chance, plates)
        with library.writing() as connection:
            for book_id in ids:
                reselect(connection, book_id)
            for book in get_books(connection, ids):
                save_document(connection, book.source, _manifest(book))
        with catalogue:
            _add_covers(catalogue, chance)
    unfinished.rename(folder)


class Subjects(NamedTuple):
    """In a generated library: its long book, one of that book's picture pages, and pictures."""

    heading: str
    book: str
    page: int
    number: int
    picture: int
    other_picture: int


def subjects_of(folder: Path) -> Subjects:
    with closing(sqlite3.connect(folder / CATALOGUE_FILE)) as catalogue:
        [(books, pages)] = catalogue.execute("SELECT count(*), sum(page_count) FROM books")
        [(book, longest)] = catalogue.execute("SELECT id, page_count FROM books ORDER BY page_count DESC LIMIT 1")
        chosen = "SELECT page_id, position + 1, picture_id FROM selections s JOIN pages p ON p.id = page_id"
        first, second = catalogue.execute(f"{chosen} WHERE s.book_id = ? AND rank < 2 ORDER BY rank DESC", (book,))
    return Subjects(f"**{books:,} books, {pages:,} pages; the longest has {longest:,}**", book, *first, second[2])
