"""The signs of embeddings: an eighth of a byte for each number, and enough to shortlist neighbours."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from manuscripts.domain.analysis import Analysis
from manuscripts.selection.likeness import vectors_of

# The signs of an embedding: an eighth of a byte for each number, and enough to shortlist its neighbours.
BINARY_EMBEDDING = np.dtype([("page_id", "<i8"), ("signs", "<u8", 6)])


def _signs(embeddings: Sequence[bytes]) -> NDArray[np.uint64]:
    bits = np.take(vectors_of(embeddings) > 0, range(8 * BINARY_EMBEDDING["signs"].itemsize), axis=1, mode="wrap")
    return np.packbits(bits, axis=1).view("<u8")


def binary_embeddings_of(pictures: Mapping[int, Analysis]) -> bytes:
    rows = np.zeros(len(pictures), BINARY_EMBEDDING)
    if pictures:
        rows["page_id"], rows["signs"] = list(pictures), _signs([one.embedding for one in pictures.values()])
    return rows.tobytes()


def nearest_binary_embeddings(embedding: bytes, stored: Iterable[bytes], count: int) -> list[int]:
    """Page ids, in no order."""
    every = np.frombuffer(b"".join(stored), BINARY_EMBEDDING)
    distances = np.bitwise_count(every["signs"] ^ _signs([embedding])).sum(1, dtype=np.int16)
    nearest = every["page_id"][np.argpartition(distances, count)[:count]] if len(every) > count else every["page_id"]
    return [int(page_id) for page_id in nearest]
