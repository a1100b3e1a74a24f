"""Whether two pictures have the same lines. Embeddings cannot tell: one artist's horses are all alike to them."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from manuscripts.domain.pictures import SKETCH_SIDE, Relation

PATCH, REACH, PATCHES_ACROSS = 10, 4, 3
CORNERS = np.arange(PATCHES_ACROSS) * PATCH + (SKETCH_SIDE - PATCHES_ACROSS * PATCH) // 2
SAME_BLOCK, SAME_DESIGN = 0.72, 0.56  # docs/search.md has the measurements


def _places(side: int, reach: int) -> NDArray[np.intp]:
    """For each patch, and each shift of it within `reach`: where its pixels lie in a flat sketch of that side."""
    windows = sliding_window_view(np.arange(side**2).reshape(side, side), (PATCH, PATCH))
    shifts = 2 * reach + 1
    found = [windows[top : top + shifts, left : left + shifts] for top in CORNERS for left in CORNERS]
    return np.reshape(found, (len(found), shifts**2, PATCH**2))


PATCHES, NEARBY = _places(SKETCH_SIDE, 0), _places(SKETCH_SIDE + 2 * REACH, REACH)


@lru_cache(64)  # One picture is compared with many.
def _prepared(sketch: bytes) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Its patches, of length 1 together; and what lies near each one's place, each of length 1."""
    padded = np.zeros((SKETCH_SIDE + 2 * REACH,) * 2, np.float32)
    padded[REACH:-REACH, REACH:-REACH] = pixels = np.frombuffer(sketch, np.int8).reshape(SKETCH_SIDE, SKETCH_SIDE)
    patches, nearby = pixels.take(PATCHES).astype(np.float32), padded.take(NEARBY)
    nearby *= 1 / (np.sqrt(np.einsum("ijk,ijk->ij", nearby, nearby))[..., None] + 1e-6)
    return patches.transpose(0, 2, 1) / (np.linalg.norm(patches, axis=2).sum() + 1e-6), nearby


def agreement(one: bytes, other: bytes) -> float:
    """From 0 to 1; about 0.35 by chance, and 0 if either has no sketch.

    Each patch is sought near its own place, since no two boxes frame a picture alike.
    """
    if not (one and other):
        return 0
    (first, near_first), (second, near_second) = _prepared(one), _prepared(other)
    return float((near_second @ first).max(1).sum() + (near_first @ second).max(1).sum()) / 2


def relation_of(one: bytes, other: bytes, photograph: bool) -> Relation | None:
    """For pictures whose embeddings are alike. Photographs share a horizon without one copying the other."""
    agreed = agreement(one, other)
    if agreed >= SAME_BLOCK:
        return Relation.IMPRESSION
    return Relation.COPY if agreed >= SAME_DESIGN and not photograph else None
