"""A book's pages as a library's options steer them: their scores, the picture that shows each, and the cover."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from manuscripts.domain.analysis import JUNK, PICTURE_EMBEDDER, Embedding
from manuscripts.domain.pictures import INITIAL, PictureRecord
from manuscripts.domain.selection import LEARNED, TITLE, SelectionOptions, phrases_in
from manuscripts.selection.choose import title_pages
from manuscripts.selection.curated import CuratedPage, framing_of
from manuscripts.selection.likeness import book_scores, vectors_of
from manuscripts.selection.taste.learning import contenders, features_of, learned_scores
from manuscripts.selection.taste.meaning import shows

UNPREFERRED, AVOIDED = 0.25, 0.1  # what is left of a score
SECOND_PICTURE = 0.6  # of the main one's worth
SEEMS_TO = 0.5


@dataclass(frozen=True)
class Taste:
    options: SelectionOptions
    vectors: Mapping[str, Embedding]  # of what the options name

    def seen_in(self, picture: PictureRecord | None, words: str) -> dict[str, float]:
        """How clearly the picture shows each phrase, from 0 to 1."""
        phrases = phrases_in(words)
        if not (phrases and picture and picture.embedding and picture.embedding.model == PICTURE_EMBEDDER):
            return dict.fromkeys(phrases, 0)
        vectors = vectors_of([picture.embedding, *(self.vectors[phrase] for phrase in phrases)])
        return dict(zip(phrases, shows(vectors[0], vectors[1:]).tolist(), strict=True))

    def avoided(self, picture: PictureRecord | None) -> float:
        return max(self.seen_in(picture, self.options.avoid).values(), default=0)

    def weight(self, picture: PictureRecord | None) -> float:
        preferred = max(self.seen_in(picture, self.options.prefer).values(), default=1)
        return (UNPREFERRED + (1 - UNPREFERRED) * preferred) * (1 - (1 - AVOIDED) * self.avoided(picture))


@dataclass(frozen=True)
class Steered:
    pages: dict[int, CuratedPage]
    scores: dict[int, float]
    title_page: int | None  # if that is to be the cover
    shunned: frozenset[int]  # chosen only if a book has nothing else


def _by_best_picture(page: CuratedPage, taste: Taste) -> tuple[CuratedPage, float]:
    main = page.shown
    if not (main and page.may_crop and page.framing == framing_of(main)):
        return page, taste.weight(main)
    others = [one for one in page.pictures if one.listed and one.type != INITIAL and one is not main]
    weights = [taste.weight(main), *(SECOND_PICTURE * taste.weight(one) for one in others)]
    best = [main, *others][int(np.argmax(weights))]
    analysis = replace(page.analysis, embedding=best.embedding or page.analysis.embedding)
    return replace(page, framing=framing_of(best), analysis=analysis), max(weights)


def steered(
    book: Sequence[CuratedPage], taste: Taste, barred: Collection[int] = (), pinned: int | None = None
) -> Steered:
    options, pages, shunned = taste.options, {page.page_id: page for page in book}, set()
    scores = dict(zip(pages, book_scores([page.analysis for page in book], options.method), strict=True))
    content = [page for page in book if page.page_id not in barred and page.analysis.kind not in JUNK]
    titles, rivals = title_pages(content), contenders(content) if options.method == LEARNED else []
    if rivals and options.learned:
        features = features_of([(page, page.shown) for page in rivals], titles)
        found = learned_scores(features, [scores[page.page_id] for page in rivals], taste.vectors[options.learned])
        scores |= {page.page_id: score for page, score in zip(rivals, found, strict=True)}
    for page_id, page in pages.items() if options.prefer or options.avoid else ():
        pages[page_id], weight = (
            (page, taste.weight(page.shown)) if page_id == pinned else _by_best_picture(page, taste)
        )
        scores[page_id] *= weight
        is_whole = pages[page_id].shown is None or pages[page_id].framing.box.area > 0.99
        in_view = page.pictures if is_whole else [pages[page_id].shown]
        shunned |= {page_id for picture in in_view if taste.avoided(picture) >= SEEMS_TO}
    if all(page.page_id in shunned for page in content):
        shunned = set()
    first = max(rivals, key=lambda page: scores[page.page_id], default=None)
    leading = [page.page_id for page in titles if options.cover == TITLE or page is first]
    return Steered(pages, scores, next((one for one in leading if one not in shunned), None), frozenset(shunned))
