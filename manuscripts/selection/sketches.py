"""Whether two pictures have the same lines. Embeddings cannot tell: one artist's horses are all alike to them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from manuscripts.domain.pictures import SKETCH_SIDE, Relation

PATCH, REACH, PATCHES_ACROSS = 10, 4, 3
CORNERS = np.arange(PATCHES_ACROSS) * PATCH + (SKETCH_SIDE - PATCHES_ACROSS * PATCH) // 2
SAME_BLOCK, SAME_DESIGN = 0.72, 0.56  # docs/search.md has the measurements


def _squares(sketch: NDArray[np.float32], side: int) -> NDArray[np.float32]:
    return sliding_window_view(sketch, (side, side))[CORNERS][:, CORNERS].reshape(-1, side, side)


def _found_in(one: NDArray[np.float32], other: NDArray[np.float32]) -> float:
    """Each patch is sought near its own place, since no two boxes frame a picture alike."""
    patches = _squares(one, PATCH).reshape(-1, PATCH**2, 1)
    nearby = sliding_window_view(_squares(np.pad(other, REACH), PATCH + 2 * REACH), (PATCH, PATCH), (1, 2))
    nearby = nearby.reshape(len(patches), -1, PATCH**2)
    lengths = np.sqrt(np.einsum("ijk,ijk->ij", nearby, nearby))
    best = ((nearby @ patches)[..., 0] / (lengths + 1e-6)).max(1)
    return float(best.sum() / (np.linalg.norm(patches, axis=(1, 2)).sum() + 1e-6))


def agreement(one: bytes, other: bytes) -> float:
    """From 0 to 1; about 0.35 by chance, and 0 if either has no sketch."""
    if not (one and other):
        return 0
    first, second = np.frombuffer(one + other, np.int8).reshape(2, SKETCH_SIDE, SKETCH_SIDE).astype(np.float32)
    return (_found_in(first, second) + _found_in(second, first)) / 2


def relation_of(one: bytes, other: bytes, photograph: bool) -> Relation | None:
    """For pictures whose embeddings are alike. Photographs share a horizon without one copying the other."""
    agreed = agreement(one, other)
    if agreed >= SAME_BLOCK:
        return Relation.IMPRESSION
    return Relation.COPY if agreed >= SAME_DESIGN and not photograph else None
