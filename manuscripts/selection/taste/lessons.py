"""What one book's decisions teach."""

from collections.abc import Mapping, Sequence

from manuscripts.domain.analysis import JUNK
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.pictures import INITIAL
from manuscripts.domain.selection import SelectionOptions
from manuscripts.selection.choose import choose_pages, title_pages
from manuscripts.selection.curated import CuratedPage
from manuscripts.selection.likeness import book_scores
from manuscripts.selection.taste.learning import Lesson, contenders, features_of

MOST_CONTENDERS = 60  # so that a book of plates costs no more than another


def lesson_of(book: Sequence[CuratedPage], decided: Decisions, merits: Mapping[int, float]) -> Lesson | None:
    """None if its curators had no choice, or made none. Hiding says nothing of taste.

    `merits` are those that the model gave the pages with a rejected picture, before anyone rejected it.
    """
    pages = [page for page in book if page.page_id not in decided.hidden]
    default = SelectionOptions(count=1)
    found = book_scores([page.analysis for page in pages], default.method)
    scores = {page.page_id: score for page, score in zip(pages, found, strict=True)}
    content, pinned = [page for page in pages if page.analysis.kind not in JUNK], next(iter(decided.wanted), None)
    titles, rivals = title_pages(content), contenders(content)
    named = {pinned, *decided.excluded, *(page.page_id for page in titles)}
    rivals = sorted(rivals, key=lambda page: (page.page_id not in named, -scores[page.page_id]))
    rivals = rivals[: MOST_CONTENDERS + len(named)]
    ids = [page.page_id for page in rivals]
    rejected = [(page, one) for page in pages for one in page.pictures if one.rejected and one.type != INITIAL]
    refused = [row for row, page_id in enumerate(ids) if page_id in decided.excluded]
    refused += range(len(ids), len(ids) + len(rejected))
    if len(ids) + len(rejected) < 2 or len(refused) == len(ids) + len(rejected) or not (pinned in ids or refused):
        return None
    defaults = [scores[one] for one in ids] + [merits[page.page_id] / (1 + one.rank) for page, one in rejected]
    [cover] = choose_pages(rivals, default, scores=scores)
    rows = [ids.index(cover), *range(len(ids), len(defaults))]
    return Lesson(
        features_of([*((page, page.shown) for page in rivals), *rejected], titles),
        defaults,
        max(rows, key=defaults.__getitem__),
        ids.index(pinned) if pinned in ids else None,
        refused,
    )
