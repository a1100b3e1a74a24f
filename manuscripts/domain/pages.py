"""Pages, and how far each has come."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from manuscripts.domain.analysis import Analysis
from manuscripts.domain.provenance.descriptions import CanvasExtras, PageImage, Size, SizeLimits
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.text import page_name


class Status(StrEnum):
    PENDING = "pending"
    SCORED = "scored"
    FAILED = "failed"
    NO_IMAGE = "no image"


class Recheck(StrEnum):
    """Whether a page's address is known to show its stored image."""

    ROUTINE = "routine"  # to be fetched again, though nothing suggests a change
    WANTED = "wanted"  # to be fetched again, because the book has changed
    DONE = "done"  # fetched since the book was last read
    BLIND = "blind"  # hidden before it had an image, in a book that has changed since


class Doubt(StrEnum):
    """Why a page is withheld although nobody hid it."""

    UNCOMPARED = "uncompared"
    UNACCOUNTED = "unaccounted"
    REPEAT = "repeat"


@dataclass(frozen=True)
class Page:
    id: int
    book_id: str
    index: int | None  # None while the source no longer lists the page
    listing: int
    label: str | None
    canvas_id: str | None
    canvas_size: Size | None
    image: PageImage | None
    full_size: Size | None
    status: Status
    failure_cause: str | None
    failure: str | None
    image_key: str
    recheck: Recheck | None
    withheld: Doubt | None
    own_terms: Terms
    size_limits: SizeLimits
    info_due: bool
    extras: CanvasExtras
    analysis: Analysis | None

    @property
    def name(self) -> str:
        return page_name(self.label, self.index)

    @property
    def is_remote(self) -> bool:
        return bool(self.image and not self.image.file)


class Leaf(NamedTuple):
    id: int
    position: int
    label: str | None
    width: int | None  # of the stored image, if there is one
    height: int | None
    withheld: str | None


@dataclass(frozen=True)
class Progress:
    pending: int = 0
    scored: int = 0
    failed: int = 0
    no_image: int = 0

    @staticmethod
    def of(counts: Iterable[Any]) -> "Progress":
        return Progress(**{status.replace(" ", "_"): count for status, count in counts})

    @property
    def total(self) -> int:
        return self.pending + self.scored + self.failed + self.no_image

    @property
    def complete(self) -> bool:
        return not self.pending and not self.failed
