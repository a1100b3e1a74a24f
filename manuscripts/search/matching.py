"""From rows of the index to the pictures that are shown."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from manuscripts.domain.pictures import PictureMatch, Relation
from manuscripts.search.index import Snapshot
from manuscripts.store.shelf.pictures import public_pictures

WEAKER_MATCHES = 12


def matches_at(
    connection: Connection,
    index: Snapshot,
    rows: Sequence[int],
    scores: NDArray[np.float32],
    relations: Mapping[int, Relation],
) -> list[PictureMatch]:
    by_id = {int(index.ids[row]): row for row in rows}
    return [
        PictureMatch(picture, round(float(scores[by_id[picture.id]]), 4), relations.get(by_id[picture.id]))
        for picture in public_pictures(connection, list(by_id))
    ]
