"""The pages that wait for the judge. A book's shortlist goes first, so that its cover does not wait for the rest."""

from collections import Counter, deque
from typing import NamedTuple

from manuscripts.domain.analysis import Analysis

SHORTLIST = 8


class Turn(NamedTuple):
    book_id: str
    page_id: int
    shortlisted: bool


def _promise(analysis: Analysis) -> float:
    return float(
        analysis.parts.picture * analysis.parts.contrast * analysis.parts.area**0.25 + 0.01 * analysis.parts.ornament
    )


class JudgingQueue:
    """For one thread."""

    def __init__(self) -> None:
        self.shortlists: deque[Turn] = deque()
        self.others: deque[Turn] = deque()
        self.taken: set[int] = set()  # No page comes twice, so one that fails cannot hold an ingest up.
        self.open: Counter[tuple[str, bool]] = Counter()

    def add(self, book_id: str, unjudged: list[tuple[int, Analysis]], shortlist_only: bool) -> None:
        new = sorted((entry for entry in unjudged if entry[0] not in self.taken), key=lambda entry: -_promise(entry[1]))
        new = new[:SHORTLIST] if shortlist_only else new
        for place, (page_id, _) in enumerate(new):
            (self.shortlists if place < SHORTLIST else self.others).append(Turn(book_id, page_id, place < SHORTLIST))
            self.open[book_id, place < SHORTLIST] += 1
            self.taken.add(page_id)

    def finish(self, turn: Turn) -> bool:
        """Whether that ends its book's shortlist, or the rest of its book."""
        self.open[turn.book_id, turn.shortlisted] -= 1
        return not self.open[turn.book_id, turn.shortlisted]

    def holds(self, book_id: str) -> bool:
        return bool(self.open[book_id, True] or self.open[book_id, False])

    def __bool__(self) -> bool:
        return bool(self.shortlists or self.others)
