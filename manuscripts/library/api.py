"""The documented Python API: docs/python.md."""

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from PIL import Image

from cropping.boxes import WHOLE
from manuscripts.curation.ranking import rank_books, undo_ranking
from manuscripts.curation.shown import all_pictures_of, any_picture
from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.clock import in_utc
from manuscripts.domain.decisions import Decision
from manuscripts.domain.errors import found
from manuscripts.domain.limits import DISPLAY_SIDE, SMALLEST_SIDE
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import INITIAL, PICTURE_TYPES, Framing, Matches, PageCrop, Picture, PictureFilter
from manuscripts.domain.selection import Ranked
from manuscripts.domain.tally import Confirm, Tally, Watch
from manuscripts.imaging.encoding import to_png
from manuscripts.library import exporting, searching
from manuscripts.library.curator import Curator, local_user
from manuscripts.library.ranking import ranking_of, with_options
from manuscripts.library.settings import COVER_NAMES, one_of, whole_number
from manuscripts.library.workspace import Workspace, reads
from manuscripts.publish.scope import Scope
from manuscripts.publish.thumbnails import crop_image
from manuscripts.store.books import find_book, get_books, public_book
from manuscripts.store.collections import find_collection
from manuscripts.store.pages import find_page, pages_of
from manuscripts.store.selections import chosen_pages, page_crop
from manuscripts.store.shelf.listing import book_ids
from manuscripts.store.shelf.pictures import pictures_of
from manuscripts.store.staff.decisions import decisions_on, log

BOOKS_AT_ONCE = 200
RESULTS = whole_number(1, 1000)
IMAGE_SIDE = whole_number(SMALLEST_SIDE, DISPLAY_SIDE)


