"""What selection is told, and what it gives."""

import hashlib
import re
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
    pictures_stamp: int  # changes with anything that a search knows of the pictures
    cover_kind: Kind | None
    certainty: float
    progress: Progress
    open_rights: bool  # of every page that is shown
    reviewed: bool  # the cover is the one that a curator fixed
    hides_pages: bool
    provisional: bool

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


MOST_CHOSEN = 100
LEARNED, TITLE = "learned", "title"
COVERS = "picture", TITLE


def phrases_in(words: str) -> list[str]:
    return list(
        dict.fromkeys(
            filter(None, (" ".join(part.split()) for part in re.split("[,;\n\u060c\u3001\uff0c\uff1b]", words)))
        )
    )


@dataclass(frozen=True)
class SelectionOptions:
    """Stored with each book, so that a later ingest or decision keeps what `rank` was told."""

    count: int = 5
    variety: float = 0.6
    method: str = "balanced"
    cover: str = COVERS[0]
    prefer: str = ""  # these two hold phrases between commas
    avoid: str = ""
    learned: str | None = None  # the name of the weights, for that method

    @property
    def vector_names(self) -> list[str]:
        learned = [self.learned] if self.learned and self.method == LEARNED else []
        return [*phrases_in(self.prefer), *phrases_in(self.avoid), *learned]

    @property
    def may_want_text(self) -> bool:
        """Whether a page without a picture can be chosen in a book that has pictures."""
        return bool(self.cover == TITLE or self.avoid or self.method == LEARNED)


@dataclass(frozen=True)
class Ranked:
    book_id: str
    label: str
    before: list[Framing]  # the cover first
    after: list[Framing]
