"""Cornia et al.'s crops, which need a map and nothing else."""

import numpy as np

from cropping.boxes import WHOLE, Box
from cropping.regions import Map, bounding_box

SMALLEST_DENSE_AREA = 0.03


def threshold_crop(saliency: Map, threshold: float) -> Box:
    """The smallest box round every cell above the threshold."""
    salient = saliency > threshold
    return bounding_box(salient) if salient.any() else WHOLE


def density_crop(saliency: Map, smallest: float = SMALLEST_DENSE_AREA) -> Box:
    """The box with the greatest mean inside minus mean outside, by integral image. Unbounded, it would be one cell."""
    height, width = saliency.shape
    integral = np.pad(saliency.astype(np.float64).cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    best, best_contrast = WHOLE, 1e-9
    for rows in range(1, height + 1):
        bands = integral[rows:] - integral[:-rows]
        for columns in range(max(1, int(np.ceil(smallest * saliency.size / rows))), width + (rows < height)):
            sums, area = bands[:, columns:] - bands[:, :-columns], rows * columns
            top, left = divmod(int(sums.argmax()), sums.shape[1])
            contrast = sums[top, left] / area - (integral[-1, -1] - sums[top, left]) / (saliency.size - area)
            if contrast > best_contrast:
                best, best_contrast = (
                    Box(left / width, top / height, (left + columns) / width, (top + rows) / height),
                    contrast,
                )
    return best
