"""Learning a library's taste from its pins, rejections and exclusions."""

from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import Connection

from manuscripts.curation.shown import curated_pages
from manuscripts.domain.analysis import Embedding, Kind
from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.text import counted
from manuscripts.selection.taste.learning import learn
from manuscripts.selection.taste.lessons import lesson_of
from manuscripts.store.pages import analyses_of
from manuscripts.store.staff.decisions import books_with_picks, decisions_on

FEWEST_PICKS, MOST_PICKS = 10, 500


@dataclass(frozen=True)
class Learned:
    weights: Embedding
    picks: int
    agreed: int
    default_agreed: int

    @property
    def name(self) -> str:
        return f"learned, {sha256(self.weights.vector).hexdigest()[:12]}"  # No phrase has a comma.

    @property
    def summary(self) -> str:
        return (
            f"On books that it did not learn from, the learned method agrees with {self.agreed} of {self.picks} picks "
            f"({self.agreed / self.picks:.0%}), and the default with {self.default_agreed} "
            f"({self.default_agreed / self.picks:.0%})."
        )


def learn_taste(connection: Connection, collection_id: int | None) -> Learned:
    """A collection with enough picks of its own learns from those alone."""
    for scope in dict.fromkeys([collection_id, None]):
        lessons = []
        for book_id in books_with_picks(connection, scope):
            decided = decisions_on(connection, book_id)
            found = analyses_of(connection, book_id, [Kind.PICTURE], decided.pages)
            merits = {page_id: analysis.parts.merit for page_id, analysis in found}
            if lesson := lesson_of(list(curated_pages(connection, book_id, decided).values()), decided, merits):
                lessons.append(lesson)
            if len(lessons) == MOST_PICKS:
                break
        if len(lessons) >= FEWEST_PICKS:
            break
    else:
        raise FrontispieceError(
            f"There is too little to learn from: {counted(len(lessons), 'book')} with a pin, an exclusion or a "
            f"rejection among several pictures, where {FEWEST_PICKS} are needed. Nothing was changed."
        )
    weights, agreed = learn(lessons)
    learned = Learned(weights, len(lessons), agreed, sum(one.agrees_with(one.default_cover) for one in lessons))
    if learned.agreed <= learned.default_agreed:
        raise FrontispieceError(f"{learned.summary} That is no better, so nothing was changed.")
    return learned
