"""What could not be read, and why."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, select, union

from manuscripts.errors import ReadError
from manuscripts.sources.references import Reference
from manuscripts.store.database.library import put
from manuscripts.store.database.schema import books, crops, pages, selections, source_failures
from manuscripts.store.display_crops import is_current, is_sharp
from manuscripts.store.records import Status
from manuscripts.text import storable


@dataclass(frozen=True)
class Failure:
    cause: str
    what: str  # "source", "page" or "crop"
    source: str
    book_id: str | None
    index: int | None
    label: str | None
    message: str


def save_source_failure(connection: Connection, reference: Reference, error: ReadError) -> None:
    saved = {
        "is_path": isinstance(reference.location, Path),
        "trusted": sorted(reference.trusted),
        "collections": reference.collections,
        "record_id": reference.record_id,
        "shelfmark": reference.shelfmark,
        "continues": reference.continues,
    }
    failure = storable(str(error))
    put(connection, source_failures, source=reference.source, reference=saved, cause=error.cause, failure=failure)


def forget_source_failures(connection: Connection, source: str | None = None) -> int:
    query = source_failures.delete()
    return connection.execute(query if source is None else query.where(source_failures.c.source == source)).rowcount


def failed_sources(connection: Connection) -> list[Reference]:
    return [
        Reference(
            Path(source) if saved["is_path"] else source,
            frozenset(saved["trusted"]),
            tuple(saved["collections"]),
            saved["record_id"],
            saved["shelfmark"],
            saved["continues"],
        )
        for source, saved in connection.execute(select(source_failures.c.source, source_failures.c.reference))
    ]


def unfinished_books(connection: Connection) -> list[str]:
    unscored = pages.c.status.in_([Status.PENDING, Status.FAILED]), pages.c.position.is_not(None)
    unselected = pages.c.status == Status.SCORED, pages.c.book_id.not_in(select(selections.c.book_id))
    queries = select(pages.c.book_id).where(*unscored), select(pages.c.book_id).where(*unselected)
    return list(connection.scalars(union(*queries, select(selections.c.book_id).where(~is_sharp(selections)))))


def list_failures(connection: Connection, book_id: str | None = None) -> list[Failure]:
    wanted = [books.c.id == book_id] if book_id else []
    found = [
        Failure(row.cause, "source", row.source, row.id, None, None, row.failure)
        for row in connection.execute(
            select(source_failures, books.c.id)
            .outerjoin(books, books.c.source == source_failures.c.source)
            .where(*wanted)
        )
    ]
    for what, table, origin in (
        ("page", pages, pages.join(books)),
        (
            "crop",
            crops,
            pages.join(books).join(selections, selections.c.page_id == pages.c.id).join(crops, is_current(selections)),
        ),
    ):
        query = (
            select(table.c.failure_cause, books.c.source, books.c.id, pages.c.position, pages.c.label, table.c.failure)
            .select_from(origin)
            .where(table.c.failure.is_not(None), pages.c.position.is_not(None), *wanted)
            .order_by(books.c.sort_label, books.c.id, pages.c.position)
        )
        found += [Failure(cause, what, *rest) for cause, *rest in connection.execute(query)]
    return found
