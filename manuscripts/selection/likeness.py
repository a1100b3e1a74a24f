"""Comparing pages by their embeddings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from manuscripts.domain.analysis import LIGHT_LENGTH, Analysis, Kind
from manuscripts.selection.scoring import METHODS

FEWEST_FOR_A_TYPE = 4
LIGHT_CROWDING = 5  # the light network sets near neighbours this many times as close as the trunk does


def vectors_of(embeddings: Sequence[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(embeddings), "<f2").reshape(len(embeddings), -1).astype(np.float32)


def cosines(vectors: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors @ other / (np.linalg.norm(vectors, axis=-1) * np.linalg.norm(other)))


def sameness(vectors: NDArray[np.float32], other: NDArray[np.float32]) -> NDArray[np.float32]:
    """Cosines on one scale for both networks, for telling whether two scans show one page."""
    light = np.linalg.norm(vectors, axis=-1) * np.linalg.norm(other) < (1 + LIGHT_LENGTH) / 2
    return np.asarray(1 - (1 - cosines(vectors, other)) * np.where(light, LIGHT_CROWDING, 1), np.float32)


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
    return [METHODS[method](one.parts, typicality) for one, typicality in zip(book, typicalities(book), strict=True)]
