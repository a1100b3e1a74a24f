"""The shelf, or one of its collections, with a thumbnail for each member."""

from iiif_prezi3 import Collection, CollectionRef, ManifestRef
from sqlalchemy import Connection

from manuscripts.domain.books import Book, BookFilter
from manuscripts.domain.provenance.rights import Terms, rights_name
from manuscripts.iiif.values import as_lines
from manuscripts.publish.iiif.values import credit, jpeg, label, pair, present
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.store.books import each_book
from manuscripts.store.collections import shelf_collections
from manuscripts.store.selections import own_terms_of_covers
from manuscripts.store.shelf.listing import book_ids


def collection(connection: Connection, collection_id: int | None, name: str, urls: PublicUrls) -> str:
    """The whole shelf lists its collections, and then every book."""

    own_terms = own_terms_of_covers(connection)

    def terms_of_cover(book: Book) -> Terms:
        return own_terms.get(book.id, Terms()).within(book.about.terms)

    def face(of_collection: int | None) -> dict[str, object]:
        """The cover of the most illustrated book, with the credit that it needs."""
        ids = book_ids(connection, BookFilter(collection=of_collection, state="on shelf"), "illustrated", limit=1)
        book = next(each_book(connection, ids), None)
        if book is None:
            return {}
        terms = terms_of_cover(book)
        lines = as_lines([*terms.credits, *([rights_name(terms.rights)] if terms.rights else terms.licences)])
        statement = lines and pair({"label": "Credit for the thumbnail", "value": lines})
        return present(thumbnail=[jpeg(urls.thumbnail(book.id))], requiredStatement=statement)

    members = [
        CollectionRef(id=urls.collection(member), type="Collection", label=label(title), **face(member))
        for member, title in ({} if collection_id else shelf_collections(connection)).items()
    ]
    for book in each_book(connection, book_ids(connection, BookFilter(collection=collection_id, state="on shelf"))):
        address, thumbnail = urls.manifest(book.id), [jpeg(urls.thumbnail(book.id))]
        members.append(
            ManifestRef(
                id=address,
                label=label(book.label),
                thumbnail=thumbnail,
                **credit(book.about, terms_of_cover(book), address),
            )
        )
    document = Collection(id=urls.collection(collection_id), label=label(name), items=members, **face(collection_id))
    return str(document.json())
