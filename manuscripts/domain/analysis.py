"""The result of analysing a page: all that selection needs."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from cropping.boxes import Box

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Kind(StrEnum):
    """What a page is. The order is that of the model's outputs."""

    PICTURE = "picture"
    DECORATED = "decorated"
    TEXT = "text"
    BLANK = "blank"
    BINDING = "binding"
    APPARATUS = "apparatus"


JUNK = frozenset({Kind.BLANK, Kind.BINDING, Kind.APPARATUS})


PICTURE_EMBEDDER = "siglip2-base-patch16-224"
PLAIN = Kind.TEXT, Kind.BLANK
SHOWY = frozenset({Kind.PICTURE, Kind.DECORATED})


class Embedding(NamedTuple):
    """Those of two models are never compared."""

    model: str
    vector: bytes  # little-endian 16-bit floats

    @staticmethod
    def of(model: str, numbers: "NDArray[Any]") -> "Embedding":
        return Embedding(model, numbers.astype("<f2").tobytes())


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
    ornament: float  # share of the page in initials
    ink: float  # how clearly the writing stands out from the leaf
    title: float  # how much it looks like a title page
    picture: float  # the model's chance of each kind
    decorated: float
    text: float
    binding: float
    certainty: float = 0  # the chance that its best picture is one, and well framed
    merit: float = 0  # that chance, times the picture's appeal as a cover
    title_page: float = 0  # the model's chance that it is one


@dataclass(frozen=True)
class Analysis:
    model_version: str
    kind: Kind
    crop: Box
    regions: tuple[Region, ...]
    parts: Parts
    embedding: Embedding  # of the whole page
    initials: tuple[Region, ...] = ()
    judged: bool = True  # False while its regions and initials wait for the judge
