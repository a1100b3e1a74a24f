"""What patrons may see. Every page, image, feed and public export asks here."""

from functools import cache

from sqlalchemy import ColumnElement, and_, exists, or_, select

from manuscripts.store.database.schema import books, decisions, pages


@cache
def is_public() -> ColumnElement[bool]:
    """A book that is not hidden, is released if its source restricts access, and is reviewed if it was held back."""

    def decided(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        return exists().where(decisions.c.book_id == books.c.id, *conditions).correlate(books)

    action, whole_book = decisions.c.action, decisions.c.page_id.is_(None)
    hidden = select(decisions.c.book_id).where(action == "hide", decisions.c.standing, whole_book)
    released = decided(action == "release", decisions.c.standing)
    approving = or_(action == "pin", action == "order", and_(whole_book, or_(action == "show", action == "release")))
    reviewed = decided(approving, decisions.c.undone_at.is_(None))
    return and_(books.c.id.not_in(hidden), or_(~books.c.access_controlled, released), or_(~books.c.held, reviewed))


@cache
def page_is_hidden() -> ColumnElement[bool]:
    """A page that a curator hid, another use of its image, or a new image that has come in its place."""
    hidden = pages.alias("hidden")
    same_place = or_(
        hidden.c.canvas_id == pages.c.canvas_id, and_(hidden.c.canvas_id.is_(None), hidden.c.label == pages.c.label)
    )
    return (
        exists()
        .where(decisions.c.book_id == pages.c.book_id, decisions.c.action == "hide", decisions.c.standing)
        .where(hidden.c.id == decisions.c.page_id)
        .where(or_(hidden.c.image_key == pages.c.image_key, and_(pages.c.id > hidden.c.left_after, same_place)))
        .correlate(pages)
    )
