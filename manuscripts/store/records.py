"""What the store hands out."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from cropping.boxes import Box
from manuscripts.analysis.results import Analysis
from manuscripts.credentials import Secret
from manuscripts.descriptions import About, PageImage, Size, SizeLimits
from manuscripts.rights import Terms
from manuscripts.selection.options import SelectionOptions
from manuscripts.text import page_name


class Status(StrEnum):
    PENDING = "pending"
    SCORED = "scored"
    FAILED = "failed"
    NO_IMAGE = "no image"


class Access(StrEnum):
    """Whether an info.json has been read for a login that the manifest does not declare."""

    UNCHECKED = "unchecked"  # and so the book is withheld
    DUE = "due"  # once, but the source has been read again since
    CHECKED = "checked"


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
    secrets: frozenset[Secret]
    listing: int
    access: Access
    reviewed: bool
    hides_pages: bool

    def terms_of(self, image: "Page | PageCrop") -> Terms:
        return image.own_terms.within(self.about.terms)


@dataclass(frozen=True)
class Page:
    id: int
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
    analysis: Analysis | None

    @property
    def name(self) -> str:
        return page_name(self.label, self.index)

    @property
    def is_remote(self) -> bool:
        return bool(self.image and not self.image.file)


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
    own_terms: Terms

    @property
    def name(self) -> str:
        return page_name(self.label, self.index)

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
