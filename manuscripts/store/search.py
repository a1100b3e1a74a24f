"""Finding books by words. All that knows how is here."""

from sqlalchemy import ColumnElement, and_, true

from manuscripts.descriptions import About
from manuscripts.store.database.schema import books
from manuscripts.text import folded, storable, without_markup

MOST_WORDS = 20


def search_text(label: str, about: About, record_id: str | None, shelfmark: str | None) -> str:
    described = [about.summary or "", *(entry["value"] for entry in about.metadata)]
    return folded("\n".join([label, record_id or "", shelfmark or "", *map(without_markup, described)]))


def matches(query: str) -> ColumnElement[bool]:
    """Every word occurs somewhere in the book's description, whatever its case and accents."""
    words = folded(storable(query)).split()[:MOST_WORDS]
    return and_(true(), *(books.c.search_text.contains(word[:200], autoescape=True) for word in words))
