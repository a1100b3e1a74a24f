"""Fitting a crop to a shape without cutting it."""

import re

from cropping.boxes import Box

MOST_EXTREME_ASPECT = 10


def parse_aspect(text: str) -> float:
    """Width over height from "W:H"."""
    match = re.fullmatch(r"(\d{1,5}(?:\.\d+)?):(\d{1,5}(?:\.\d+)?)", text.strip())
    width, height = (float(match[1]), float(match[2])) if match else (0, 0)
    if not height or not 1 / MOST_EXTREME_ASPECT <= width / height <= MOST_EXTREME_ASPECT:
        raise ValueError(f"an aspect is W:H, such as 4:5, between 1:{MOST_EXTREME_ASPECT} and {MOST_EXTREME_ASPECT}:1")
    return width / height


def fit_aspect(crop: Box, size: tuple[int, int], aspect: float) -> Box:
    """The smallest box of that aspect round `crop`, in an image of `size`.

    It grows into the page. Where the page runs out it reaches beyond 0 and 1, evenly: that part is padding.
    """
    ratio = aspect * size[1] / size[0]
    x0, x1 = _grown(crop.x0, crop.x1, crop.height * ratio)
    y0, y1 = _grown(crop.y0, crop.y1, crop.width / ratio)
    return Box(x0, y0, x1, y1)


def _grown(low: float, high: float, length: float) -> tuple[float, float]:
    if length <= high - low:
        return low, high
    start = (1 - length) / 2 if length > 1 else min(max((low + high - length) / 2, 0), 1 - length)
    return start, start + length
