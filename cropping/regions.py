"""The salient regions of a map."""

from dataclasses import dataclass

import numpy as np
import scipy  # Its parts load when first used, which most commands never do.
from numpy.typing import NDArray

from cropping.boxes import Box

Map = NDArray[np.float32]

SMALLEST_AREA = 0.003
MOST_REGIONS = 8
GAZE_THRESHOLD = 0.12  # where Lu et al. cut a gaze map into salient and not


@dataclass(frozen=True)
class SalientRegion:
    mask: NDArray[np.bool_]
    box: Box  # the smallest box round the mask
    strength: float  # mean saliency inside

    @property
    def mass(self) -> float:
        return self.strength * float(self.mask.mean())


def bounding_box(mask: NDArray[np.bool_]) -> Box:
    rows, columns = np.flatnonzero(mask.any(1)).tolist(), np.flatnonzero(mask.any(0)).tolist()
    height, width = mask.shape
    return Box(columns[0] / width, rows[0] / height, (columns[-1] + 1) / width, (rows[-1] + 1) / height)


def salient_regions(saliency: Map, threshold: float) -> list[SalientRegion]:
    """Connected areas above the threshold, the heaviest first."""
    labels, _ = scipy.ndimage.label(saliency > threshold)
    shares = np.bincount(labels.ravel()) / labels.size
    masks = [labels == label for label in range(1, len(shares)) if shares[label] >= SMALLEST_AREA]
    regions = [SalientRegion(mask, bounding_box(mask), float(saliency[mask].mean())) for mask in masks]
    return sorted(regions, key=lambda region: -region.mass)[:MOST_REGIONS]


def region_masks(regions: list[SalientRegion]) -> Map:
    """Each region's mask, grown by a cell to take in its soft edge."""
    return np.stack([scipy.ndimage.maximum_filter(region.mask, 3) for region in regions]).astype(np.float32)


def contrast(saliency: Map, regions: list[SalientRegion]) -> float:
    """Mean saliency inside the regions minus that outside (Cornia et al.)."""
    if not regions:
        return 0.0
    inside = np.any([region.mask for region in regions], axis=0)
    # A picture that fills the page leaves only its own soft rim outside; count at least a fifth of a page there.
    outside = saliency[~inside].sum() / max(int((~inside).sum()), saliency.size / 5)
    return float(saliency[inside].mean() - outside)
