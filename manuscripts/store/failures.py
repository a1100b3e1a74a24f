"""What could not be read, and why."""

from dataclasses import dataclass

from sqlalchemy import Connection, and_, exists, or_, select, union

from manuscripts.domain.books import Access
from manuscripts.domain.errors import ReadError
from manuscripts.domain.pages import Recheck, Status
from manuscripts.domain.provenance.credentials import masked
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.text import page_name, storable
from manuscripts.store.books import source_key
from manuscripts.store.database.catalogue import put
from manuscripts.store.database.schema import analyses, book_sources, books, crops, pages, selections, source_failures
from manuscripts.store.display_crops import SHOWN, is_current, is_sharp
from manuscripts.store.visibility import is_public


@dataclass(frozen=True)
class Failure:
    cause: str
    what: str  # "source", "info.json", "page" or "crop"
    source: str
    book_id: str | None
    index: int | None
    label: str | None
    message: str

    @property
    def subject(self) -> str:
        if self.index is None:
            return "The source" if self.what == "source" else "The images' info.json"
        return ("The crop of " if self.what == "crop" else "") + page_name(self.label, self.index)


def save_source_failure(connection: Connection, reference: Reference, error: ReadError) -> None:
    values = {"source": reference.source, "reference": reference.to_json(), "failure": storable(str(error))}
    put(connection, source_failures, source_key=source_key(reference.source), cause=error.cause, **values)


def forget_source_failures(connection: Connection, source: str | None = None) -> int:
    query = source_failures.delete()
    return connection.execute(query if source is None else query.filter_by(source_key=source_key(source))).rowcount


def failed_sources(connection: Connection) -> list[Reference]:
    return [Reference.from_json(*row) for row in connection.execute(select(*source_failures.c["source", "reference"]))]


def unfinished_books(connection: Connection) -> list[str]:
    waiting = pages.c.status.in_([Status.PENDING, Status.FAILED]) | pages.c.info_due
    waiting |= pages.c.recheck.in_([Recheck.ROUTINE, Recheck.WANTED])
    unselected = pages.c.status == Status.SCORED, pages.c.book_id.not_in(select(selections.c.book_id))
    queries = (
        select(pages.c.book_id).where(waiting, pages.c.position.is_not(None)),
        select(pages.c.book_id).where(*unselected),
        select(pages.c.book_id).join(analyses).where(~analyses.c.judged, pages.c.position.is_not(None)),
        *(select(table.c.book_id).where(~is_sharp(table)) for table in SHOWN),
        select(books.c.id).where(books.c.access != Access.CHECKED),
    )
    withdrawn = set(connection.scalars(select(books.c.id).where(books.c.withdrawn_at.is_not(None))))
    return [book_id for book_id in connection.scalars(union(*queries)) if book_id not in withdrawn]


def list_failures(connection: Connection, book_id: str | None = None) -> list[Failure]:
    wanted = [books.c.id == book_id] if book_id else []
    of_books = source_failures.outerjoin(book_sources, book_sources.c.source_key == source_failures.c.source_key)
    sources = select(source_failures, books.c.id).select_from(of_books.outerjoin(books)).where(*wanted)
    found = [(row.cause, "source", row.source, row.id, None, None, row.failure) for row in connection.execute(sources)]
    unchecked = select(*books.c["source", "id", "access_failure"]).where(books.c.access_failure.is_not(None), *wanted)
    unchecked = unchecked.where(books.c.scored_count > 0)  # or else its pages' failures say it all
    found += [
        (cause, "info.json", source, one, None, None, message)
        for source, one, (cause, message) in connection.execute(unchecked.where(~is_public()))
    ]
    crop_is_shown = or_(*(exists().where(is_current(table)).correlate(crops) for table in SHOWN))
    for what, table, origin in (
        ("page", pages, pages.join(books)),
        ("crop", crops, pages.join(books).join(crops, and_(crops.c.page_id == pages.c.id, crop_is_shown))),
    ):
        query = (
            select(table.c.failure_cause, books.c.source, books.c.id, pages.c.position, pages.c.label, table.c.failure)
            .select_from(origin)
            .where(table.c.failure.is_not(None), pages.c.position.is_not(None), *wanted)
            .order_by(books.c.sort_label, books.c.id, pages.c.position)
        )
        rows = dict.fromkeys(connection.execute(query))
        found += [
            (cause, what, source, one, index, label, message) for cause, source, one, index, label, message in rows
        ]
    return [
        Failure(cause, what, masked(source), one, index, label, masked(message))
        for cause, what, source, one, index, label, message in found
    ]
