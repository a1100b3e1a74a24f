"""Measurements that need no model: where the leaf lies, how vivid a picture is, how a text is set."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat
from scipy import ndimage

from cropping.boxes import WHOLE, Box
from cropping.regions import bounding_box
from manuscripts.images import cut

SMALLEST_LEAF = 0.3
TONED_PAPER = 12  # levels by which red exceeds blue
FAINTEST_INK = 0.2  # between the training corpus's blank leaves and its written ones


def leaf_box(image: Image.Image) -> Box:
    """The page without the dark scanner bed round it; the whole image where there is no such bed."""
    grey = ndimage.grey_closing(np.asarray(image.convert("L").resize((96, 96), Image.Resampling.BOX)), size=(5, 5))
    paper = np.percentile(grey[24:72, 24:72], 60)
    labels, count = ndimage.label(ndimage.binary_opening(grey > 0.55 * paper, iterations=2))
    large = [label for label in range(1, count + 1) if (labels == label).mean() > 0.1]  # two in an opening
    leaves = np.isin(labels, large)
    return bounding_box(leaves) if leaves.mean() >= SMALLEST_LEAF else WHOLE


def vividness(image: Image.Image) -> tuple[float, float]:
    """Colour and tone as seen in a thumbnail, each from 0 to 1. An even tint, such as yellowed paper, is no colour."""
    pixels = np.asarray(image.resize((48, 48), Image.Resampling.BOX), dtype=np.float32)
    red, green, blue = pixels.transpose(2, 0, 1)
    # One pigment on paper spreads along a single line of hues; only a second one fills the minor axis.
    minor, major = np.linalg.eigvalsh(np.cov((red - green).ravel(), ((red + green) / 2 - blue).ravel())).clip(0) ** 0.5
    return min(1.0, float(major + 3 * minor) / 80), min(1.0, float(pixels.mean(2).std()) / 55)


def _slid(extreme: np.ufunc, pixels: NDArray[Any], window: tuple[int, int]) -> NDArray[Any]:
    """The extreme under each position of a window. Doubling its span makes this far quicker than SciPy's filters."""
    for length in window:
        span = 1
        while step := min(span, length - span):
            pixels, span = extreme(pixels[:-step], pixels[step:]), span + step
        pixels = pixels.T
    return pixels


def _darkness(grey: NDArray[np.uint8]) -> NDArray[np.float32]:
    """How much darker each pixel is than the paper round it."""
    paper = grey
    for extreme in (np.maximum, np.minimum):
        paper = _slid(extreme, np.pad(paper, 6, "edge"), (13, 13))
    darkness: NDArray[np.float32] = 1 - (grey + np.float32(1)) / (paper + np.float32(1))
    return darkness


def _words(inked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Letters run together into words; specks and the line of the gutter are too small to stay."""
    for extreme in (np.maximum, np.minimum):
        inked = _slid(extreme, np.pad(inked, ((0, 0), (3, 3))), (1, 7))
    return _slid(np.maximum, np.pad(_slid(np.minimum, inked, (2, 6)), ((1, 1), (5, 5))), (2, 6))


def has_ink(leaf: Image.Image) -> bool:
    """False for show-through, and for a leaf with no more than a pencilled shelfmark."""
    inner = cut(leaf, Box(0.1, 0.08, 0.9, 0.92)).convert("L")
    return float(np.percentile(_darkness(np.asarray(inner)), 99.5)) >= FAINTEST_INK


def is_title_leaf(leaf: Image.Image) -> bool:
    """Dark, centred lines on toned paper. A digitiser's notice is set alike, but on a neutral ground or faintly."""
    red, _, blue = ImageStat.Stat(leaf).median
    clarity, title = lettering(leaf)
    return bool(red - blue >= TONED_PAPER and clarity >= 0.6 and title >= 0.5)


def lettering(image: Image.Image) -> tuple[float, float]:
    """How clearly a leaf's writing stands out, and how much it is set like a title: in short, centred lines."""
    grey = np.asarray(image.convert("L").resize((240, 360), Image.Resampling.BOX))[14:-14, 14:-14]
    darkness = _darkness(grey)
    dark, darkest = np.percentile(darkness, (96, 99.5)).tolist()
    clarity, words = min(1.0, dark / 0.5), _words(darkness > max(0.12, 0.45 * darkest))
    rows = words[words.sum(1) >= 12]
    if len(rows) < 12:
        return clarity, 0.0
    left, right = rows.argmax(1), rows.shape[1] - rows[:, ::-1].argmax(1)
    start, end = np.percentile(left, 6), np.percentile(right, 94)
    before, after = (left - start) / (end - start), (end - right) / (end - start)
    centred = (np.minimum(before, after) > 0.06) & (np.abs(before - after) < 0.08)
    return clarity, min(1.0, float(centred.mean()) / 0.4)
