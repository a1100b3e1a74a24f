"""Training SAM on cached encodings."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from saliency.gaze import metrics
from saliency.gaze.sam import Sam
from saliency.training.checkpoints import Schedule, fit
from saliency.training.unet import same_shape_batches, stacked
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

    def epoch_losses(random: Random) -> Iterator[Tensor]:
        for batch in same_shape_batches(encodings, random):
            maps = sam(stacked([encodings[position] for position in batch], device), (metrics.SIDE, metrics.SIDE))
            yield metrics.sam_loss(maps, densities[batch].to(device), counts[batch].to(device))

    sam.to(memory_format=torch.channels_last)
    fit(
        sam,
        epoch_losses,
        Schedule(epochs, len(same_shape_batches(encodings, Random(seed))), 1.5e-3, seed, checkpoint),
        report,
    )
