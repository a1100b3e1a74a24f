"""Finding books by words. All that knows how is here.

Both databases index trigrams, so a word is found inside another: after an Arabic or Hebrew prefix, and in scripts
that have no spaces.
"""

import re
import unicodedata

from sqlalchemy import ColumnElement, Connection, and_, column, false, select, table

from manuscripts.descriptions import About
from manuscripts.store.database.schema import books, descriptions
from manuscripts.text import folded, storable, without_markup

MOST_WORDS, LONGEST_QUERY = 20, 1000
TRIGRAM = 3
# One or two of these make a word. A space on either side makes each a trigram.
IDEOGRAPHS_AND_KANA = re.compile("[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")

search_index = table("search_index", column("rowid"), column("search_text"))


def _spaced(text: str) -> str:
    return IDEOGRAPHS_AND_KANA.sub(r" \g<0> ", text)


def search_text(label: str, about: About, record_id: str | None, shelfmark: str | None) -> str:
    described = [about.summary or "", *(entry["value"] for entry in about.metadata)]
    described += [(about.required_statement or {}).get("value", ""), *(one["label"] or "" for one in about.providers)]
    text = folded("\n".join([label, record_id or "", shelfmark or "", *map(without_markup, described)]))
    # Each word once: a search for a common one would read all of its places.
    return _spaced(" ".join(dict.fromkeys(text.split())))


def _words(query: str) -> list[str]:
    text = folded(storable(query[:LONGEST_QUERY]))
    return "".join(" " if unicodedata.category(sign)[0] == "P" else sign for sign in text).split()[:MOST_WORDS]


def matches(connection: Connection, query: str) -> ColumnElement[bool]:
    """Every word occurs somewhere in the book's description, whatever its case and accents."""
    words = [_spaced(word) for word in _words(query)]
    indexed = [word for word in words if len(word) >= TRIGRAM and connection.dialect.name == "sqlite"]
    scanned = [descriptions.c.search_text.contains(word, autoescape=True) for word in words if word not in indexed]
    phrases = " ".join(f'"{word}"' for word in indexed)  # Quotation marks are punctuation, so none is inside.
    found = select(search_index.c.rowid).where(search_index.c.search_text.match(phrases))
    if scanned:
        found = select(descriptions.c.book_number).where(
            *[descriptions.c.book_number.in_(found)] * bool(indexed), *scanned
        )
    return books.c.number.in_(found) if words else false()


def in_title(query: str) -> ColumnElement[bool]:
    return and_(*(books.c.sort_label.contains(word, autoescape=True) for word in _words(query) or [""]))
