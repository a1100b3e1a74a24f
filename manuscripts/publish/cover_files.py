"""Each book's cover as a file, named by its id or by the catalogue's."""

from collections import Counter
from functools import partial
from urllib.parse import quote

from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.domain.limits import DISPLAY_SIDE
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.scope import Scope
from manuscripts.publish.thumbnails import thumbnail
from manuscripts.publish.versions import book_version
from manuscripts.store.selections import chosen_pages

LONGEST_NAME = 200
WITHDRAWN_FILE = "withdrawn.csv"


class CoverNames:
    def __init__(self, connection: Connection, name_by: str) -> None:
        self.field = name_by.replace("-", "_")
        others = () if name_by == "id" else Scope().books(connection, "on shelf")
        self.uses = Counter(self._stem(book).casefold() for book in others)  # Some disks do not tell a from A.

    def _stem(self, book: Book) -> str:
        stem = quote(getattr(book, self.field) or "", safe="").replace("~", "%7E")
        return f"%2E{stem[1:]}" if stem.startswith(".") else stem

    def obstacle(self, book: Book) -> str | None:
        stem, called = self._stem(book), self.field.replace("_", " ")
        if not 0 < len(stem) <= LONGEST_NAME:
            return f"its {called} is too long for a file's name" if stem else f"it has no {called}"
        return (
            f"other books have its {called}, {getattr(book, self.field)!r}" if self.uses[stem.casefold()] > 1 else None
        )

    def of(self, book: Book) -> str | None:
        return None if self.obstacle(book) else f"{self._stem(book)}.jpg"


def put_cover(
    connection: Connection,
    out: ExportFolder,
    name: str,
    book: Book,
    side: int = DISPLAY_SIDE,
    aspect: float | None = None,
) -> None:
    for cover in chosen_pages(connection, [book.id])[book.id][:1]:
        make = partial(thumbnail, connection, cover, side, aspect)
        out.put_image(name, (cover.look, side, aspect), make, book.terms_of(cover))


def export_covers(
    connection: Connection, out: ExportFolder, scope: Scope, side: int, aspect: float | None, name_by: str
) -> None:
    names = CoverNames(connection, name_by)
    for book in scope.books(connection, "on shelf", lambda book: out.holds(names.of(book))):
        if name := names.of(book):
            put = partial(put_cover, connection, out, name, book, side, aspect)
            out.put_group(book.id, (book_version(book), name, side, aspect), put)
        else:
            out.left_out[book.id] = names.obstacle(book) or ""
    if scope.changed_since and (withdrawn := scope.withdrawn(connection)):
        out.put_text(WITHDRAWN_FILE, "\r\n".join(["id", *withdrawn, ""]))
    out.finish()
