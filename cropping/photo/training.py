"""Lu et al.'s three stages: the U-Net; the regression with the U-Net frozen; both at a tenth of the rate."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from cropping.anchor import decode_margins, encode_margins
from cropping.photo.network import PhotoNetwork, Pooled
from cropping.regions import GAZE_THRESHOLD
from cropping.training import crop_loss
from saliency.gaze.sam import Sam
from saliency.training.checkpoints import Schedule, fit
from saliency.training.unet import same_shape_batches, stacked
from saliency.trunk import Encoding
from saliency.unet import MAP_CELLS_PER_PATCH

LEARNING_RATE = 1e-3
REGRESSION_BATCH = 32
CLIPPING_PENALTY = 0.5


@dataclass
class PhotoTraining:
    network: PhotoNetwork
    encodings: Sequence[Encoding]
    crops: Tensor  # for label-free training, each photograph's own frame
    label_free: bool
    seed: int
    work: Path
    report: Callable[[str], None]

    def __post_init__(self) -> None:
        self.device = next(self.network.parameters()).device
        self.crops = self.crops.to(self.device)
        self.batches = same_shape_batches(self.encodings, Random(self.seed))
        self.targets: dict[int, Tensor] = {}

    def run(self, teacher: Sam, epochs: int) -> None:
        self.network.unet.to(memory_format=torch.channels_last)
        self.learn_targets(teacher)
        self.train_unet(math.ceil(epochs / 3))
        self.train_regression(epochs)
        self.train_both(math.ceil(epochs / 10))

    @torch.no_grad()
    def learn_targets(self, teacher: Sam) -> None:
        for batch in self.batches:
            encoding = self._stacked(batch)
            rows, columns = (side * MAP_CELLS_PER_PATCH for side in encoding.patches.shape[2:])
            self.targets.update(zip(batch, teacher(encoding, (rows, columns)) > GAZE_THRESHOLD, strict=True))

    def train_unet(self, epochs: int) -> None:
        def epoch_losses(random: Random) -> Iterator[Tensor]:
            for batch in same_shape_batches(self.encodings, random):
                yield self._map_loss(self.network.unet(self._stacked(batch)).map_logits[:, 0], batch)

        self._fit("stage-1-unet", self.network.unet, epoch_losses, epochs, len(self.batches), LEARNING_RATE)

    def train_regression(self, epochs: int) -> None:
        with torch.no_grad():
            parts = [self.network.eval().pool(self._stacked(batch))[1:] for batch in self.batches]
        features, outlines, anchors = (torch.cat(part) for part in zip(*parts, strict=True))
        crops = self.crops[[position for batch in self.batches for position in batch]]

        def epoch_losses(_: Random) -> Iterator[Tensor]:
            for batch in torch.randperm(len(crops)).split(REGRESSION_BATCH):
                margins = self.network.cropper.margins(features[batch], outlines[batch], anchors[batch])
                yield self._crop_loss(margins, anchors[batch], crops[batch])

        steps = math.ceil(len(crops) / REGRESSION_BATCH)
        self._fit("stage-2-regression", self.network.cropper, epoch_losses, epochs, steps, LEARNING_RATE)

    def train_both(self, epochs: int) -> None:
        def epoch_losses(random: Random) -> Iterator[Tensor]:
            for batch in same_shape_batches(self.encodings, random):
                pooled: Pooled = self.network.pool(self._stacked(batch))
                crop_loss = self._crop_loss(self.network.margins(pooled), pooled.anchors, self.crops[batch])
                yield self._map_loss(pooled.map_logits, batch) + crop_loss

        self._fit("stage-3-both", self.network, epoch_losses, epochs, len(self.batches), LEARNING_RATE / 10)

    def _fit(
        self,
        name: str,
        part: torch.nn.Module,
        losses: Callable[[Random], Iterator[Tensor]],
        epochs: int,
        steps: int,
        rate: float,
    ) -> None:
        fit(part, losses, Schedule(epochs, steps, rate, self.seed, self.work / f"{name}.pt"), self.report)

    def _stacked(self, batch: list[int]) -> Encoding:
        return stacked([self.encodings[position] for position in batch], self.device)

    def _map_loss(self, logits: Tensor, batch: list[int]) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            logits, torch.stack([self.targets[n] for n in batch]).float()
        )

    def _crop_loss(self, margins: Tensor, anchors: Tensor, crops: Tensor) -> Tensor:
        if self.label_free:
            return ((margins - encode_margins(anchors, crops)) ** 2).sum(1).mean()
        return crop_loss(decode_margins(anchors, margins), crops, CLIPPING_PENALTY)
