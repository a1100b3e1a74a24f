"""Comparing pages by their embeddings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from manuscripts.analysis.results import Analysis
from manuscripts.kinds import Kind
from manuscripts.selection.scoring import METHODS

FEWEST_FOR_A_TYPE = 4


def _vector(analysis: Analysis) -> NDArray[np.float32]:
    return np.frombuffer(analysis.embedding, "<f2").astype(np.float32)


def similarity(first: Analysis, second: Analysis) -> float:
    return float(_vector(first) @ _vector(second))


def typicalities(book: Sequence[Analysis]) -> list[float]:
    """How like the book's other pictures each picture is, the most typical having 1. A herbal should show a herb."""
    pictures = [index for index, analysis in enumerate(book) if analysis.kind == Kind.PICTURE]
    found = np.ones(len(book))
    if len(pictures) >= FEWEST_FOR_A_TYPE:
        vectors = np.stack([_vector(book[index]) for index in pictures])
        to_others = (vectors * (vectors.sum(0) - vectors)).sum(1).clip(min=1e-6)
        found[pictures] = to_others / to_others.max()
    return [round(float(value), 4) for value in found]


def book_scores(book: Sequence[Analysis], method: str) -> list[float]:
    return [METHODS[method](one.parts, typicality) for one, typicality in zip(book, typicalities(book), strict=True)]
