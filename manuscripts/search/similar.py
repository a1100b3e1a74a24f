"""Pictures like an image: other impressions and copies first, and none once the likeness ends."""

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from manuscripts.domain.analysis import Embedding
from manuscripts.domain.pictures import PHOTOGRAPH, Matches, Relation
from manuscripts.search.index import TYPE_NUMBERS, Snapshot, best_rows
from manuscripts.search.matching import WEAKER_MATCHES, matches_at
from manuscripts.selection.likeness import scale_of
from manuscripts.selection.sketches import relation_of
from manuscripts.store.shelf.embeddings import sketches_of

COMPARED = 24  # the nearest, by their sketches too
WEAKER_BY = 0.15


def by_likeness(
    connection: Connection,
    index: Snapshot,
    allowed: NDArray[np.bool_],
    embedding: Embedding,
    sketch: bytes,
    count: int,
    with_weaker: bool = False,
) -> Matches:
    scores, least = index.cosines(embedding), scale_of(embedding).unrelated
    rows = best_rows(scores, allowed & (scores >= least), max(count, COMPARED))
    sketches = sketches_of(connection, index.ids[rows[:COMPARED]].tolist())
    relations = {
        row: relation
        for row in rows[:COMPARED]
        if (
            relation := relation_of(sketch, sketches[int(index.ids[row])], index.types[row] == TYPE_NUMBERS[PHOTOGRAPH])
        )
    }
    rows.sort(key=lambda row: (relations.get(row) != Relation.IMPRESSION, row not in relations))
    best = matches_at(connection, index, rows[:count], scores, relations)
    far = allowed & (scores < least) & (scores >= least - WEAKER_BY)
    weaker = best_rows(scores, far, WEAKER_MATCHES) if with_weaker and len(best) < count else []
    return Matches(best, len(best), matches_at(connection, index, weaker, scores, {}))
