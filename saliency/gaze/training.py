"""Training SAM on cached encodings."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor

from saliency.gaze import metrics
from saliency.gaze.sam import Sam
from saliency.training.unet import fit_by_shape, stacked
from saliency.trunk import Encoding


def train_sam(
    sam: Sam,
    encodings: Sequence[Encoding],
    fixations: Sequence[list[list[float]]],
    epochs: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    device = next(sam.parameters()).device
    counts = torch.stack([metrics.fixation_counts(points) for points in fixations])
    densities = metrics.blurred(counts)

    def batch_loss(batch: list[int]) -> Tensor:
        maps = sam(stacked([encodings[position] for position in batch], device), (metrics.SIDE, metrics.SIDE))
        return metrics.sam_loss(maps, densities[batch].to(device), counts[batch].to(device))

    sam.to(memory_format=torch.channels_last)
    fit_by_shape(sam, encodings, batch_loss, 1.5e-3, epochs, seed, checkpoint, report)