class Library(Workspace):
    """Listings leave out what patrons may not see, unless `hidden` is set. What is asked for by name is given."""

    def ingest(
        self,
        *sources: str | os.PathLike[str],
        allow_hosts: Iterable[str] = (),
        confirm: Confirm = lambda count, books: False,
        watch: Watch = lambda tally: None,
    ) -> Tally:
        from manuscripts.library import ingesting  # Programs that only read need none of its imports.

        return ingesting.ingest(self, [os.fspath(source) for source in sources], allow_hosts, confirm, watch)

    def sync(
        self,
        *,
        dry_run: bool = False,
        allow_hosts: Iterable[str] = (),
        confirm: Confirm = lambda count, books: False,
        watch: Watch = lambda tally: None,
    ) -> Tally:
        from manuscripts.library import ingesting

        return ingesting.sync(self, allow_hosts, dry_run, confirm, watch)

    def books(self, words: str = "", *, collection: str | None = None, hidden: bool = False) -> Iterator[Book]:
        with self.catalogue().reading() as connection:
            within = None if collection is None else find_collection(connection, collection).id
            ids = book_ids(connection, BookFilter(words, within, None if hidden else "public"))
        for start in range(0, len(ids), BOOKS_AT_ONCE):
            some = reads(get_books)(self, ids[start : start + BOOKS_AT_ONCE])
            yield from (book for book in some if hidden or not book.hidden)

    def book(self, name: str) -> Book:
        return reads(find_book)(self, name)

    def pages(self, book: Book, *, hidden: bool = False) -> list[Page]:
        with self.catalogue().reading() as connection:
            if not (hidden or public_book(connection, book.id)):
                return []
            left_out = frozenset() if hidden else decisions_on(connection, book.id).hidden
            return [page for page in pages_of(connection, book.id) if page.id not in left_out]

    def page(self, book: Book, name: int | str) -> Page:
        return reads(find_page)(self, book, str(name))

    def pictures(self, book: Book | None = None, *, initials: bool = False, hidden: bool = False) -> Iterator[Picture]:
        for one in [book] if book else self.books(hidden=hidden):
            every = reads(all_pictures_of if hidden else pictures_of)(self, one.id)
            yield from (picture for picture in every if initials or picture.type != INITIAL)

    def picture(self, picture_id: int) -> Picture:
        picture = reads(any_picture)(self, picture_id) if 0 < picture_id < 2**31 else None
        return found(picture, f"There is no picture {picture_id}. `frontispiece pictures` lists them.")

    def representative(self, book: Book) -> list[PageCrop]:
        return reads(chosen_pages)(self, [book.id])[book.id]

    def image(self, subject: Page | PageCrop, size: int = DISPLAY_SIDE) -> Image.Image:
        side = IMAGE_SIDE.parse(size)
        with self.catalogue().reading() as connection:
            crop = page_crop(connection, Framing(subject.id, WHOLE)) if isinstance(subject, Page) else subject
            return crop_image(connection, found(crop, f"{subject.name} has no stored image."), side)

    def search(
        self,
        words: str,
        *,
        collection: str | None = None,
        book: Book | None = None,
        type: str | None = None,
        open_rights: bool = False,
        limit: int = 20,
    ) -> Matches:
        filters, limit = self._filters(collection, book, type, open_rights), RESULTS.parse(limit)
        meaning = searching.meaning_of(self, words)
        with self.catalogue().reading() as connection:
            return searching.pictures_by_words(self, connection, (words, meaning), *filters, 0, limit)

    def similar(
        self,
        subject: Picture | Image.Image | str | os.PathLike[str],
        *,
        collection: str | None = None,
        book: Book | None = None,
        type: str | None = None,
        open_rights: bool = False,
        limit: int = 20,
    ) -> Matches:
        filters, limit = self._filters(collection, book, type, open_rights), RESULTS.parse(limit)
        if isinstance(subject, Picture):
            with self.catalogue().reading() as connection:
                return searching.pictures_like(self, connection, subject, *filters, limit)
        file = to_png(subject.convert("RGBA")) if isinstance(subject, Image.Image) else Path(subject)
        likeness = searching.likeness_of(self, searching.image_to_search_by(file))
        with self.catalogue().reading() as connection:
            return searching.pictures_like_image(self, connection, likeness, *filters, limit)

    def _filters(
        self, collection: str | None, book: Book | None, type: str | None, open_rights: bool
    ) -> tuple[BookFilter, PictureFilter]:
        within = None if collection is None else reads(find_collection)(self, collection).id
        wanted = PictureFilter(book.id if book else None, type and one_of(*PICTURE_TYPES).parse(type))
        return BookFilter(collection=within, open_rights=open_rights), wanted

    def rank(
        self,
        *books: Book,
        collection: str | None = None,
        count: int | None = None,
        variety: float | None = None,
        method: str | None = None,
        cover: str | None = None,
        prefer: str | Sequence[str] | None = None,
        avoid: str | Sequence[str] | None = None,
        reset: bool = False,
        dry_run: bool = False,
    ) -> list[Ranked]:
        given = {"count": count, "variety": variety, "method": method, "cover": cover, "prefer": prefer, "avoid": avoid}
        ranking, report = with_options(self, ranking_of(self, books, collection), given, reset)
        if report:
            self.notify(report)
        return list(rank_books(self.catalogue(), ranking, dry_run))

    def undo_ranking(self, *books: Book, collection: str | None = None, dry_run: bool = False) -> list[Ranked]:
        return undo_ranking(self.catalogue(), ranking_of(self, books, collection), dry_run)

    def curator(self, name: str | None = None) -> Curator:
        return Curator(self, name or local_user("Python"))

    def decisions(self, book: Book | None = None) -> list[Decision]:
        return reads(log)(self, book.id if book else None)

    def _scope(self, books: Iterable[Book] | None, changed_since: datetime | None) -> Scope:
        return Scope(
            None if books is None else frozenset(book.id for book in books), changed_since and in_utc(changed_since)
        )

    def export(
        self,
        form: Literal["json", "csv"],
        *,
        books: Iterable[Book] | None = None,
        changed_since: datetime | None = None,
        name_by: str = "id",
    ) -> Iterator[str]:
        return exporting.export_text(self, form, self._scope(books, changed_since), COVER_NAMES.parse(name_by))

    def export_files(
        self,
        form: Literal["covers", "iiif", "manifests", "pictures", "labels"],
        out: str | os.PathLike[str],
        *,
        books: Iterable[Book] | None = None,
        base_url: str | None = None,
        size: int = DISPLAY_SIDE,
        aspect: float | None = None,
        changed_since: datetime | None = None,
        initials: bool = False,
        name_by: str = "id",
    ) -> exporting.FolderExport:
        scope, side, name_by = self._scope(books, changed_since), IMAGE_SIDE.parse(size), COVER_NAMES.parse(name_by)
        return exporting.export_files(self, form, Path(out), scope, base_url, side, aspect, initials, name_by)
