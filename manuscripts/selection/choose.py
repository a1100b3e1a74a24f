"""A book's representative pages: a pure function of analyses, settings and the curator's decisions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from manuscripts.analysis.results import Analysis
from manuscripts.kinds import JUNK, Kind
from manuscripts.selection.likeness import book_scores, similarity
from manuscripts.selection.options import SelectionOptions

# A page that scores less than this share of the cover would only dilute the book.
WORTH_SHOWING = 0.12
# Cosine similarities of embeddings: pages of one book rarely fall below the first; two scans of a page pass the second.
UNRELATED, SAME_PAGE = 0.5, 0.985
TITLE_LIKE = 0.5
FRONT_MATTER_PAGES = 12


@dataclass(frozen=True)
class Candidate:
    page_id: int
    analysis: Analysis


def choose_pages(
    pages: Sequence[Candidate],
    options: SelectionOptions,
    pinned: int | None = None,
    excluded: Collection[int] = (),
    complete: bool = True,
) -> list[int]:
    """Page ids, the cover first. `pages` are in reading order; `complete` is false while others are unscored."""
    allowed = [page for page in pages if page.page_id not in excluded]
    chosen = [page for page in allowed if page.page_id == pinned]
    content = [page for page in allowed if page.analysis.kind not in JUNK]
    if showy := [page for page in content if page.analysis.kind != Kind.TEXT]:
        scores = book_scores([page.analysis for page in pages], options.method)
        chosen = _varied(
            showy, {page.page_id: score for page, score in zip(pages, scores, strict=True)}, chosen, options
        )
    elif content and not chosen:
        chosen = [_best_text(content)]
    elif allowed and complete and not chosen:
        chosen = [max(allowed, key=lambda page: page.analysis.parts.binding * (0.2 + page.analysis.parts.tone))]
    return [page.page_id for page in chosen]


def _varied(
    pages: list[Candidate], scores: dict[int, float], start: list[Candidate], options: SelectionOptions
) -> list[Candidate]:
    """Greedily, the best page after a discount for its likeness to those already chosen. Pictures go first."""
    likeness = dict.fromkeys(scores, 0.0)

    def merit(page: Candidate) -> tuple[bool, float]:
        repetition = max(0.0, (likeness[page.page_id] - UNRELATED) / (1 - UNRELATED))
        return page.analysis.kind == Kind.PICTURE, scores[page.page_id] * (1 - options.variety * repetition)

    best = max(pages, key=merit)
    chosen = start or [best]
    rest = [page for page in pages if scores[page.page_id] >= WORTH_SHOWING * scores[best.page_id]]
    while len(chosen) < options.count:
        latest = chosen[-1]
        for page in rest:
            likeness[page.page_id] = max(likeness[page.page_id], similarity(page.analysis, latest.analysis))
        rest = [
            page for page in rest if page is not latest and (likeness[page.page_id] < SAME_PAGE or not options.variety)
        ]
        if not rest:
            break
        chosen = [*chosen, max(rest, key=merit)]
    return chosen


def _best_text(pages: list[Candidate]) -> Candidate:
    """The title page if one stands near the front, else the cleanest page of writing."""
    titles = [page for page in pages[:FRONT_MATTER_PAGES] if page.analysis.parts.title >= TITLE_LIKE]
    if titles:
        return max(titles, key=lambda page: page.analysis.parts.title * (0.5 + page.analysis.parts.ink))
    return max(pages, key=lambda page: page.analysis.parts.text * (0.2 + page.analysis.parts.ink))
