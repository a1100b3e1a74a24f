"""Comparing pages and pictures by their embeddings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manuscripts.domain.analysis import PICTURE_EMBEDDER, Analysis, Embedding, Kind
from manuscripts.selection.scoring import METHODS, balanced

FEWEST_FOR_A_TYPE = 4


class LikenessScale(NamedTuple):
    unrelated: float  # the cosine below which two images do not repeat each other
    same: float  # that which two scans of one image pass


def scale_of(embedding: Embedding) -> LikenessScale:
    """Embeddings of whole pages lie closer together than those of pictures."""
    return LikenessScale(0.75, 0.985) if embedding.model == PICTURE_EMBEDDER else LikenessScale(0.5, 0.997)


def vectors_of(embeddings: Sequence[Embedding]) -> NDArray[np.float32]:
    """Each model's lie in columns of their own, so that those of two models have nothing in common."""
    blocks = []
    for model, length in {one.model: len(one.vector) for one in embeddings}.items():
        joined = b"".join(one.vector if one.model == model else bytes(length) for one in embeddings)
        blocks.append(np.frombuffer(joined, "<f2").reshape(len(embeddings), -1))
    return np.concatenate(blocks, axis=1, dtype=np.float32)


def cosines(vectors: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors @ other / (np.linalg.norm(vectors, axis=-1) * np.linalg.norm(other)))


def typicalities(book: Sequence[Analysis]) -> list[float]:
    """How like the book's other pictures each picture is, the most typical having 1. A herbal should show a herb."""
    pictures = [index for index, analysis in enumerate(book) if analysis.kind == Kind.PICTURE]
    found = np.ones(len(book))
    if len(pictures) >= FEWEST_FOR_A_TYPE:
        vectors = vectors_of([book[index].embedding for index in pictures])
        to_others = (vectors * (vectors.sum(0) - vectors)).sum(1).clip(min=1e-6)
        found[pictures] = to_others / to_others.max()
    return [round(value, 4) for value in found.tolist()]


def book_scores(book: Sequence[Analysis], method: str) -> list[float]:
    score = METHODS.get(method, balanced)  # A learned taste starts from that.
    return [score(one.parts, typicality) for one, typicality in zip(book, typicalities(book), strict=True)]
