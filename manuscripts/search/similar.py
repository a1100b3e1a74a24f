"""More like this: the public pictures nearest to a page."""

from collections import Counter

from sqlalchemy import Connection

from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import Picture
from manuscripts.selection.binary_embeddings import nearest_binary_embeddings
from manuscripts.selection.choose import SAME_PAGE
from manuscripts.selection.likeness import cosines, sameness, vectors_of
from manuscripts.store.shelf.pictures import public_binary_embeddings, with_embeddings

SHORTLIST = 600
FROM_ONE_BOOK = 4  # before other books get their turn: a page's nearest are nearly all from its own


def similar_pictures(connection: Connection, page: Page, count: int) -> list[Picture]:
    if page.analysis is None:
        return []
    embedding = page.analysis.embedding
    shortlist = set(nearest_binary_embeddings(embedding, public_binary_embeddings(connection), SHORTLIST)) - {page.id}
    found = [entry for entry in with_embeddings(connection, shortlist) if len(entry[1]) == len(embedding)]
    vectors = vectors_of([embedding, *(other for _, other in found)])
    own, others = vectors[0], vectors[1:]
    measured = zip(found, cosines(others, own), sameness(others, own), strict=True)
    likeness = {picture: cosine for (picture, _), cosine, same in measured if same < SAME_PAGE}
    taken: Counter[str] = Counter()
    rounds = {}
    for picture in sorted(likeness, key=lambda picture: (-likeness[picture], picture.id)):
        rounds[picture] = taken[picture.book_id] // FROM_ONE_BOOK
        taken[picture.book_id] += 1
    return sorted(rounds, key=rounds.__getitem__)[:count]
