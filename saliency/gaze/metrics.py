"""Measures of a gaze map. Maps and fixation counts are batch x height x width; each gives a value per image."""

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor

SIDE = 64
BLUR = 0.027  # of each side
EPSILON = 1e-7


def fixation_counts(points: list[list[float]]) -> Tensor:
    x, y = np.array(points).clip(0, 1).T
    return torch.from_numpy(np.histogram2d(y, x, SIDE, [(0, 1), (0, 1)])[0]).float()


def blurred(counts: Tensor) -> Tensor:
    return torch.from_numpy(ndimage.gaussian_filter(counts.numpy(), BLUR * SIDE, mode="constant", axes=(-2, -1)))


def _standardised(maps: Tensor) -> Tensor:
    return (maps - maps.mean((1, 2), keepdim=True)) / (maps.std((1, 2), correction=0, keepdim=True) + EPSILON)


def cc(maps: Tensor, densities: Tensor) -> Tensor:
    return (_standardised(maps) * _standardised(densities)).mean((1, 2))


def nss(maps: Tensor, counts: Tensor) -> Tensor:
    return (_standardised(maps) * counts).sum((1, 2)) / counts.sum((1, 2))


def kl(maps: Tensor, densities: Tensor) -> Tensor:
    predicted, true = (values / values.sum((1, 2), keepdim=True) for values in (maps, densities))
    return (true * torch.log(EPSILON + true / (predicted + EPSILON))).sum((1, 2))


def auc(maps: Tensor, counts: Tensor, negatives: Tensor | None = None) -> Tensor:
    """The chance that a fixated cell outranks a negative one; by default those are the cells never fixated."""
    areas = []
    for saliency, hits, misses in zip(
        maps, counts, (counts == 0).float() if negatives is None else negatives, strict=True
    ):
        level = saliency.flatten().unique(return_inverse=True)[1]
        hits_at, misses_at = (torch.bincount(level, weights.flatten()) for weights in (hits, misses))
        areas.append((hits_at * (misses_at.cumsum(0) - misses_at / 2)).sum() / (hits.sum() * misses.sum()))
    return torch.stack(areas)


def shuffled_auc(maps: Tensor, counts: Tensor) -> Tensor:
    """Against the fixations on all the other images, so that a centre bias earns nothing."""
    return auc(maps, counts, counts.sum(0) - counts)


def sam_loss(maps: Tensor, densities: Tensor, counts: Tensor) -> Tensor:
    return (10 * kl(maps, densities) - 2 * cc(maps, densities) - nss(maps, counts)).mean()
