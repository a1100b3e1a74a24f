"""The result of analysing a page: all that selection needs."""

from dataclasses import dataclass
from enum import StrEnum

from cropping.boxes import Box

# The light network's embeddings are guesses at the trunk's, right by about this cosine, and more alike than those.
# Stored at this length, they do not make the pages that it read seem more typical of a book than the others.
LIGHT_LENGTH = 0.75


class Kind(StrEnum):
    """What a page is. The order is that of the model's outputs."""

    PICTURE = "picture"
    DECORATED = "decorated"
    TEXT = "text"
    BLANK = "blank"
    BINDING = "binding"
    APPARATUS = "apparatus"


JUNK = frozenset({Kind.BLANK, Kind.BINDING, Kind.APPARATUS})


SHOWY = frozenset({Kind.PICTURE, Kind.DECORATED})


@dataclass(frozen=True)
class Region:
    box: Box
    score: float


@dataclass(frozen=True)
class Parts:
    """What scores are made of. Each runs from 0 to 1."""

    contrast: float  # mean saliency inside the salient regions, minus that outside
    area: float  # share of the page that the main picture takes
    squareness: float  # the crop's short side over its long one
    colour: float  # how colourful the crop is
    tone: float  # how far apart its lights and darks are
    ornament: float  # share of the page in initials and ornaments
    ink: float  # how clearly the writing stands out from the leaf
    title: float  # how much the lines look like a title page's
    picture: float  # the model's chance of each kind
    decorated: float
    text: float
    binding: float


@dataclass(frozen=True)
class Analysis:
    model_version: str
    kind: Kind
    crop: Box
    regions: tuple[Region, ...]
    parts: Parts
    embedding: bytes  # little-endian 16-bit floats: a vector of length 1, or LIGHT_LENGTH
