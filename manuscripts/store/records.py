"""What the store hands out."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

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
    held: bool  # whether it came in to be reviewed first
    hidden: bool  # from patrons, for whatever reason
    trusted_hosts: frozenset[str]
    options: SelectionOptions
    added_at: datetime
    changed_at: datetime
    page_count: int  # these counts leave hidden pages out
    scored_count: int
    picture_count: int
    cover_kind: str | None
    certainty: float
    outcome_digest: str | None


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

    @property
    def number(self) -> int:
        """As people count."""
        return (self.index or 0) + 1


@dataclass(frozen=True)
class PageCrop:
    """A part of a page, ready to be shown."""

    box: Box
    working_size: Size
    book_id: str
    page_id: int
    index: int
    label: str | None
    image_key: str
    sharp: bool  # whether it is stored at display size
    alt_text: str | None

    @property
    def look(self) -> tuple[object, ...]:
        """Whatever changes its pixels."""
        return self.image_key, self.box, self.sharp

    @property
    def aspect(self) -> float:
        return self.box.width * self.working_size[0] / (self.box.height * self.working_size[1])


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


@dataclass(frozen=True)
class Collection:
    id: int
    source: str
    label: str
    books: int
