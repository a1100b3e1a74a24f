"""An opened image file, before any pixel is decoded."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyvips

from cropping.boxes import WHOLE, Box
from manuscripts.domain.provenance.descriptions import Size

Pixels = Any  # a pyvips.Image, which has no type annotations
# Given a part, and how many times smaller will do: ways to its pixels. The next is tried if one fails.
Readings = Callable[[Box, float], Iterator[Pixels]]

pyvips.cache_set_max(0)  # Each master is read once, and its cache would keep files open.
pyvips.concurrency_set(1)  # Pages are decoded side by side already.


@dataclass(frozen=True)
class Master:
    size: Size  # as stored
    readings: Readings
    resolution: tuple[float, float] = (1, 1)
    orientation: int = 1
    profile: bytes | None = None
    white: float | None = None  # the greatest sample, if the file says that it is not its type's
    has_alpha: bool = True  # if it has a further channel: that may be a scanner's infrared
    is_ycbcr: bool = False
    is_decoded_whole: bool = False


def part_of(pixels: Pixels, box: Box) -> Pixels:
    """libvips decodes only what is asked for in the end, where the format allows."""
    left, top, right, bottom = box.pixels((pixels.width, pixels.height))
    return pixels if box == WHOLE else pixels.crop(left, top, right - left, bottom - top)


def source_of(source: Path | bytes) -> Any:
    """Bytes are not copied, so the caller keeps them until the pixels are read."""
    if isinstance(source, bytes):
        return pyvips.Source.new_from_memory(source)
    with source.open("rb") as file:  # by its descriptor, since a name need not be UTF-8
        return pyvips.Source.new_from_descriptor(file.fileno())


def described(header: Pixels, readings: Readings) -> Master:
    def field(name: str) -> Any:
        return header.get(name) if header.get_typeof(name) else None

    size, resolution = (header.width, header.height), (header.xres, header.yres)
    return Master(size, readings, resolution, field("orientation") or 1, field("icc-profile-data"))
