"""Image services: what a manifest says of one, and its info.json."""

import re
from dataclasses import dataclass, field

from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import Service, Size, SizeLimits
from manuscripts.domain.provenance.rights import Terms
from manuscripts.iiif.terms import read_terms
from manuscripts.iiif.values import (
    Node,
    declares_login,
    dimension,
    id_of,
    listed,
    nodes,
    size_of,
    type_of,
    words,
)


@dataclass(frozen=True)
class Tiling:
    size: Size
    scale_factors: tuple[int, ...]


@dataclass(frozen=True)
class ImageInfo:
    size: Size
    version: int | None
    level: int | None
    sizes: tuple[Size, ...] = ()
    tiling: Tiling | None = None
    max_width: int | None = None
    max_height: int | None = None
    max_area: int | None = None
    needs_login: bool = False
    id: str | None = None
    terms: Terms = field(default_factory=Terms)

    @property
    def size_limits(self) -> SizeLimits:
        return SizeLimits(self.max_width, self.max_height, self.max_area)


def level_of(service: Node) -> int | None:
    profiles = words(service.get("profile")) + words(service.get("dcterms:conformsTo"))
    match = re.search(r"level([012])", " ".join(profiles))
    return int(match[1]) if match else None


def version_of(service: Node) -> int | None:
    """The type speaks first, then the context, then the profile; in real manifests they can disagree."""
    for clue in (type_of(service), *words(service.get("@context")), *words(service.get("profile"))):
        if match := re.search(r"(?:imageservice|api/image/)([123])", clue):
            return int(match[1])
        if "stanford.edu/iiif/image-api" in clue:
            return 1
    return None


def read_service(image: Node) -> Service | None:
    """The image service among an image's services."""
    for entry in listed(image.get("service")):
        node = entry if isinstance(entry, dict) else {}
        version, level, address = version_of(node), level_of(node), id_of(entry)
        undescribed = not (node.get("profile") or node.get("@context")) and type_of(node) in ("", "service")
        if address and (version or level is not None or undescribed):
            named = re.search(r"/(?:default|native|color|gray)\.(png|webp|gif)$", id_of(image) or "")
            return Service(
                address.removesuffix("/info.json"), version, level, named[1] if named and level == 0 else "jpg"
            )
    return None


def read_info(document: Node) -> ImageInfo:
    size = size_of(document)
    if size is None:
        raise ReadError(Cause.NOT_IIIF, "the image's info.json gives no width and height")
    # Version 2 keeps the limits in the profile, version 3 at the top.
    limits = {
        name: next(
            filter(None, (dimension(node.get(name)) for node in (document, *nodes(document.get("profile"))))), None
        )
        for name in ("maxWidth", "maxHeight", "maxArea")
    }
    return ImageInfo(
        size,
        version_of(document),
        level_of(document),
        tuple(sorted({listed_size for node in nodes(document.get("sizes")) if (listed_size := size_of(node))})),
        _tiling(document),
        limits["maxWidth"],
        limits["maxHeight"] or limits["maxWidth"],
        limits["maxArea"],
        declares_login(document),
        id_of(document),
        read_terms(document),
    )


def _tiling(document: Node) -> Tiling | None:
    version_1 = {"width": document.get("tile_width"), "height": document.get("tile_height")}
    for tiles in (*nodes(document.get("tiles")), version_1 | {"scaleFactors": document.get("scale_factors")}):
        width = dimension(tiles.get("width"))
        factors = sorted(filter(None, map(dimension, listed(tiles.get("scaleFactors")))))
        if width and factors:
            return Tiling((width, dimension(tiles.get("height")) or width), tuple(factors))
    return None
