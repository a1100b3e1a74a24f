"""A book's representative pages: a pure function of analyses, settings and the curator's decisions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from manuscripts.domain.analysis import JUNK, SHOWY, Analysis, Kind
from manuscripts.domain.pictures import PHOTOGRAPH, PRINT, PictureRecord, Relation
from manuscripts.domain.selection import SelectionOptions
from manuscripts.selection.likeness import book_scores, cosines, scale_of, vectors_of
from manuscripts.selection.sketches import relation_of

# A page that scores less than this share of the cover would only dilute the book.
WORTH_SHOWING = 0.12
TITLE_LIKE = 0.5
FRONT_MATTER_PAGES = 12


@dataclass(frozen=True)
class Candidate:
    page_id: int
    analysis: Analysis

    @property
    def shown(self) -> PictureRecord | None:
        return None


def choose_pages(
    pages: Sequence[Candidate],
    options: SelectionOptions,
    wanted: Sequence[int] = (),
    excluded: Collection[int] = (),
    complete: bool = True,
    scores: Mapping[int, float] | None = None,
) -> list[int]:
    """Page ids, the cover first. `pages` are in reading order; `complete` is false while others are unscored.

    The curator's `wanted` pages lead, however many they are. `scores` saves working them out again.
    """
    allowed = {page.page_id: page for page in pages if page.page_id not in excluded}
    chosen = [allowed[page_id] for page_id in wanted if page_id in allowed]
    content = [page for page in allowed.values() if page.analysis.kind not in JUNK]
    if not (chosen or any(page.analysis.kind == Kind.PICTURE for page in content)):
        chosen = title_pages(content)[:1]
    if showy := [page for page in content if page.analysis.kind in SHOWY]:
        if scores is None:
            found = book_scores([page.analysis for page in pages], options.method)
            scores = {page.page_id: score for page, score in zip(pages, found, strict=True)}
        chosen = _varied(showy, np.array([scores[page.page_id] for page in showy]), chosen, options)
    elif content and not chosen:
        chosen = [_best_text(content)]
    elif allowed and complete and not chosen:
        chosen = [
            max(allowed.values(), key=lambda page: page.analysis.parts.binding * (0.2 + page.analysis.parts.tone))
        ]
    return [page.page_id for page in chosen]


def _varied(
    pages: list[Candidate], scores: NDArray[np.float64], start: list[Candidate], options: SelectionOptions
) -> list[Candidate]:
    """Greedily, the best page after a discount for its likeness to those already chosen. Pictures go first."""
    vectors = vectors_of([page.analysis.embedding for page in [*pages, *start]])
    rows = {page.page_id: row for row, page in enumerate([*pages, *start])}
    page_ids = np.array([page.page_id for page in pages])
    precedence = np.array([page.analysis.kind == Kind.PICTURE for page in pages]) * (1 + np.ptp(scores) + scores.max())
    best = int(np.argmax(precedence + scores))
    left, repetition = scores >= WORTH_SHOWING * scores[best], np.zeros(len(pages))
    chosen = list(start or [pages[best]])
    for place in range(options.count - 1):
        latest, others = vectors[rows[chosen[place].page_id]], vectors[: len(pages)]
        unrelated, same = scale_of(chosen[place].analysis.embedding)
        repetition = np.maximum(repetition, (others @ latest - unrelated) / (1 - unrelated)).clip(max=1)
        left &= (page_ids != chosen[place].page_id) & ((cosines(others, latest) < same) | (not options.variety))
        if place == len(chosen) - 1:
            merits = precedence + scores * (1 - options.variety * repetition)
            for row in np.argsort(-merits, kind="stable"):
                if left[row] and not any(_repeats(pages[row], one) for one in chosen):
                    chosen.append(pages[row])
                    break
                left[row] = False
            else:
                break
    return chosen


def _repeats(page: Candidate, other: Candidate) -> bool:
    """Another impression of a block adds nothing, even where no variety is asked for."""
    one, two = page.shown, other.shown
    if not (one and two and one.embedding and two.embedding):
        return False
    first, second = vectors_of([one.embedding, two.embedding])
    if cosines(first, second) < scale_of(one.embedding).unrelated:
        return False
    relation = relation_of(one.sketch, two.sketch, one.type == PHOTOGRAPH)
    # A worn impression agrees no better than a copy. Painted pictures of one design are still two pictures.
    return relation == Relation.IMPRESSION or bool(relation and one.type == two.type == PRINT)


def title_pages(pages: Sequence[Candidate]) -> list[Candidate]:
    """The likeliest first. A book may have two, as when one is engraved or in another language."""
    likely = [page for page in pages if page.analysis.parts.title_page >= TITLE_LIKE]
    return sorted(likely, key=lambda page: -page.analysis.parts.title_page)[:2]


def _best_text(pages: list[Candidate]) -> Candidate:
    """The title page if one stands near the front, else the cleanest page of writing."""
    titles = [page for page in pages[:FRONT_MATTER_PAGES] if page.analysis.parts.title >= TITLE_LIKE]
    if titles:
        return max(titles, key=lambda page: page.analysis.parts.title * (0.5 + page.analysis.parts.ink))
    return max(pages, key=lambda page: page.analysis.parts.text * (0.2 + page.analysis.parts.ink))
