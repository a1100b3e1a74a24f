"""Measurements that need no model: where the leaf lies, how vivid a picture is, how clear a text is."""

from typing import Any

import numpy as np
import scipy  # Its parts load when first used, which most commands never do.
from numpy.typing import NDArray
from PIL import Image

from cropping.boxes import WHOLE, Box
from cropping.regions import bounding_box

SMALLEST_LEAF = 0.3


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
    labels, _ = scipy.ndimage.label(_closed((grey <= 0.55 * paper).view(np.uint8), 5) == 0)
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


def ink(image: Image.Image) -> float:
    """How clearly a leaf's writing stands out, from 0 to 1."""
    (dark,) = _quantiles(_darkness(_shrunk(image.convert("L"), (240, 360))[14:-14, 14:-14]), 0.96)
    return min(1.0, dark / 0.5)
