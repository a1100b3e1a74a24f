"""Books and collections."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import PageCrop
from manuscripts.domain.provenance.credentials import Secret
from manuscripts.domain.provenance.descriptions import About
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.selection import SelectionOptions


class Access(StrEnum):
    """Whether an info.json has been read for a login that the manifest does not declare."""

    UNCHECKED = "unchecked"  # and so the book is withheld
    DUE = "due"  # once, but the source has been read again since
    CHECKED = "checked"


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
    withdrawn: bool  # because its source is gone
    was_public: bool
    provisional: bool  # its cover may change, since some pages are still to be looked at

    def terms_of(self, image: Page | PageCrop) -> Terms:
        return image.own_terms.within(self.about.terms)


@dataclass(frozen=True)
class Collection:
    id: int
    source: str
    label: str
    books: int
    summary: str | None = None


CONTENT_KINDS = ("pictures", "decoration", "text")


@dataclass(frozen=True)
class BookFilter:
    words: str = ""
    collection: int | None = None
    state: str | None = None  # such as "on shelf" or "unreviewed"; the store has them all
    content: str | None = None  # one of CONTENT_KINDS
    open_rights: bool = False
    changed_since: datetime | None = None
    record_id: str | None = None  # these three must match exactly
    shelfmark: str | None = None
    manifest: str | None = None
