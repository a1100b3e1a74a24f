"""Pictures, and the other parts of pages that are shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from cropping.boxes import Box
from manuscripts.domain.analysis import Embedding
from manuscripts.domain.provenance.descriptions import Size
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.text import page_name

PICTURE, INITIAL = "picture", "initial"  # The first is for one whose type is not known; an initial has no scene.
PRINT, PHOTOGRAPH = "print", "photograph"
JUDGED_TYPES = "miniature", PRINT, "drawing", "map", "diagram", "heraldry", PHOTOGRAPH
PICTURE_TYPES = PICTURE, *JUDGED_TYPES, INITIAL
SLIVER = 0.2  # a short side over a long one
ROTATIONS = (0, 90, 180, 270)
SAME_PICTURE = 0.3  # the IoU of two models' boxes
SKETCH_SIDE = 40


class Finding(NamedTuple):
    """A picture as a model sees it."""

    box: Box
    score: float
    type: str
    embedding: Embedding
    sketch: bytes = b""  # its fine detail, as a square of signed bytes


class Origin(StrEnum):
    FOUND = "found"  # by the model that last analysed the page
    LOST = "lost"  # by an earlier model only. The record stays, for its id and the decisions on it.
    DRAWN = "drawn"  # by a curator alone


@dataclass(frozen=True)
class PictureRecord:
    """As it is stored, or with the curators' decisions applied."""

    id: int
    page_id: int
    box: Box
    score: float
    type: str
    rank: int  # among its page's, from 0
    origin: Origin
    embedding: Embedding | None  # None until the model has seen one that a curator drew
    sketch: bytes = b""
    rotation: int = 0
    alt_text: str | None = None
    by_hand: bool = False  # whether a curator drew its box
    rejected: bool = False
    hidden: bool = False
    listed: bool = False  # whether patrons find it, if its book is public


def matched(records: Sequence[PictureRecord], findings: Sequence[Finding]) -> dict[int, int]:
    """For each finding, by its position, the id of the record that it is. The closest pairs are made first."""
    pairs = [(one.box.iou(record.box), place, record) for place, one in enumerate(findings) for record in records]
    ids: dict[int, int] = {}
    for overlap, place, record in sorted(pairs, key=lambda pair: (pair[2].origin == Origin.LOST, -pair[0])):
        if overlap >= SAME_PICTURE and place not in ids and record.id not in ids.values():
            ids[place] = record.id
    return ids


class Framing(NamedTuple):
    """How a page is shown: by which picture, if by any."""

    page_id: int
    box: Box
    rotation: int = 0
    alt_text: str | None = None
    picture_id: int | None = None


@dataclass(frozen=True)
class PageCrop:
    """A part of a page, ready to be shown."""

    page_id: int
    box: Box
    rotation: int  # clockwise, in degrees
    alt_text: str | None
    picture_id: int | None
    book_id: str
    index: int
    label: str | None
    image_key: str
    working_size: Size
    own_terms: Terms
    sharp: bool  # whether it is stored at display size
    page_hidden: bool  # Nothing round the box may then be shown.

    @property
    def name(self) -> str:
        return page_name(self.label, self.index)

    @property
    def look(self) -> tuple[object, ...]:
        """Whatever changes its pixels."""
        return self.image_key, self.box, self.rotation, self.sharp, self.page_hidden

    @property
    def aspect(self) -> float:
        upright = self.box.width * self.working_size[0] / (self.box.height * self.working_size[1])
        return 1 / upright if self.rotation % 180 else upright


@dataclass(frozen=True)
class Picture(PageCrop):
    id: int
    type: str
    score: float
    rejected: bool = False
    hidden: bool = False
    listed: bool = True

    @property
    def reading_order(self) -> tuple[int, float, float, int]:
        return self.index, round(self.box.y0, 1), self.box.x0, self.id


@dataclass(frozen=True)
class PictureFilter:
    book_id: str | None = None
    type: str | None = None  # PICTURE stands for every type but initials
    not_book_id: str | None = None


class Relation(StrEnum):
    """Why a match comes first."""

    ALT_TEXT = "alt text"
    IMPRESSION = "impression"  # of the same block, or another image of the same picture
    COPY = "copy"  # of the same composition


class PictureMatch(NamedTuple):
    picture: Picture
    score: float  # the cosine of its embedding with the query's
    relation: Relation | None = None


class Matches(NamedTuple):
    best: list[PictureMatch]  # those asked for, of `total`
    total: int
    weaker: list[PictureMatch]  # not among the total
