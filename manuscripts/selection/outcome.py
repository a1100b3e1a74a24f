"""All that follows for a book from its analyses, options and decisions. A pure function, like the choice itself."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cropping.boxes import Box
from manuscripts.kinds import JUNK, Kind
from manuscripts.selection.choose import Candidate, choose_pages
from manuscripts.selection.decisions import Decisions
from manuscripts.selection.likeness import book_scores, sketches_of
from manuscripts.selection.options import SelectionOptions
from manuscripts.store.records import Progress


class WallPicture(NamedTuple):
    page_id: int
    box: Box
    place: float  # every book's best picture comes before any book's second; within each round, by score


@dataclass(frozen=True)
class Outcome:
    chosen: list[tuple[int, Box]]
    pictures: list[WallPicture]
    sketches: bytes
    cover_kind: Kind | None
    certainty: float
    progress: Progress

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


def outcome_of(
    pages: Sequence[Candidate],
    options: SelectionOptions,
    decided: Decisions,
    progress: Progress,
    restoring: Sequence[int] = (),
) -> Outcome:
    """`restoring` is an earlier choice, which stands in for a fresh one as far as the decisions allow."""
    barred = decided.excluded | decided.hidden
    allowed = {page.page_id: page for page in pages if page.page_id not in barred}
    all_scores = book_scores([page.analysis for page in pages], options.method)
    scores = {page.page_id: score for page, score in zip(pages, all_scores, strict=True)}
    if allowed.keys() & restoring:
        chosen = [page_id for page_id in dict.fromkeys([*decided.wanted, *restoring]) if page_id in allowed]
    else:
        chosen = choose_pages(pages, options, decided.wanted, barred, progress.complete, scores)
    pictures = [page for page in allowed.values() if page.analysis.kind == Kind.PICTURE]
    ranks = {page_id: rank for rank, page_id in enumerate(chosen)}
    pictures.sort(key=lambda page: (ranks.get(page.page_id, len(ranks)), -scores[page.page_id]))

    def box(page_id: int) -> Box:
        return decided.shown_box(page_id, allowed[page_id].analysis.crop)

    return Outcome(
        [(page_id, box(page_id)) for page_id in chosen],
        [
            WallPicture(page.page_id, box(page.page_id), round(place + 1 / (2 + scores[page.page_id]), 5))
            for place, page in enumerate(pictures)
        ],
        sketches_of({page.page_id: page.analysis for page in pictures}),
        allowed[chosen[0]].analysis.kind if chosen else None,
        round(_certainty(allowed[chosen[0]], list(allowed.values()), scores), 4) if chosen else 0,
        progress,
    )


def _certainty(cover: Candidate, pages: list[Candidate], scores: dict[int, float]) -> float:
    """From 0 to 1. Being a picture at all counts for most; a close rival matters less, as either would do."""
    kind, parts = cover.analysis.kind, cover.analysis.parts
    if kind in JUNK:
        return 0
    if kind != Kind.PICTURE:
        return 0.3 * (parts.decorated if kind == Kind.DECORATED else parts.text / 2)
    rival = max((scores[page.page_id] for page in pages if page is not cover), default=0)
    closeness = min(1, rival / (scores[cover.page_id] + 1e-6))
    return float(parts.picture * parts.contrast * min(1, parts.area / 0.1) ** 0.5 * (1 - 0.2 * closeness))
