"""Training the regression on boxed pictures, with the U-Net frozen."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from cropping.anchor import decode_margins
from cropping.boxes import Box
from cropping.regions import region_masks, salient_regions
from cropping.regression import Cropper
from saliency.training.checkpoints import Schedule, fit

BATCH = 64
# A sliver of margin harms a cover less than a lost head does.
CLIPPING_PENALTY = 1.0


class PooledRegions(NamedTuple):
    features: Tensor
    outlines: Tensor
    anchors: Tensor
    targets: Tensor


def areas(boxes: Tensor) -> Tensor:
    return (boxes[:, 2:] - boxes[:, :2]).clamp(min=0).prod(1)


def overlaps(first: Tensor, second: Tensor) -> Tensor:
    return areas(torch.cat([first[:, :2].maximum(second[:, :2]), first[:, 2:].minimum(second[:, 2:])], dim=1))


def crop_loss(crops: Tensor, targets: Tensor, clipping_penalty: float) -> Tensor:
    shared = overlaps(crops, targets)
    iou = shared / (areas(crops) + areas(targets) - shared)
    return (1 - iou + clipping_penalty * (1 - shared / areas(targets))).mean()


@torch.no_grad()
def pool_boxed_regions(cropper: Cropper, features: Tensor, saliency: Tensor, boxes: list[Box]) -> PooledRegions | None:
    """One page's regions, each with the box that it stands for. The threshold wanders, as edges do on unseen books."""
    threshold = cropper.settings.threshold + float(torch.empty(1).uniform_(-0.25, 0.35))
    matches = [
        (region, box)
        for region in salient_regions(saliency.cpu().numpy(), threshold)
        if (box := max(boxes, key=region.box.iou)).iou(region.box) > 0.2
    ]
    if not matches:
        return None
    masks = torch.from_numpy(region_masks([region for region, _ in matches])).to(saliency)
    maps = saliency.expand_as(masks)
    anchors = cropper.anchors(maps, masks)
    pooled, outlines = cropper.pool(features.expand(len(masks), -1, -1, -1), maps, masks, anchors)
    return PooledRegions(pooled.half(), outlines.half(), anchors, anchors.new_tensor([box for _, box in matches]))


def train_cropper(
    cropper: Cropper,
    pages: list[PooledRegions],
    epochs: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    regions = PooledRegions(*(torch.cat(parts) for parts in zip(*pages, strict=True)))
    count = len(regions.anchors)

    def epoch_losses(_: Random) -> Iterator[Tensor]:
        for batch in torch.randperm(count).split(BATCH):
            features, outlines, anchors, targets = (part[batch].float() for part in regions)
            crops = decode_margins(anchors, cropper.margins(features, outlines, anchors))
            yield crop_loss(crops, targets, CLIPPING_PENALTY)

    fit(cropper, epoch_losses, Schedule(epochs, math.ceil(count / BATCH), 1e-3, seed, checkpoint), report)
