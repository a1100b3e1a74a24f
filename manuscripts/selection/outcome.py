"""All that follows for a book from its analyses, options and decisions. A pure function, like the choice itself."""

from collections import Counter
from collections.abc import Mapping, Sequence
from zlib import crc32

from cropping.boxes import WHOLE
from manuscripts.domain.analysis import JUNK, Analysis, Kind
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.pages import Progress
from manuscripts.domain.pictures import INITIAL, PictureRecord
from manuscripts.domain.provenance.rights import Terms, is_open
from manuscripts.domain.selection import MOST_CHOSEN, ListedPicture, Outcome
from manuscripts.selection.choose import choose_pages, title_pages
from manuscripts.selection.curated import CuratedPage, framing_of
from manuscripts.selection.taste.steering import Taste, steered


def outcome_of(
    pages: Sequence[CuratedPage],
    taste: Taste,
    decided: Decisions,
    progress: Progress,
    terms: Terms,
    own_terms: Mapping[int, Terms],
) -> Outcome:
    """`terms` are the book's; `own_terms` are those of the pages that state any."""
    steering = steered(pages, taste, decided.barred, decided.pinned)
    pages, scores, options = list(steering.pages.values()), steering.scores, taste.options
    barred = decided.barred | steering.shunned.difference(decided.wanted, decided.after_cover)
    allowed = {page.page_id: page for page in pages if page.page_id not in barred}
    wanted = [page_id for page_id in decided.wanted if page_id in allowed]
    title_page = None if wanted else steering.title_page
    wanted = [title_page] if title_page else wanted
    if decided.after_cover:
        cover = wanted[:1] or choose_pages(pages, options, (), barred, progress.complete, scores)[:1]
        wanted = list(dict.fromkeys([*cover, *decided.after_cover]))
    chosen = choose_pages(pages, options, wanted, barred, progress.complete, scores)
    listed = [(page, picture) for page in pages for picture in page.pictures if picture.listed]
    places = _places(listed, chosen)
    book_is_open = is_open(terms.rights)
    opens = {
        one: is_open(own.within(terms).rights) for one, own in own_terms.items() if one not in decided.wholly_hidden
    }
    all_state_their_own = 0 < len(opens) >= progress.total - progress.no_image

    framings = [allowed[page_id].glimpse if rank else allowed[page_id].framing for rank, page_id in enumerate(chosen)]
    pictures = [one for _, one in listed if one.type != INITIAL]
    if chosen and _stands_as_title_page(allowed[chosen[0]], decided, asked=bool(title_page) or len(pictures) == 1):
        framings[0] = framings[0]._replace(box=WHOLE)

    reviewed = bool(chosen) and chosen[:1] == decided.wanted[:1]
    unfinished = progress.pending or not all(page.analysis.judged for page in pages)
    return Outcome(
        framings,
        [
            ListedPicture(framing_of(one), one.type, places[one.id], opens.get(one.page_id, book_is_open))
            for _, one in listed
        ],
        _stamp([(one, opens.get(one.page_id, book_is_open)) for _, one in listed]),
        allowed[chosen[0]].analysis.kind if chosen else None,
        round(_certainty(allowed[chosen[0]].analysis), 4) if chosen else 0,
        progress,
        open_rights=all(opens.values()) and (book_is_open or all_state_their_own),
        reviewed=reviewed,
        hides_pages=bool(decided.hidden),
        provisional=bool(chosen and unfinished and not reviewed),
    )


def _stands_as_title_page(cover: CuratedPage, decided: Decisions, asked: bool) -> bool:
    """Where a title page is wanted, or a book's only picture is on it, the page says more than its picture does."""
    is_left_to_us = cover.may_crop and cover.framing.picture_id not in (None, decided.pinned_picture)
    return asked and is_left_to_us and bool(title_pages([cover]))


def _stamp(pictures: list[tuple[PictureRecord, bool]]) -> int:
    """0 for none."""
    facts = [
        (one.id, one.type, one.alt_text, is_open, one.embedding and one.embedding.model) for one, is_open in pictures
    ]
    vectors = b"".join(one.embedding.vector for one, _ in pictures if one.embedding)
    return 1 + crc32(vectors, crc32(repr(facts).encode())) if pictures else 0


def _places(listed: list[tuple[CuratedPage, PictureRecord]], chosen: list[int]) -> dict[int, float]:
    """On the wall, every book's cover comes before any book's second picture, and so on; within a round, by score.

    The rounds of the unchosen do not depend on the book's options, so that `rank` has few rows to rewrite.
    """
    scores = {
        one.id: one.box.area * one.score if one.type == INITIAL else page.analysis.parts.merit / (1 + one.rank)
        for page, one in listed
    }
    by_score = sorted(listed, key=lambda entry: (entry[1].type == INITIAL, -scores[entry[1].id]))
    turns: Counter[bool] = Counter()
    places = {}
    for page, one in by_score:
        stands_for_book = one.id == page.framing.picture_id and page.page_id in chosen
        turn = chosen.index(page.page_id) if stands_for_book else MOST_CHOSEN + turns[one.type == INITIAL]
        turns[one.type == INITIAL] += 1
        places[one.id] = round(turn + 1 / (2 + scores[one.id]), 5)
    return places


def _certainty(cover: Analysis) -> float:
    """For a picture, the judge's calibrated chance. Any other cover may mean that a picture was missed."""
    if cover.kind == Kind.PICTURE:
        return cover.parts.certainty
    if cover.kind in JUNK:
        return 0
    return max(cover.parts.title_page, 0.3 * (cover.parts.decorated + cover.parts.text / 2)) * (
        1 - cover.parts.certainty
    )
