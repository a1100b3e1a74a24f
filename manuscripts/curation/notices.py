"""What a librarian must be told about a book: what is withheld and why, and a cover that could not be kept."""

from collections import Counter

from sqlalchemy import Connection

from manuscripts.domain.books import Access, Book, BookFilter
from manuscripts.domain.pages import Doubt, Page
from manuscripts.domain.text import counted
from manuscripts.store.books import each_book, get_book
from manuscripts.store.pages import departed_pages, get_page
from manuscripts.store.readings.withheld import withheld_pages
from manuscripts.store.selections import chosen_pages
from manuscripts.store.shelf.listing import book_ids
from manuscripts.store.staff.decisions import decisions_on

WITHHOLDING = BookFilter(state="withholding")


def why_hidden(connection: Connection, book: Book) -> str | None:
    if not book.hidden:
        return None
    if book.withdrawn:
        return "withdrawn, because its source is gone"
    if decisions_on(connection, book.id).book_hidden:
        return "hidden by a librarian"
    if book.access_controlled:
        return "hidden, because its source restricts access"
    if book.access == Access.UNCHECKED:
        return "withheld until an image's info.json has told whether its source restricts access"
    return "hidden until its cover is reviewed"


def missing_hidden_pages(connection: Connection, book: Book) -> list[Page]:
    return departed_pages(connection, list(decisions_on(connection, book.id).with_something_hidden))


def withheld_notices(connection: Connection, book: Book) -> list[str]:
    doubts = Counter(withheld_pages(connection, book.id).values())
    missing = missing_hidden_pages(connection, book) if doubts else []
    labels = ", ".join(repr(page.label) for page in missing[:5] if page.label)
    which = labels and f" (labelled {labels})"
    reasons = {
        Doubt.UNCOMPARED: "not yet fetched and compared with what is hidden",
        Doubt.UNACCOUNTED: f"a hidden page{which} is unaccounted for, and could be among them",
        Doubt.REPEAT: "the same scan as a hidden page",
    }
    return [f"{counted(count, 'page')} withheld: {reasons[doubt]}." for doubt, count in doubts.items()]


def kept_from_patrons(connection: Connection, book: Book) -> list[str]:
    return [f"The book is {why_hidden(connection, book)}."] * book.hidden + withheld_notices(connection, book)


def books_withholding(connection: Connection, limit: int | None = None) -> list[tuple[Book, list[str]]]:
    """Those in which something is withheld that nobody hid, each with the reasons."""
    found = each_book(connection, book_ids(connection, WITHHOLDING, limit=limit))
    return [(book, kept_from_patrons(connection, book)) for book in found]


def lapsed_cover(connection: Connection, book: Book) -> str | None:
    decided = decisions_on(connection, book.id)
    if book.reviewed or not decided.wanted or not (page := get_page(connection, decided.wanted[0])):
        return None
    if page.index is None:
        fate = "is no longer in the source"
    else:
        fate = "is excluded" if page.id in decided.excluded else "is withheld" if page.withheld else "is hidden"
    return f"The cover that a librarian chose, {page.name}, {fate}. The book is back in the review queue."


def standing_of(connection: Connection, book_id: str) -> str:
    """What patrons see of a book, as a sentence."""
    book, chosen = get_book(connection, book_id), chosen_pages(connection, [book_id])[book_id]
    if book is None:
        return "The book has been removed."
    cover = f"the cover is {chosen[0].name}" if chosen else "there is no cover"
    decided, notices = decisions_on(connection, book_id), withheld_notices(connection, book)
    if partly_hidden := decided.hidden - decided.wholly_hidden:
        notices.append(f"{counted(len(partly_hidden), 'page')} withheld for holding a hidden picture.")
    return " ".join([f"The book is {why_hidden(connection, book) or 'public'}; {cover}.", *notices])
