"""From what a person asks of `rank` to a ranking that needs no model."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from manuscripts.curation.learning import learn_taste
from manuscripts.curation.ranking import Ranking
from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.selection import LEARNED, SelectionOptions, phrases_in
from manuscripts.library.settings import OPTION_TYPES
from manuscripts.library.workspace import Workspace, reads
from manuscripts.store.collections import find_collection
from manuscripts.store.shelf.listing import book_ids
from manuscripts.store.staff.rankings import vectors_named


def ranking_of(library: Workspace, books: Sequence[Book], collection: str | None) -> Ranking:
    """With neither books nor a collection, it is of the whole library."""
    ids = [book.id for book in books]
    if books and collection is None:
        return Ranking(list(dict.fromkeys(ids)), [])
    within = None if collection is None else reads(find_collection)(library, collection).id
    return Ranking(list(dict.fromkeys(ids + reads(book_ids)(library, BookFilter(collection=within)))), [within])


def with_options(
    library: Workspace, ranking: Ranking, given: Mapping[str, Any], reset: bool = False
) -> tuple[Ranking, str | None]:
    """An option that is None stays as it is. The sentence says how good a learned method is."""
    changes = {name: OPTION_TYPES[name].parse(value) for name, value in given.items() if value is not None}
    preferred, avoided = (phrases_in(changes.get(name, "")) for name in ("prefer", "avoid"))
    if both := set(preferred) & set(avoided):
        raise FrontispieceError(f"{min(both)!r} cannot be both preferred and avoided.")
    known, report = reads(vectors_named)(library, preferred + avoided), None
    vectors = {phrase: library.query_model().words(phrase) for phrase in preferred + avoided if phrase not in known}
    if "method" in changes:
        changes["learned"] = None
    if changes.get("method") == LEARNED:
        learned = reads(learn_taste)(library, next(iter(ranking.scopes), None))
        changes["learned"], vectors[learned.name], report = learned.name, learned.weights, learned.summary
    return replace(ranking, changes=(asdict(SelectionOptions()) if reset else {}) | changes, vectors=vectors), report
