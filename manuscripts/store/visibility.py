from sqlalchemy import ColumnElement, and_, exists, or_

from manuscripts.store.database.schema import books, decisions


def is_public() -> ColumnElement[bool]:
    """The one test of whether patrons may see a book: not hidden, and released if its source restricts access."""

    def decided(action: str) -> ColumnElement[bool]:
        standing = decisions.c.book_id == books.c.id, decisions.c.withdrawn_at.is_(None)
        return exists().where(decisions.c.action == action, *standing).correlate(books)

    return and_(~decided("hide"), or_(~books.c.access_controlled, decided("release")))
