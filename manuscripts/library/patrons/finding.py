"""Pictures from across the library: the wall, searches and subjects."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import Connection

from manuscripts.domain.books import BookFilter
from manuscripts.domain.errors import BadQuery, Busy, ModelMissing, found
from manuscripts.domain.pictures import Matches, PictureFilter, PictureMatch
from manuscripts.library import searching
from manuscripts.library.paging import Pager
from manuscripts.library.patrons import Screen
from manuscripts.library.patrons.pictures import books_of
from manuscripts.library.patrons.shelf import collections_to_offer, on_shelf
from manuscripts.library.workspace import Workspace
from manuscripts.search.subjects import by_subject, subject_headings, type_counts
from manuscripts.store.books import public_book
from manuscripts.store.shelf.listing import count_books
from manuscripts.store.shelf.pictures import count_pictures, wall_pictures

PICTURES_PER_PAGE, BESIDE_BOOKS = 60, 8


@dataclass(frozen=True)
class PictureQuery:
    among: BookFilter
    wanted: PictureFilter
    words: str = ""
    subject: str | None = None
    other_books: bool = False  # than that of the picture which they are to be like


class Found(NamedTuple):
    matches: Matches
    pager: Pager


def checked(connection: Connection, query: PictureQuery) -> PictureQuery:
    """A book that patrons cannot see is one that does not exist."""
    if query.wanted.book_id is None:
        return query
    return replace(query, wanted=replace(query.wanted, book_id=found(public_book(connection, query.wanted.book_id)).id))


def some_pictures(
    library: Workspace, connection: Connection, query: PictureQuery, meaning: searching.Meaning, page: int, size: int
) -> Found:
    query, offset = checked(connection, query), min((page - 1) * size, 2**31 - 1)
    filters = query.among, query.wanted
    if query.words:
        matches = searching.pictures_by_words(library, connection, (query.words, meaning), *filters, offset, size)
    elif query.subject:
        index = library.index.current(connection)
        matches = by_subject(connection, index, index.allowed(connection, *filters), query.subject, offset, size)
    else:
        pictures = wall_pictures(connection, *filters, offset, size)
        matches = Matches([PictureMatch(one, one.score) for one in pictures], count_pictures(connection, *filters), [])
    return Found(matches, Pager(page, size, matches.total))


def shown(connection: Connection, matches: Matches) -> Screen:
    return {"matches": matches, "books": books_of(connection, [one.picture for one in matches.best + matches.weaker])}


def wall_screen(library: Workspace, query: PictureQuery, page: int) -> Screen:
    """Without the model, alt texts are still searched."""
    meaning, notice = None, None
    try:
        meaning = searching.meaning_of(library, query.words) if query.words else None
    except ModelMissing as error:
        notice = error.for_patrons
    with library.catalogue().reading() as connection:
        collections = collections_to_offer(connection, query.among)
        matches, pager = some_pictures(library, connection, query, meaning, page, PICTURES_PER_PAGE)
        described = on_shelf(replace(query.among, words=query.words))
        return shown(connection, matches) | {
            "within": query.wanted.book_id and public_book(connection, query.wanted.book_id),
            "pager": pager,
            "collections": collections,
            "notice": notice or (query.words and searching.why_unsearchable(library, connection)),
            "described_books": query.words and count_books(connection, described),
        }


def beside_books(library: Workspace, among: BookFilter) -> Screen:
    """The first pictures for a search of the shelf, which waits only a moment for the model."""
    query, meaning, notice = PictureQuery(replace(among, words=""), PictureFilter(), among.words), None, None
    try:
        meaning = searching.meaning_of(library, query.words, if_ready=True)
    except Busy as error:
        return {"matches": searching.NOTHING, "notice": str(error), "may_come": True}
    except ModelMissing as error:
        notice = error.for_patrons
    except BadQuery as error:
        notice = str(error)
    with library.catalogue().reading() as connection:
        matches = some_pictures(library, connection, query, meaning, 1, BESIDE_BOOKS).matches
        return shown(connection, matches) | {"notice": notice or searching.why_unsearchable(library, connection)}


def subjects_screen(library: Workspace, among: BookFilter) -> Screen:
    with library.catalogue().reading() as connection:
        collections, index = collections_to_offer(connection, among), library.index.current(connection)
        allowed = index.allowed(connection, among, PictureFilter(), with_initials=True)
        groups = subject_headings(connection, index, allowed)
        return {
            "collections": collections,
            "types": {name: count for name, count in type_counts(index, allowed).items() if count},
            "groups": groups,
            "books": books_of(connection, [heading.example for headings in groups.values() for heading in headings]),
        }
