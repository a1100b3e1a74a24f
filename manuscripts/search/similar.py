"""More like this: the public pictures nearest to one."""

from collections import Counter

from sqlalchemy import Connection

from manuscripts.domain.pictures import INITIAL, Picture
from manuscripts.selection.binary_embeddings import nearest_binary_embeddings
from manuscripts.selection.likeness import cosines, scale_of, vectors_of
from manuscripts.store.shelf.pictures import embeddings_of, public_binary_embeddings, public_picture, public_pictures

SHORTLIST = 600
FROM_ONE_BOOK = 4  # before other books get their turn: a picture's nearest are nearly all from its own


def similar_pictures(connection: Connection, picture_id: int | None, count: int) -> list[Picture]:
    """Initials for an initial, and other pictures for any other. None for one that has no embedding."""
    picture = public_picture(connection, picture_id) if picture_id else None
    if not (picture and (own := embeddings_of(connection, [picture.id]).get(picture.id))):
        return []
    shortlist = nearest_binary_embeddings(own, picture.type == INITIAL, public_binary_embeddings(connection), SHORTLIST)
    embeddings = embeddings_of(connection, shortlist)
    vectors = vectors_of([own, *embeddings.values()])
    likeness = dict(zip(embeddings, cosines(vectors[1:], vectors[0]).tolist(), strict=True))
    others = public_pictures(connection, [one for one in likeness if likeness[one] < scale_of(own).same])
    taken: Counter[str] = Counter()
    rounds = {}
    for other in sorted(others, key=lambda other: (-likeness[other.id], other.id)):
        rounds[other] = taken[other.book_id] // FROM_ONE_BOOK
        taken[other.book_id] += 1
    return sorted(rounds, key=rounds.__getitem__)[:count]
