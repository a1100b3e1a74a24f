"""Turning images into the network's input, at nearly their own aspect."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

PATCH = 14
# Rows and columns of patches. Each costs about the same, and there are few so that pages can share a batch.
GRIDS = ((32, 12), (24, 16), (22, 18), (18, 22), (16, 24), (12, 32))


class Scale(NamedTuple):
    patch: int = PATCH  # pixels to a patch


FULL = Scale()


def grid_for(image: Image.Image) -> tuple[int, int]:
    return min(GRIDS, key=lambda grid: abs(math.log(grid[0] / grid[1] * image.width / image.height)))


def to_pixels(image: Image.Image, scale: Scale = FULL) -> Tensor:
    """An RGB image as bytes, 3 x height x width. Nothing is padded, so fractions of the map are of the image."""
    size = [side * scale.patch for side in grid_for(image)]
    pixels = torch.from_numpy(np.array(image))[None].permute(0, 3, 1, 2)
    # On bytes this matches Pillow's bicubic filter, in a quarter of the time.
    return functional.interpolate(pixels, size, mode="bicubic", antialias=True)[0]


def batches_by_shape(
    images: Sequence[Image.Image], size: int, scale: Scale = FULL
) -> Iterator[tuple[list[int], Tensor]]:
    """Batches of at most `size` images of one grid, each with its positions in `images`."""
    positions_by_grid = defaultdict(list)
    for position, image in enumerate(images):
        positions_by_grid[grid_for(image)].append(position)
    for positions in positions_by_grid.values():
        for start in range(0, len(positions), size):
            batch = positions[start : start + size]
            # Stacked with channels last, as the images are, which saves two passes over them.
            pixels = torch.stack([to_pixels(images[position], scale).permute(1, 2, 0) for position in batch])
            yield batch, pixels.permute(0, 3, 1, 2)
