"""Finding books by words. All that knows how is here.

Both databases index trigrams, so a word is found inside another: after an Arabic or Hebrew prefix, and in scripts
that have no spaces.
"""

import re
import unicodedata
from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, and_, case, column, exists, false, select, table

from manuscripts.domain.provenance.descriptions import About
from manuscripts.domain.text import folded, storable, without_markup
from manuscripts.store.database.schema import books, descriptions

MOST_WORDS, LONGEST_QUERY, LONGEST_NAMES = 20, 1000, 400
TRIGRAM = 3
# One or two of these make a word. A space on either side makes each a trigram.
IDEOGRAPHS_AND_KANA = re.compile("[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")

search_index = table("search_index", column("rowid"), column("search_text"))


def _spaced(text: str) -> str:
    return IDEOGRAPHS_AND_KANA.sub(r" \g<0> ", text)


def _parts(text: str) -> list[str]:
    return "".join(" " if unicodedata.category(sign)[0] == "P" else sign for sign in text).split()


def _forms(word: str) -> list[str]:
    """Its parts between punctuation, and those run together, as in "Whistlers" or an acronym without its mark."""
    parts = [word] if word.isalnum() else _parts(word)
    return [*parts, "".join(parts)] if parts[1:] else parts


def search_text(names: Iterable[str], about: About, translations: Iterable[str]) -> str:
    described = [about.summary or "", *(entry["value"] for entry in about.metadata), *about.terms.credits]
    described += [*(one["label"] or "" for one in about.providers), *translations]
    text = folded("\n".join(map(without_markup, dict.fromkeys([*names, *described]))))
    # Each word once: a search for a common one would read all of its places.
    return _spaced(f" {' '.join(dict.fromkeys(form for word in text.split() for form in _forms(word)))} ")


def name_words(names: Iterable[str]) -> str:
    """Each word between spaces, and in its place, so that whole words and phrases can be told."""
    return " | ".join(["", *(" ".join(_parts(folded(without_markup(name)))) for name in names), ""])[:LONGEST_NAMES]


def words_in(query: str) -> list[str]:
    return _parts(folded(storable(query[:LONGEST_QUERY])))


def matches(connection: Connection, query: str) -> ColumnElement[bool]:
    """Every word occurs somewhere in the book's description, whatever its case and accents."""
    words = [_spaced(word) for word in words_in(query)[:MOST_WORDS]]
    indexed = [word for word in words if len(word) >= TRIGRAM and connection.dialect.name == "sqlite"]
    scanned = [descriptions.c.search_text.contains(word, autoescape=True) for word in words if word not in indexed]
    phrases = " ".join(f'"{word}"' for word in indexed)  # Quotation marks are punctuation, so none is inside.
    found = select(search_index.c.rowid).where(search_index.c.search_text.match(phrases))
    if scanned:
        found = select(descriptions.c.book_number).where(
            *[descriptions.c.book_number.in_(found)] * bool(indexed), *scanned
        )
    return books.c.number.in_(found) if words else false()


def closeness(query: str) -> ColumnElement[int]:
    """From 0, the best: a phrase in a title or shelfmark, whole words there, whole words anywhere, parts of a title."""
    words = words_in(query)[:MOST_WORDS] or [""]

    def has(text: ColumnElement[str], pieces: Iterable[str]) -> ColumnElement[bool]:
        return and_(*(text.contains(piece, autoescape=True) for piece in pieces))

    whole = [f" {word} " for word in words]
    tiers = [has(books.c.names, [f" {' '.join(words)} "]), has(books.c.names, whole)]
    if any(word.isdecimal() or len(word) < TRIGRAM for word in words):  # Others are seldom inside a word by chance.
        described = exists().where(descriptions.c.book_number == books.c.number, has(descriptions.c.search_text, whole))
        tiers.append(described)
    tiers.append(has(books.c.names, words))
    return case(*((tier, rank) for rank, tier in enumerate(tiers)), else_=len(tiers))
