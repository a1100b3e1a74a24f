"""All that follows for a book from its analyses, options and decisions. A pure function, like the choice itself."""

from collections.abc import Mapping, Sequence

from cropping.boxes import Box
from manuscripts.domain.analysis import JUNK, Analysis, Kind
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.pages import Progress
from manuscripts.domain.provenance.rights import Terms, is_open
from manuscripts.domain.selection import MOST_CHOSEN, Outcome, SelectionOptions, WallPicture
from manuscripts.selection.binary_embeddings import binary_embeddings_of
from manuscripts.selection.choose import Candidate, choose_pages
from manuscripts.selection.likeness import book_scores
from manuscripts.selection.scoring import balanced


def outcome_of(
    pages: Sequence[Candidate],
    options: SelectionOptions,
    decided: Decisions,
    progress: Progress,
    terms: Terms,
    own_terms: Mapping[int, Terms],
) -> Outcome:
    """`terms` are the book's; `own_terms` are those of the pages that state any."""
    barred = decided.barred
    allowed = {page.page_id: page for page in pages if page.page_id not in barred}
    all_scores = book_scores([page.analysis for page in pages], options.method)
    scores = {page.page_id: score for page, score in zip(pages, all_scores, strict=True)}
    wanted = [page_id for page_id in decided.wanted if page_id in allowed]
    if decided.after_cover:
        cover = wanted[:1] or choose_pages(pages, options, (), barred, progress.complete, scores)[:1]
        wanted = list(dict.fromkeys([*cover, *decided.after_cover]))
    chosen = choose_pages(pages, options, wanted, barred, progress.complete, scores)
    pictures = {page.page_id: page.analysis for page in allowed.values() if page.analysis.kind == Kind.PICTURE}
    book_is_open = is_open(terms.rights)
    opens = {one: is_open(own.within(terms).rights) for one, own in own_terms.items() if one not in decided.hidden}
    all_state_their_own = 0 < len(opens) >= progress.total - progress.no_image

    def box(page_id: int) -> Box:
        return decided.shown_box(page_id, allowed[page_id].analysis.crop)

    return Outcome(
        [(page_id, box(page_id)) for page_id in chosen],
        [
            WallPicture(page_id, box(page_id), place, opens.get(page_id, book_is_open))
            for page_id, place in _places(pictures, chosen).items()
        ],
        binary_embeddings_of(pictures),
        allowed[chosen[0]].analysis.kind if chosen else None,
        round(_certainty(allowed[chosen[0]], list(allowed.values()), scores), 4) if chosen else 0,
        progress,
        open_rights=all(opens.values()) and (book_is_open or all_state_their_own),
        reviewed=bool(chosen) and chosen[:1] == decided.wanted[:1],
        hides_pages=bool(decided.hidden),
    )


def _places(pictures: dict[int, Analysis], chosen: list[int]) -> dict[int, float]:
    """On the wall, every book's cover comes before any book's second page, and so on; within a round, by score.

    The rounds of the unchosen do not depend on the book's options, so that `rank` has few rows to rewrite.
    """
    scores = {page_id: balanced(analysis.parts, 1) for page_id, analysis in pictures.items()}
    by_score = sorted(scores, key=scores.__getitem__, reverse=True)
    rounds = {page_id: MOST_CHOSEN + rank for rank, page_id in enumerate(by_score)}
    rounds |= {page_id: rank for rank, page_id in enumerate(chosen)}
    return {page_id: round(rounds[page_id] + 1 / (2 + score), 5) for page_id, score in scores.items()}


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
