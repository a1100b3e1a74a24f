"""What selection is told, and what it gives."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from manuscripts.domain.analysis import Kind
from manuscripts.domain.pages import Progress
from manuscripts.domain.pictures import Framing


class ListedPicture(NamedTuple):
    """One that patrons find. Counts, lists, the wall and the annotations all come from these."""

    framing: Framing
    type: str
    place: float  # on the wall
    open_rights: bool


@dataclass(frozen=True)
class Outcome:
    chosen: list[Framing]
    pictures: list[ListedPicture]
    binary_embeddings: bytes
    cover_kind: Kind | None
    certainty: float
    progress: Progress
    open_rights: bool  # of every page that is shown
    reviewed: bool  # the cover is the one that a curator fixed
    hides_pages: bool

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


MOST_CHOSEN = 100


@dataclass(frozen=True)
class SelectionOptions:
    """Stored with each book, so that a later ingest or decision keeps what `rank` was told."""

    count: int = 5
    variety: float = 0.6
    method: str = "balanced"


@dataclass(frozen=True)
class Ranked:
    book_id: str
    label: str
    before: list[Framing]  # the cover first
    after: list[Framing]
