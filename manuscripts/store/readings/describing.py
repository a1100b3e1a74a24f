"""A book's description: its source's, then what lists say, then what librarians have decided."""

import re
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, bindparam, select

from manuscripts.domain.clock import now
from manuscripts.domain.provenance.descriptions import About
from manuscripts.domain.provenance.facts import FIELDS, TIES, Facts, with_facts
from manuscripts.domain.text import folded, without_markup
from manuscripts.store.database.schema import books, decisions, descriptions
from manuscripts.store.shelf.search import name_words, search_text

DESCRIPTION = select(books, descriptions).join(descriptions).where(books.c.id == bindparam("book"))
EDITS = select(*decisions.c["action", "value", "standing"]).where(
    decisions.c.book_id == bindparam("book"), decisions.c.action.in_(list(FIELDS))
)
FOR_SEARCHING = {"names", "search_text"}  # No export has them, so they do not date a book.


def titles(label: str) -> dict[str, str]:
    title = folded(without_markup(label)[:200]).lstrip("[(\"' ")
    return {"label": label, "sort_label": re.sub(r"\d+", lambda digits: digits[0].zfill(8), title)[:400]}


def stated_of(connection: Connection, book_id: str) -> tuple[str, About, Facts]:
    """The source's label and description, and what lists have said."""
    row = connection.execute(DESCRIPTION, {"book": book_id}).one()
    return row.source_label, About(**row.source_about), row.listed


def follow_edits(connection: Connection, book_id: str) -> None:
    if connection.execute(EDITS, {"book": book_id}).first():
        update_book(connection, book_id)


def _described(row: dict[str, Any], facts: Facts) -> dict[str, Any]:
    about, label = with_facts(About(**row["source_about"]), facts), facts.get("title") or row["source_label"]
    ties, translations = {name: facts.get(name) or None for name in TIES}, row["translations"]
    names = [name for name in (ties["shelfmark"], ties["record_id"], label, *translations.get("labels", ())) if name]
    text = search_text(names, about, [*translations.get("texts", ()), about.date or ""])
    return titles(label) | ties | {"about": asdict(about), "names": name_words(names), "search_text": text}


def update_book(connection: Connection, book_id: str, **values: Any) -> None:
    """Set columns of `books` or `descriptions`, and all that follows from them. Only a real change dates the book."""
    row = connection.execute(DESCRIPTION, {"book": book_id}).one()._asdict()
    edits = {
        action: value["text"] for action, value, standing in connection.execute(EDITS, {"book": book_id}) if standing
    }
    wanted = values | _described(row | values, (row | values)["listed"] | edits)
    changed = {name: value for name, value in wanted.items() if value != row[name]}
    if changed.keys() - FOR_SEARCHING:
        changed["changed_at"] = now()
    for key in (books.c.number, descriptions.c.book_number):
        if own := {name: value for name, value in changed.items() if name in key.table.c}:
            connection.execute(key.table.update().where(key == row["number"]).values(own))
