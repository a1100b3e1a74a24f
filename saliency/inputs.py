"""Turning images into the networks' input, at nearly their own aspect."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from saliency.runtimes.interface import Array, Network

TRUNK_PATCH, SCREENER_PATCH = 14, 10  # pixels
# Rows and columns of patches. Each costs about the same, and there are few so that pages can share a batch.
GRIDS = ((32, 12), (24, 16), (22, 18), (18, 22), (16, 24), (12, 32))


def grid_for(image: Image.Image) -> tuple[int, int]:
    return min(GRIDS, key=lambda grid: abs(math.log(grid[0] / grid[1] * image.width / image.height)))


def _resized(image: Image.Image, width: int, height: int) -> Array:
    return np.array(image.resize((width, height), Image.Resampling.BICUBIC)).transpose(2, 0, 1)


def to_pixels(image: Image.Image, patch: int = TRUNK_PATCH) -> Array:
    """An RGB image as bytes, 3 x height x width. Nothing is padded, so fractions of the map are of the image."""
    rows, columns = grid_for(image)
    return _resized(image, columns * patch, rows * patch)


def squashed(images: Sequence[Image.Image], side: int) -> Array:
    return np.stack([_resized(image, side, side) for image in images])


def batches_by_shape(
    images: Sequence[Image.Image], size: int, patch: int = TRUNK_PATCH
) -> Iterator[tuple[list[int], Array]]:
    """Batches of at most `size` images of one grid, each with its positions in `images`."""
    positions_by_grid = defaultdict(list)
    for position, image in enumerate(images):
        positions_by_grid[grid_for(image)].append(position)
    for positions in positions_by_grid.values():
        for start in range(0, len(positions), size):
            batch = positions[start : start + size]
            yield batch, np.stack([to_pixels(images[position], patch) for position in batch])


def outputs_for(images: Sequence[Image.Image], patch: int, network: Network) -> list[tuple[Array, ...]]:
    """The network's outputs for each image, in order."""
    results: dict[int, tuple[Array, ...]] = {}
    for positions, pixels in batches_by_shape(images, len(images), patch):
        results.update(zip(positions, zip(*network(pixels), strict=True), strict=True))
    return [results[position] for position in range(len(images))]
