"""Learning what curators like: a conditional logit over each book's pages, which starts from the default score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manuscripts.domain.analysis import PICTURE_EMBEDDER, SHOWY, Embedding, Kind
from manuscripts.domain.pictures import PictureRecord
from manuscripts.selection.choose import title_pages
from manuscripts.selection.curated import CuratedPage
from manuscripts.selection.likeness import vectors_of
from manuscripts.selection.taste.meaning import shipped_vectors

Numbers = NDArray[np.float32]

# The larger a feature's scale, the less evidence it takes to give it weight.
SCALES = {"embedding": 10.0, "title": 5.0, "looks": 1.0}
TRUST_IN_DEFAULT = 2.0
FLOOR = 0.1  # added to a default score, so that a title page is within reach of a picture
FOLDS = 5


class Lesson(NamedTuple):
    """One book's contenders, with the one that was pinned and those that were turned down."""

    features: Numbers
    default_scores: list[float]
    default_cover: int
    pinned: int | None
    refused: list[int]

    def agrees_with(self, cover: int) -> bool:
        return cover not in self.refused if self.pinned is None else cover == self.pinned


def contenders(content: Sequence[CuratedPage]) -> list[CuratedPage]:
    """The pages that taste may make the cover."""
    titles = {page.page_id for page in title_pages(content)}
    kinds = {Kind.PICTURE} if any(page.analysis.kind == Kind.PICTURE for page in content) else SHOWY
    return [page for page in content if page.analysis.kind in kinds or page.page_id in titles]


def features_of(rows: Sequence[tuple[CuratedPage, PictureRecord | None]], titles: Sequence[object]) -> Numbers:
    typical = shipped_vectors()["typical"]
    unusual = np.zeros((len(rows), len(typical)), np.float32)
    for row, (_, picture) in enumerate(rows):
        if picture and picture.embedding and picture.embedding.model == PICTURE_EMBEDDER:
            unusual[row] = vectors_of([picture.embedding])[0] - typical
    parts = [page.analysis.parts for page, _ in rows]
    blocks = {
        "embedding": unusual,
        "title": np.array([[any(page is one for one in titles)] for page, _ in rows]),
        "looks": np.array([[one.colour, one.tone, one.area, one.squareness] for one in parts]),
    }
    return np.concatenate([SCALES[name] * block for name, block in blocks.items()], axis=1, dtype=np.float32)


def _logits(features: Numbers, default_scores: Sequence[float], weights: Numbers) -> Numbers:
    return np.asarray(TRUST_IN_DEFAULT * np.log(FLOOR + np.array(default_scores)) + features @ weights)


def learned_scores(features: Numbers, default_scores: Sequence[float], weights: Embedding) -> list[float]:
    """From 0 to 1. The best has as much as the default's best, and the others fall off gently enough to be chosen."""
    logits = _logits(features, default_scores, vectors_of([weights])[0])
    best = min(1, FLOOR + max(default_scores))
    return [float(score) for score in best * np.exp((logits - logits.max()) / (3 * TRUST_IN_DEFAULT))]


def _fitted(lessons: Sequence[Lesson]) -> Numbers:
    from scipy.optimize import minimize  # Only learning needs it, and it is slow to import.

    features = np.concatenate([lesson.features for lesson in lessons])
    defaults = [score for lesson in lessons for score in lesson.default_scores]
    lengths = [len(lesson.features) for lesson in lessons]
    starts = np.cumsum([0, *lengths[:-1]])
    agreeable = np.array([lesson.agrees_with(row) for lesson in lessons for row in range(len(lesson.features))])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        """That each book's cover would be one that its curator agrees with."""
        logits = _logits(features, defaults, weights.astype(np.float32))
        sides = logits, np.where(agreeable, logits, -np.inf)
        totals = [np.logaddexp.reduceat(side, starts) for side in sides]
        chances, wanted = (np.exp(side - total.repeat(lengths)) for side, total in zip(sides, totals, strict=True))
        gradient = (chances - wanted).astype(np.float32) @ features + weights
        return float((totals[0] - totals[1]).sum() + weights @ weights / 2), gradient

    start = np.zeros(features.shape[1])
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x.astype(np.float32)


def learn(lessons: Sequence[Lesson]) -> tuple[Embedding, int]:
    """The weights, and with how many lessons such weights agree when they were fitted without them."""
    agreed = 0
    for fold in range(FOLDS):
        weights = _fitted([lesson for number, lesson in enumerate(lessons) if number % FOLDS != fold])
        for lesson in lessons[fold::FOLDS]:
            agreed += lesson.agrees_with(int(_logits(lesson.features, lesson.default_scores, weights).argmax()))
    return Embedding.of(PICTURE_EMBEDDER, _fitted(lessons)), agreed
