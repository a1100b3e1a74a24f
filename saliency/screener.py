"""A small convolutional network that looks at every page: its class, whether it is a title page, and an embedding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import timm
import torch
from torch import Tensor, nn

from saliency.trunk_file import SCREENER_ENCODER

HEAD_WIDTH = 64


@dataclass(frozen=True)
class ScreenerSettings:
    encoder: str = SCREENER_ENCODER
    classes: int = 6
    embedding_width: int = 384
    threshold: float = 0.9  # the chance of a plain class at which a page needs no other network


class Screening(NamedTuple):
    class_logits: Tensor
    title_logits: Tensor
    embeddings: Tensor


class Head(nn.Module):
    def __init__(self, levels: Sequence[int], outputs: int) -> None:
        super().__init__()
        self.detectors = nn.ModuleList(
            nn.Sequential(nn.Conv2d(level, HEAD_WIDTH, 1), nn.BatchNorm2d(HEAD_WIDTH), nn.ReLU(inplace=True))
            for level in levels
        )
        self.to_class = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(2 * HEAD_WIDTH * len(levels), 2 * HEAD_WIDTH),
            nn.ReLU(inplace=True),
            nn.Linear(2 * HEAD_WIDTH, outputs),
        )

    def forward(self, levels: Sequence[Tensor]) -> Tensor:
        found = [detector(level) for detector, level in zip(self.detectors, levels, strict=True)]
        # The maximum notices one small picture, which the mean would drown.
        pooled = [pool((2, 3)) for cells in found for pool in (cells.mean, cells.amax)]
        logits: Tensor = self.to_class(torch.cat(pooled, dim=1))
        return logits


class Screener(nn.Module):
    def __init__(self, settings: ScreenerSettings) -> None:
        super().__init__()
        self.settings = settings
        encoder: Any = timm.create_model(settings.encoder, features_only=True, out_indices=(2, 3, 4))
        self.encoder, levels = encoder, encoder.feature_info.channels()
        self.skim_head, self.title_head = Head(levels, settings.classes), Head(levels, 1)
        self.to_summary = nn.Sequential(
            nn.Linear(levels[-1], 512), nn.Hardswish(), nn.Linear(512, settings.embedding_width)
        )

    def forward(self, pixels: Tensor) -> Screening:
        image = pixels.float().contiguous(memory_format=torch.channels_last)
        levels = list(self.encoder((image - 115) / 58))
        return Screening(
            self.skim_head(levels), self.title_head(levels)[:, 0], self.to_summary(levels[-1].mean((2, 3)))
        )
