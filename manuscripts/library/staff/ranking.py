"""Ranking from the site: a collection's options, and what others would change."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.ranking import rank_books
from manuscripts.domain.errors import found
from manuscripts.domain.selection import Ranked
from manuscripts.library.patrons import Screen
from manuscripts.library.ranking import ranking_of, with_options
from manuscripts.library.workspace import Workspace, reads
from manuscripts.store.collections import list_collections
from manuscripts.store.staff.rankings import shared_options

PREVIEWED_BOOKS, SHOWN_BOOKS = 200, 30


@reads
def taste_screen(connection: Connection, collection_id: int | None) -> Screen:
    collections = {one.id: one.label for one in list_collections(connection)}
    found(collections if collection_id in (None, *collections) else None, "There is no such collection.")
    return {"collections": collections, "options": shared_options(connection, collection_id)}


def changed_first(results: list[Ranked], most: int) -> tuple[list[Ranked], int]:
    """Of the books that change, those with a new cover come first."""
    changed = [ranked for ranked in results if ranked.before != ranked.after]
    return sorted(changed, key=lambda ranked: ranked.before[:1] == ranked.after[:1])[:most], len(changed)


def rank_from_form(library: Workspace, collection: str | None, given: Mapping[str, Any], dry_run: bool) -> Screen:
    """A preview takes a spread of the books, so that it is quick in a library of any size."""
    ranking, report = with_options(library, ranking_of(library, (), collection), given)
    books = len(ranking.book_ids)
    if dry_run:
        step = max(1, books // PREVIEWED_BOOKS)
        ranking = replace(ranking, book_ids=list(islice(ranking.book_ids, 0, step * PREVIEWED_BOOKS, step)))
    changed, total = changed_first(list(rank_books(library.catalogue(), ranking, dry_run)), SHOWN_BOOKS)
    return {"changed": changed, "total": total, "tried": len(ranking.book_ids), "of_books": books, "report": report}
