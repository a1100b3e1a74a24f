"""The shelf, or one of its collections, with a thumbnail for each member."""

from pydantic_core import to_json
from sqlalchemy import Connection

from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.provenance.rights import Terms, rights_name
from manuscripts.iiif.values import as_lines
from manuscripts.publish.iiif.values import canonical, checked, credit, jpeg, label, pair, present, rich_value
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.store.books import each_book
from manuscripts.store.collections import shelf_collections, summary_of
from manuscripts.store.selections import own_terms_of_covers
from manuscripts.store.shelf.listing import book_ids


def _members(
    connection: Connection, collection_id: int | None, only: set[str] | None, order: str = "title"
) -> list[str]:
    every = book_ids(connection, BookFilter(collection=collection_id, state="on shelf"), order)
    return every if only is None else [book_id for book_id in every if book_id in only]


def collections_with(connection: Connection, only: set[str] | None) -> dict[int, str]:
    every = shelf_collections(connection)
    return {one: name for one, name in every.items() if only is None or _members(connection, one, only)}


def collection(
    connection: Connection, collection_id: int | None, name: str, urls: PublicUrls, only: set[str] | None = None
) -> str:
    """The whole shelf lists its collections, and then every book, or `only` some."""
    urls, own_terms = canonical(urls), own_terms_of_covers(connection)

    def terms_of_cover(book: Book) -> Terms:
        return own_terms.get(book.id, Terms()).within(book.about.terms)

    def face(of_collection: int | None) -> dict[str, object]:
        """The cover of the most illustrated book, with the credit that it needs."""
        book = next(each_book(connection, _members(connection, of_collection, only, "illustrated")[:1]), None)
        if book is None:
            return {}
        terms = terms_of_cover(book)
        lines = as_lines([*terms.credits, *([rights_name(terms.rights)] if terms.rights else terms.licences)])
        statement = lines and pair({"label": "Credit for the thumbnail", "value": lines})
        return present(thumbnail=[jpeg(urls.thumbnail(book.id))], requiredStatement=statement)

    members = [
        {"id": urls.collection(member), "type": "Collection", "label": label(title), **face(member)}
        for member, title in ({} if collection_id else collections_with(connection, only)).items()
    ]
    for book in each_book(connection, _members(connection, collection_id, only)):
        address, thumbnail = urls.manifest(book.id), [jpeg(urls.thumbnail(book.id))]
        member = {"id": address, "type": "Manifest", "label": label(book.label), "thumbnail": thumbnail}
        members.append(member | credit(book.about, terms_of_cover(book), address))
    summary = summary_of(connection, collection_id)
    about = face(collection_id) | present(summary=summary and rich_value(summary))
    head = checked("Collection", id=urls.collection(collection_id), label=label(name), **about)
    return to_json(head | {"items": members}).decode()
