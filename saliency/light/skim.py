"""A page's kind from the light encoder's levels alone. At half size, that is enough to tell plain text."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

WIDTH = 64


class SkimHead(nn.Module):
    def __init__(self, levels: Sequence[int], classes: int) -> None:
        super().__init__()
        self.detectors = nn.ModuleList(
            nn.Sequential(nn.Conv2d(level, WIDTH, 1), nn.BatchNorm2d(WIDTH), nn.ReLU(inplace=True)) for level in levels
        )
        self.to_class = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(2 * WIDTH * len(levels), 2 * WIDTH),
            nn.ReLU(inplace=True),
            nn.Linear(2 * WIDTH, classes),
        )

    def forward(self, levels: Sequence[Tensor]) -> Tensor:
        found = [detector(level) for detector, level in zip(self.detectors, levels, strict=True)]
        # The maximum notices one small initial, which the mean would drown.
        pooled = [pool((2, 3)) for cells in found for pool in (cells.mean, cells.amax)]
        logits: Tensor = self.to_class(torch.cat(pooled, dim=1))
        return logits
