"""Measurements that need no model: where the leaf lies, how vivid a picture is, how a text is set."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageStat
from scipy import ndimage

from cropping.boxes import WHOLE, Box
from cropping.regions import bounding_box
from manuscripts.imaging.cutting import cut

SMALLEST_LEAF = 0.3
TONED_PAPER = 12  # levels by which red exceeds blue
FAINTEST_INK = 0.2  # between the training corpus's blank leaves and its written ones


def _shrunk(image: Image.Image, size: tuple[int, int]) -> NDArray[np.uint8]:
    return np.asarray(image.resize(size, Image.Resampling.BOX, reducing_gap=2))


def _quantiles(values: NDArray[Any], *shares: float) -> list[float]:
    """Sorting is several times as quick as `np.quantile`."""
    ordered = np.sort(values, axis=None)
    return [float(ordered[round(share * (ordered.size - 1))]) for share in shares]


def _slid(extreme: np.ufunc, pixels: NDArray[Any], window: tuple[int, int]) -> NDArray[Any]:
    """The extreme under each position of a window. Doubling its span makes this far quicker than SciPy's filters."""
    for length in window:
        span = 1
        while step := min(span, length - span):
            pixels, span = extreme(pixels[:-step], pixels[step:]), span + step
        pixels = pixels.T
    return pixels


def _closed(grey: NDArray[np.uint8], side: int) -> NDArray[np.uint8]:
    """Without the darker marks that are narrower than `side`."""
    for extreme in (np.maximum, np.minimum):
        grey = _slid(extreme, np.pad(grey, side // 2, "edge"), (side, side))
    return grey


def leaf_box(image: Image.Image) -> Box:
    """The page without the dark scanner bed round it; the whole image where there is no such bed."""
    grey = _closed(_shrunk(image.convert("L"), (96, 96)), 5)
    (paper,) = _quantiles(grey[24:72, 24:72], 0.6)
    labels, _ = ndimage.label(_closed((grey <= 0.55 * paper).view(np.uint8), 5) == 0)
    large = np.bincount(labels.ravel()) > 0.1 * labels.size  # two in an opening
    leaves = large[labels] & (labels > 0)
    return bounding_box(leaves) if leaves.mean() >= SMALLEST_LEAF else WHOLE


def vividness(image: Image.Image) -> tuple[float, float]:
    """Colour and tone as seen in a thumbnail, each from 0 to 1. An even tint, such as yellowed paper, is no colour."""
    pixels = _shrunk(image, (48, 48)).astype(np.float32)
    red, green, blue = pixels.transpose(2, 0, 1)
    # One pigment on paper spreads along a single line of hues; only a second one fills the minor axis.
    minor, major = np.linalg.eigvalsh(np.cov((red - green).ravel(), ((red + green) / 2 - blue).ravel())).clip(0) ** 0.5
    return min(1.0, float(major + 3 * minor) / 80), min(1.0, float(pixels.mean(2).std()) / 55)


def _darkness(grey: NDArray[np.uint8]) -> NDArray[np.float32]:
    """How much darker each pixel is than the paper round it."""
    darkness: NDArray[np.float32] = 1 - (grey + np.float32(1)) / (_closed(grey, 13) + np.float32(1))
    return darkness


def _words(inked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Letters run together into words; specks and the line of the gutter are too small to stay."""
    for extreme in (np.maximum, np.minimum):
        inked = _slid(extreme, np.pad(inked, ((0, 0), (3, 3))), (1, 7))
    return _slid(np.maximum, np.pad(_slid(np.minimum, inked, (2, 6)), ((1, 1), (5, 5))), (2, 6))


def has_ink(leaf: Image.Image) -> bool:
    """False for show-through, and for a leaf with no more than a pencilled shelfmark."""
    inner = np.asarray(cut(leaf, Box(0.1, 0.08, 0.9, 0.92)).convert("L"))
    return bool(np.count_nonzero(_darkness(inner) >= FAINTEST_INK) >= 0.005 * inner.size)


def is_title_leaf(leaf: Image.Image) -> bool:
    """Dark, centred lines on toned paper. A digitiser's notice is set alike, but on a neutral ground or faintly."""
    red, _, blue = ImageStat.Stat(leaf).median
    clarity, title = lettering(leaf)
    return bool(red - blue >= TONED_PAPER and clarity >= 0.6 and title >= 0.5)


def lettering(image: Image.Image) -> tuple[float, float]:
    """How clearly a leaf's writing stands out, and how much it is set like a title: in short, centred lines."""
    grey = _shrunk(image.convert("L"), (240, 360))[14:-14, 14:-14]
    darkness = _darkness(grey)
    dark, darkest = _quantiles(darkness, 0.96, 0.995)
    clarity, words = min(1.0, dark / 0.5), _words(darkness > max(0.12, 0.45 * darkest))
    rows = words[words.sum(1) >= 12]
    if len(rows) < 12:
        return clarity, 0.0
    left, right = rows.argmax(1), rows.shape[1] - rows[:, ::-1].argmax(1)
    (start,), (end,) = _quantiles(left, 0.06), _quantiles(right, 0.94)
    before, after = (left - start) / (end - start), (end - right) / (end - start)
    centred = (np.minimum(before, after) > 0.06) & (np.abs(before - after) < 0.08)
    return clarity, min(1.0, float(centred.mean()) / 0.4)
