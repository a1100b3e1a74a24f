"""Reading pages, with their working images and analyses."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, bindparam, func, or_, select

from cropping.boxes import Box
from manuscripts.domain.analysis import Analysis, Embedding, Kind, Parts, Region
from manuscripts.domain.books import Book
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.pages import Doubt, Page, Recheck, Status
from manuscripts.domain.provenance.descriptions import CanvasExtras, LocalFile, PageImage, Size, SizeLimits
from manuscripts.domain.provenance.rights import Terms
from manuscripts.store.books import has_source
from manuscripts.store.database.schema import analyses, books, maps, pages, working_images
from manuscripts.store.visibility import page_is_hidden

IN_SOURCE = pages.c.position.is_not(None)
PAGES = select(pages, analyses).outerjoin(analyses).order_by(pages.c.position)
PAGE = PAGES.where(pages.c.id == bindparam("page"))
WORKING_IMAGE = select(working_images.c.jpeg).where(working_images.c.page_id == bindparam("page"))
POSITIONS = select(pages.c.id, pages.c.position).where(pages.c.id.in_(bindparam("pages")), IN_SOURCE)
TERMS = (
    select(*pages.c["id", "stated_terms", "served_terms"])
    .where(pages.c.book_id == bindparam("book"), pages.c.stated_terms.is_not(None) | pages.c.served_terms.is_not(None))
    .where(pages.c.position + 0 >= 0)
)  # in the source, but said so that the index of pages with terms is the one to use
ANALYSES = (
    select(analyses).join(pages).where(pages.c.book_id == bindparam("book"), IN_SOURCE).order_by(pages.c.position)
)
SOME_ANALYSES = ANALYSES.where(analyses.c.kind.in_(bindparam("kinds")) | pages.c.id.in_(bindparam("pages")))


class UnfinishedPage(NamedTuple):
    id: int
    address: str | None
    refusals: int
    has_image: bool
    needs_host: bool  # for its image, its info.json or a recheck
    needs_analysis: bool


def _size(saved: list[int] | None) -> Size | None:
    return (saved[0], saved[1]) if saved else None


def own_terms(stated: Any, served: Any) -> Terms:
    return Terms.from_json(stated) | Terms.from_json(served)


def _regions(saved: list[Any]) -> tuple[Region, ...]:
    return tuple(Region(Box(*region["box"]), region["score"]) for region in saved)


def _analysis(*row: Any) -> Analysis:
    version, kind, crop, regions, parts, vector, initials, judged = row
    embedding = Embedding(version, vector)
    return Analysis(
        version, Kind(kind), Box(*crop), _regions(regions), Parts(**parts), embedding, _regions(initials), judged
    )


def _page(row: Any) -> Page:
    return Page(
        row.id,
        row.book_id,
        row.position,
        row.listing,
        row.label,
        row.canvas_id,
        _size(row.canvas_size),
        PageImage.from_json(row.image) if row.image else None,
        _size(row.full_size),
        Status(row.status),
        row.failure_cause,
        row.failure,
        row.image_key,
        row.recheck and Recheck(row.recheck),
        row.withheld and Doubt(row.withheld),
        own_terms(row.stated_terms, row.served_terms),
        SizeLimits(*row.size_limits or ()),
        row.info_due,
        CanvasExtras.from_json(row.extras),
        _analysis(*row[-8:]) if row.model_version else None,
    )


def _where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Page]:
    return [_page(row) for row in connection.execute(PAGES.where(*conditions))]


def pages_of(connection: Connection, book_id: str) -> list[Page]:
    """In reading order."""
    return _where(connection, pages.c.book_id == book_id, IN_SOURCE)


def get_page(connection: Connection, page_id: int) -> Page | None:
    return next(map(_page, connection.execute(PAGE, {"page": page_id}).all()), None)


def page_in_book(connection: Connection, book_id: str, page_id: int, public: bool = True) -> Page | None:
    conditions = [pages.c.id == page_id, pages.c.book_id == book_id, IN_SOURCE, *[~page_is_hidden()] * public]
    return next(iter(_where(connection, *conditions)), None)


def any_page_of(connection: Connection, book_id: str, page_id: int) -> Page | None:
    """Hidden or departed, too."""
    return next(iter(_where(connection, pages.c.id == page_id, pages.c.book_id == book_id)), None)


def analyses_of(
    connection: Connection, book_id: str, kinds: Collection[Kind] = (), page_ids: Sequence[int] = ()
) -> list[tuple[int, Analysis]]:
    """In reading order: of these kinds and these pages, or with no kinds of every page."""
    wanted = {"book": book_id, "kinds": list(kinds), "pages": list(page_ids)}
    return [
        (page_id, _analysis(*rest))
        for page_id, *rest in connection.execute(SOME_ANALYSES if kinds else ANALYSES, wanted).all()
    ]


def terms_of_pages(connection: Connection, book_id: str) -> dict[int, Terms]:
    """Of the few that have any of their own."""
    rows = connection.execute(TERMS, {"book": book_id})
    return {page_id: terms for page_id, stated, served in rows if (terms := own_terms(stated, served))}


def page_numbers(connection: Connection, page_ids: Sequence[int]) -> list[int]:
    """From 1, in the order given."""
    found = dict(connection.execute(POSITIONS, {"pages": list(page_ids)}).all())
    return [found[page_id] + 1 for page_id in page_ids if page_id in found]


def first_image(connection: Connection, book_id: str) -> PageImage | None:
    query = select(pages.c.image).where(pages.c.book_id == book_id, IN_SOURCE, pages.c.image.is_not(None))
    saved = connection.scalar(query.order_by(pages.c.position).limit(1))
    return PageImage.from_json(saved) if saved else None


def stored_identities(connection: Connection, book_id: str) -> set[tuple[str, int]]:
    """Of the pages that need no fetching."""
    query = select(pages.c.image_key, pages.c.occurrence).join(working_images).where(pages.c.book_id == book_id)
    return {(key, occurrence) for key, occurrence in connection.execute(query)}


def known_files(connection: Connection, source: str) -> dict[str, list[LocalFile]]:
    query = select(pages.c.image).join(books).where(has_source(source), IN_SOURCE).order_by(pages.c.position)
    files = defaultdict(list)
    for saved in connection.scalars(query):
        if saved and (file := PageImage.from_json(saved).file):
            files[file.path].append(file)
    return files


def unfinished_pages(connection: Connection, book_id: str, current: str) -> list[UnfinishedPage]:
    """An analysis counts if its model's version starts with `current`. Pages never tried come before failed ones."""
    version = analyses.c.model_version
    unscored = or_(version.is_(None), ~version.startswith(current, autoescape=True))
    to_recheck = and_(pages.c.recheck.is_not(None), pages.c.recheck.in_([Recheck.ROUTINE, Recheck.WANTED]))
    to_fetch = or_(working_images.c.page_id.is_(None), pages.c.info_due, to_recheck)
    query = (
        select(pages.c.id, pages.c.image, pages.c.refusals, working_images.c.page_id.is_not(None), to_fetch, unscored)
        .select_from(pages.outerjoin(working_images).outerjoin(analyses))
        .where(pages.c.book_id == book_id, IN_SOURCE, pages.c.status != Status.NO_IMAGE, or_(unscored, to_fetch))
        .order_by(pages.c.refusals, pages.c.position)
    )
    return [UnfinishedPage(row[0], PageImage.from_json(row[1]).address, *row[2:]) for row in connection.execute(query)]


