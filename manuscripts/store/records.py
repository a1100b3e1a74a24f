"""What the store hands out."""

from dataclasses import dataclass
from enum import StrEnum

from cropping.boxes import Box
from manuscripts.analysis.results import Analysis
from manuscripts.descriptions import About, PageImage, Size
from manuscripts.selection.options import SelectionOptions


class Status(StrEnum):
    PENDING = "pending"
    SCORED = "scored"
    FAILED = "failed"
    NO_IMAGE = "no image"


@dataclass(frozen=True)
class Book:
    id: str
    source: str
    manifest_id: str | None
    label: str
    about: About
    record_id: str | None
    shelfmark: str | None
    access_controlled: bool
    hidden: bool
    trusted_hosts: frozenset[str]
    options: SelectionOptions


@dataclass(frozen=True)
class Page:
    id: int
    index: int | None  # None while the source no longer lists the page
    left_after: int | None
    label: str | None
    canvas_id: str | None
    canvas_size: Size | None
    image: PageImage | None
    full_size: Size | None
    status: Status
    failure_cause: str | None
    failure: str | None
    analysis: Analysis | None


@dataclass(frozen=True)
class Chosen:
    """A representative page."""

    book_id: str
    page_id: int
    index: int
    label: str | None
    box: Box
    working_size: Size
    sharp: bool  # whether its crop is stored at display size

    @property
    def aspect(self) -> float:
        return self.box.width * self.working_size[0] / (self.box.height * self.working_size[1])


@dataclass(frozen=True)
class Progress:
    pending: int = 0
    scored: int = 0
    failed: int = 0
    no_image: int = 0

    @property
    def total(self) -> int:
        return self.pending + self.scored + self.failed + self.no_image

    @property
    def complete(self) -> bool:
        return not self.pending and not self.failed


@dataclass(frozen=True)
class Collection:
    id: int
    source: str
    label: str
    books: int
