"""What patrons may see. Every page, image, feed and public export asks here."""

from functools import cache

from sqlalchemy import ColumnElement, and_, exists, or_, select, true

from manuscripts.domain.books import Access
from manuscripts.store.database.schema import books, decisions, pages


@cache
def is_public() -> ColumnElement[bool]:
    """One that nobody hid or withdrew. If it is restricted, might be, or was held, a curator must have let it out."""

    def decided(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        return exists().where(decisions.c.book_id == books.c.id, *conditions).correlate(books)

    action, standing, whole_book = decisions.c.action, decisions.c.standing, decisions.c.page_id.is_(None)
    hidden = select(decisions.c.book_id).where(action == "hide", standing, whole_book)
    releasing = or_(action == "release", action == "vouch")
    publishing = or_(action == "pin", releasing, and_(whole_book, action == "show"))
    return and_(
        books.c.id.not_in(hidden),
        books.c.withdrawn_at.is_(None),
        or_(~books.c.access_controlled, decided(action == "release", standing)),
        or_(books.c.access != Access.UNCHECKED, decided(releasing, standing)),
        or_(~books.c.held, decided(publishing, decisions.c.undone_at.is_(None))),
    )


@cache
def page_is_hidden(wholly: bool = False) -> ColumnElement[bool]:
    """A page that a curator hid, another use of its image, or one that is withheld because it might be that page.

    So is one that holds a hidden picture, but not `wholly`: its pictures that are clear of that one may be shown.
    """
    hidden = pages.alias("hidden")
    shows_a_hidden_image = (
        exists()
        .where(decisions.c.book_id == pages.c.book_id, decisions.c.action == "hide", decisions.c.standing)
        .where(hidden.c.id == decisions.c.page_id, hidden.c.image_key == pages.c.image_key)
        .where(or_(decisions.c.picture_id.is_(None), hidden.c.id != pages.c.id) if wholly else true())
        .correlate(pages)
    )
    return or_(pages.c.withheld.is_not(None), shows_a_hidden_image)
