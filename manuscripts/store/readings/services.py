"""Saving what an image's info.json says: of a login, of its terms and of its largest size."""

from dataclasses import asdict

from sqlalchemy import Connection, bindparam, select

from manuscripts.domain.books import Access, Book
from manuscripts.domain.errors import ReadError
from manuscripts.domain.pages import Recheck, Status
from manuscripts.domain.provenance.credentials import Redaction
from manuscripts.domain.provenance.descriptions import PageImage
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.text import storable
from manuscripts.iiif.image_info import ImageInfo
from manuscripts.store.books import get_book, touch
from manuscripts.store.database.schema import books, pages
from manuscripts.store.readings.describing import update_book


def pages_with_services(connection: Connection, book_id: str) -> dict[int, PageImage]:
    """In reading order."""
    query = select(pages.c.id, pages.c.image).filter_by(book_id=book_id).where(pages.c.position.is_not(None))
    rows = connection.execute(query.order_by(pages.c.position))
    return {page_id: PageImage.from_json(image) for page_id, image in rows if image and "service" in image}


def restrict(connection: Connection, book_id: str) -> None:
    if get_book(connection, book_id):
        update_book(connection, book_id, access_controlled=True)


def save_access(connection: Connection, book_id: str, error: ReadError | None) -> None:
    """After a failure the book stays as it was: withheld if it is new."""
    unchecked = connection.scalar(select(books.c.access).filter_by(id=book_id)) == Access.UNCHECKED
    values: dict[str, object] = {"access": Access.CHECKED, "access_failure": None}
    if error:
        values = {"access_failure": [error.cause, storable(str(error))] if unchecked else None}
    elif unchecked:
        touch(connection, book_id)
    connection.execute(books.update().filter_by(id=book_id).values(values))


def save_info(connection: Connection, book_id: str, page_id: int, info: ImageInfo | None, sample: bool = False) -> None:
    """`info` is None for an image that has none. A `sample` also speaks for the pages whose own has not been read."""
    book, row = get_book(connection, book_id), connection.execute(select(pages).filter_by(id=page_id)).first()
    if book is None or row is None:
        return
    if info and info.needs_login:
        restrict(connection, book_id)
    terms = Redaction(book.secrets).terms(info.terms) if info else Terms()
    limits = list(info.size_limits) if info and any(info.size_limits) else None
    values = {"served_terms": asdict(terms), "size_limits": limits, "info_due": False}
    connection.execute(pages.update().filter_by(id=page_id).values(values))
    if row.info_due and row.status == Status.SCORED and row.recheck != Recheck.WANTED:
        connection.execute(pages.update().filter_by(id=page_id).values(failure_cause=None, failure=None, refusals=0))
    revised = terms != Terms.from_json(row.served_terms)
    if revised or limits != row.size_limits:
        touch(connection, book_id)
    if sample or (revised and not row.info_due):
        stated = Terms.from_json(row.stated_terms)
        adds = (stated | terms).within(book.about.terms) != stated.within(book.about.terms)
        _tell_the_others(connection, book, page_id, limits, adds, revised and row.served_terms is not None)


def _tell_the_others(
    connection: Connection, book: Book, page_id: int, limits: list[int | None] | None, adds: bool, revised: bool
) -> None:
    """Reading every info.json doubles the requests, so it is done only where one adds to the manifest's terms."""
    others = pages.update().where(pages.c.book_id == book.id, pages.c.id != page_id)
    unread = others.where(pages.c.served_terms.is_(None))
    if limits:
        connection.execute(unread.values(size_limits=limits))
    if (adds or revised) and (page_ids := pages_with_services(connection, book.id)):
        due = (others if revised else unread).where(pages.c.id == bindparam("page")).values(info_due=True)
        connection.execute(due, [{"page": one} for one in page_ids])
