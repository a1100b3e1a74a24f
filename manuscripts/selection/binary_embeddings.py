"""The signs of embeddings: an eighth of a byte for each number, and enough to shortlist neighbours."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from manuscripts.domain.analysis import Embedding
from manuscripts.domain.pictures import INITIAL, PictureRecord

BITS = 768
# Pictures are compared within a group: one model's initials, or its other pictures.
BINARY_EMBEDDING = np.dtype([("picture_id", "<u4"), ("group", "<u4"), ("signs", "<u8", BITS // 64)])


def _group(embedding: Embedding, is_initial: bool) -> int:
    return crc32(f"{embedding.model} {is_initial}".encode())


def _signs(embedding: Embedding) -> NDArray[np.uint64]:
    # The sign is the top bit of each number's second byte.
    return np.packbits(np.resize(np.frombuffer(embedding.vector, np.uint8)[1::2] >> 7, BITS)).view("<u8")


def binary_embeddings_of(pictures: Sequence[PictureRecord]) -> bytes:
    rows = [
        (one.id, _group(one.embedding, one.type == INITIAL), _signs(one.embedding)) for one in pictures if one.embedding
    ]
    return np.array(rows, BINARY_EMBEDDING).tobytes()


def nearest_binary_embeddings(embedding: Embedding, is_initial: bool, stored: Iterable[bytes], count: int) -> list[int]:
    """Picture ids, in no order."""
    every = np.frombuffer(b"".join(stored), BINARY_EMBEDDING)
    distances = np.bitwise_count(every["signs"] ^ _signs(embedding)).sum(1, dtype=np.int16)
    in_group = np.flatnonzero(every["group"] == _group(embedding, is_initial))
    nearest = in_group[np.argpartition(distances[in_group], count)[:count]] if len(in_group) > count else in_group
    return [int(picture_id) for picture_id in every["picture_id"][nearest]]
