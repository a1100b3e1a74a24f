"""Turning images into the network's input, at nearly their own aspect."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor

PATCH = 14
# Rows and columns of patches. Each costs about the same, and there are few so that pages can share a batch.
GRIDS = ((32, 12), (24, 16), (22, 18), (18, 22), (16, 24), (12, 32))


def grid_for(image: Image.Image) -> tuple[int, int]:
    return min(GRIDS, key=lambda grid: abs(math.log(grid[0] / grid[1] * image.width / image.height)))


def to_pixels(image: Image.Image, patch: int = PATCH) -> Tensor:
    """An RGB image as bytes, 3 x height x width. Nothing is padded, so fractions of the map are of the image."""
    rows, columns = grid_for(image)
    resized = image.resize((columns * patch, rows * patch), Image.Resampling.BICUBIC)
    return torch.from_numpy(np.array(resized)).permute(2, 0, 1)


def batches_by_shape(
    images: Sequence[Image.Image], size: int, patch: int = PATCH
) -> Iterator[tuple[list[int], Tensor]]:
    """Batches of at most `size` images of one grid, each with its positions in `images`."""
    positions_by_grid = defaultdict(list)
    for position, image in enumerate(images):
        positions_by_grid[grid_for(image)].append(position)
    for positions in positions_by_grid.values():
        for start in range(0, len(positions), size):
            batch = positions[start : start + size]
            yield batch, torch.stack([to_pixels(images[position], patch) for position in batch])
