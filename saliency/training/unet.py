"""Training the U-Net on cached encodings."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from saliency.training.checkpoints import Schedule, fit
from saliency.trunk import Encoding
from saliency.unet import Prediction, UNet

BATCH = 16
GAP_WEIGHT = 8  # The few cells between two neighbours decide whether they are found as two.


@dataclass(frozen=True)
class Example:
    encoding: Encoding
    maps: Tensor
    map_weights: Tensor  # one for each map; 0 where that map is unknown
    label: int


def stacked(encodings: Sequence[Encoding], device: torch.device) -> Encoding:
    patches, summary, pixels = (torch.stack(parts).to(device) for parts in zip(*encodings, strict=True))
    layout = torch.channels_last  # 1.6 times as fast on a CPU
    return Encoding(patches.contiguous(memory_format=layout), summary, pixels.contiguous(memory_format=layout))


def same_shape_batches(encodings: Sequence[Encoding], random: Random) -> list[list[int]]:
    by_shape = defaultdict(list)
    for position in random.sample(range(len(encodings)), len(encodings)):
        by_shape[encodings[position].patches.shape].append(position)
    batches = [group[start : start + BATCH] for group in by_shape.values() for start in range(0, len(group), BATCH)]
    random.shuffle(batches)
    return batches


def fit_by_shape(
    model: nn.Module,
    encodings: Sequence[Encoding],
    batch_loss: Callable[[list[int]], Tensor],
    learning_rate: float,
    epochs: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    """`batch_loss` is given positions in `encodings`."""
    schedule = Schedule(epochs, len(same_shape_batches(encodings, Random(seed))), learning_rate, seed, checkpoint)
    fit(model, lambda random: map(batch_loss, same_shape_batches(encodings, random)), schedule, report)


def loss_of(prediction: Prediction, maps: Tensor, map_weights: Tensor, labels: Tensor) -> Tensor:
    """Per-pixel cross-entropy, with a Dice term so that a small picture counts as much as a large one."""
    closed = -functional.max_pool2d(-functional.max_pool2d(maps, 7, 1, 3), 7, 1, 3)
    weights = 1 + GAP_WEIGHT * (closed - maps)
    entropy = functional.binary_cross_entropy_with_logits(prediction.map_logits, maps, weights, reduction="none").mean(
        (2, 3)
    )
    predicted = prediction.map_logits.sigmoid()
    smoothing = 0.004 * math.prod(maps.shape[2:])
    dice = 1 - (2 * (predicted * maps).sum((2, 3)) + smoothing) / ((predicted + maps).sum((2, 3)) + smoothing)
    class_loss = functional.cross_entropy(prediction.class_logits, labels, label_smoothing=0.04)
    return ((3 * entropy + dice) * map_weights).sum(1).mean() + 0.3 * class_loss


def train_unet(
    unet: UNet, examples: Sequence[Example], epochs: int, seed: int, checkpoint: Path, report: Callable[[str], None]
) -> None:
    device = next(unet.parameters()).device

    def batch_loss(positions: list[int]) -> Tensor:
        batch = [examples[position] for position in positions]
        return loss_of(
            unet(stacked([example.encoding for example in batch], device)),
            torch.stack([example.maps for example in batch]).to(device),
            torch.stack([example.map_weights for example in batch]).to(device),
            torch.tensor([example.label for example in batch], device=device),
        )

    unet.to(memory_format=torch.channels_last)
    fit_by_shape(unet, [example.encoding for example in examples], batch_loss, 2e-3, epochs, seed, checkpoint, report)
