"""One box in three systems: fractions of the page as shown, pixels of the full image, and units of the canvas."""

import re

from cropping.boxes import WHOLE, Box
from manuscripts.domain.provenance.descriptions import PageImage, Size

Xywh = tuple[int, int, int, int]


def region_box(region: str | None, size: Size) -> Box:
    """An Image API region, or the value of an xywh fragment, as fractions of something of `size`."""
    width, height = size
    if region == "square":
        across, down = min(size) / width / 2, min(size) / height / 2
        return Box(0.5 - across, 0.5 - down, 0.5 + across, 0.5 + down)
    number = r"\s*(-?\d{1,10}(?:\.\d+)?)\s*"
    match = re.fullmatch(rf"(pct:|percent:|pixel:)?{number},{number},{number},{number}", region or "")
    if not match:
        return WHOLE
    if match[1] in ("pct:", "percent:"):
        width = height = 100
    x, y, w, h = map(float, match.groups()[1:])
    box = Box(x / width, y / height, (x + w) / width, (y + h) / height).intersection(WHOLE)
    return box if box.area else WHOLE


def in_full_image(box: Box, image: PageImage, full_size: Size) -> Box:
    """A box on the page as fractions of the full image: turned back, unmirrored, and placed in the page's region."""
    upright = box.rotated(-image.rotation)
    return (upright.mirrored() if image.mirrored else upright).placed_in(region_box(image.region, full_size))


def xywh(box: Box, size: Size) -> Xywh:
    left, top, right, bottom = box.pixels(size)
    return left, top, right - left, bottom - top


def on_canvas(box: Box, image: PageImage, canvas_size: Size) -> Xywh:
    return xywh(box.placed_in(image.placement), canvas_size)
