"""What a finished walk says has gone: books that collections have dropped, and sources that are no more."""

from sqlalchemy import Connection

from manuscripts.domain.books import Book
from manuscripts.domain.errors import Missing
from manuscripts.ingest.discovery import Discovery, Location
from manuscripts.store.books import book_at, source_key
from manuscripts.store.collections import nested_collections
from manuscripts.store.memberships import ever_listed, memberships_of

# More books than this, and more than this share of the library, are not withdrawn unasked.
FEW_BOOKS, LARGE_SHARE = 10, 0.1


class Departures:
    def __init__(self, connection: Connection, walk: Discovery) -> None:
        self.walk = walk
        self.dropped: set[tuple[int, str]] = set()  # by this walk: a collection's id, and a book's
        self.unlisted: set[str] = set()  # by this walk or an earlier one
        listings = {
            collection_id: below
            for location, collection_id in walk.collections.items()
            if self._is_whole(connection, below := walk.below(location))
        }
        # One that its parent has dropped lists nothing any more.
        for collection_id, parents in nested_collections(connection).items():
            if parents & listings.keys() and collection_id not in walk.collections.values():
                listings[collection_id] = set()
        for collection_id, below in listings.items():
            keys = {source_key(walk.references[location].source) for location in below}
            for book_id, (was_listed, its_keys) in ever_listed(connection, collection_id).items():
                if keys.isdisjoint(its_keys):
                    self.unlisted.add(book_id)
                    self.dropped |= {(collection_id, book_id)} if was_listed else set()

    def _is_whole(self, connection: Connection, below: set[Location]) -> bool:
        """A part that could not be read might list any book."""
        unread = (self.walk.references[location] for location in below - self.walk.read)
        return all(one.is_leaf or book_at(connection, one.source) for one in unread)

    def is_gone(self, connection: Connection, book: Book, location: Location, error: Missing) -> bool:
        """A 404 alone is often a passing fault. It counts once the book's collections have let it go too."""
        if source_key(book.source) != source_key(self.walk.references[location].source):
            return False
        listings = [
            why.listed and (collection_id, book.id) not in self.dropped
            for collection_id, why in memberships_of(connection, book.id).items()
            if why.listed is not None
        ]
        is_let_go = bool(listings) and not any(listings) and not self.walk.within[location]
        return error.for_good or is_let_go or book.withdrawn


def are_too_many(count: int, books: int) -> bool:
    return count > max(FEW_BOOKS, LARGE_SHARE * books)