def working_image(connection: Connection, page_id: int) -> bytes | None:
    jpeg: bytes | None = connection.scalar(WORKING_IMAGE, {"page": page_id})
    return jpeg


def saliency_map(connection: Connection, page_id: int) -> bytes | None:
    png: bytes | None = connection.scalar(select(maps.c.png).where(maps.c.page_id == page_id))
    return png


def departed_pages(connection: Connection, page_ids: Sequence[int]) -> list[Page]:
    return _where(connection, pages.c.id.in_(page_ids), ~IN_SOURCE)


def find_page(connection: Connection, book: Book, name: str) -> Page:
    """By its number from 1, or else by its name or label."""
    in_book = pages.c.book_id == book.id, IN_SOURCE
    count = connection.scalar(select(func.count()).where(*in_book)) or 0
    if name.isdecimal():
        if not 1 <= float(name) <= count:
            raise FrontispieceError(f"There is no page {name}: {book.label} has pages 1 to {count}.")
        return _where(connection, *in_book, pages.c.position == int(name) - 1)[0]
    every = pages_of(connection, book.id)
    named = [page for number, page in enumerate(every, 1) if name.lower() == f"page {number}"]
    named = named or [page for page in every if name in (page.label, page.name)]
    if len(named) != 1:
        raise FrontispieceError(f"{len(named)} pages are labelled {name!r}. Give a number from 1 to {count}.")
    return named[0]


def image_addresses(connection: Connection, page_ids: Sequence[int]) -> dict[int, str | None]:
    found: dict[int, str | None] = {}
    for start in range(0, len(page_ids), 5000):
        query = select(pages.c.id, pages.c.image).where(pages.c.id.in_(page_ids[start : start + 5000]))
        found |= {page_id: image and PageImage.from_json(image).address for page_id, image in connection.execute(query)}
    return found


def unjudged_pages(connection: Connection, book_id: str) -> list[tuple[int, Analysis]]:
    rows = connection.execute(ANALYSES.where(~analyses.c.judged), {"book": book_id})
    return [(page_id, _analysis(*rest)) for page_id, *rest in rows]
