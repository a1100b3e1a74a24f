"""A small convolutional encoder that stands in for the trunk, with a U-Net of its own."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self, cast

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

from saliency.light.skim import SkimHead
from saliency.trunk import PIXELS_PER_PATCH, Encoding
from saliency.trunk_file import LIGHT_ENCODER
from saliency.unet import UNet, UNetSettings

LIGHT_PATCH, SKIM_PATCH = 12, 6  # pixels of its input to a patch of the trunk's grid


@dataclass(frozen=True)
class LightSettings:
    encoder: str = LIGHT_ENCODER
    width: int = 128
    trunk_width: int = 384


class LightNetwork(nn.Module):
    """It predicts the trunk's last layer and class token, so embeddings of the two can be compared."""

    def __init__(self, settings: LightSettings) -> None:
        super().__init__()
        self.settings = settings
        width = settings.width
        encoder: Any = timm.create_model(settings.encoder, features_only=True, out_indices=(2, 3, 4))
        self.encoder, levels = encoder, encoder.feature_info.channels()
        self.laterals = nn.ModuleList(nn.Conv2d(level, width, 1) for level in levels)
        self.to_patches = nn.Sequential(
            nn.Conv2d(width, width, 3, padding=1, groups=width),
            nn.BatchNorm2d(width),
            nn.ReLU(inplace=True),
            nn.Conv2d(width, settings.trunk_width, 1),
        )
        self.to_summary = nn.Sequential(
            nn.Linear(levels[-1], 512), nn.Hardswish(), nn.Linear(512, settings.trunk_width)
        )
        self.unet = UNet(
            UNetSettings(trunk=settings.encoder, taps=(0,), trunk_width=settings.trunk_width, dropout=0.05)
        )
        self.skim_head = SkimHead(levels, self.unet.settings.classes)

    def for_inference(self) -> Self:
        """With layers folded into one where they can be, which saves a third of the time."""
        for parent in list(self.modules()):
            for (before, convolution), (after, norm) in pairwise(list(parent.named_children())):
                if isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                    setattr(parent, before, fuse_conv_bn_eval(convolution, norm))
                    setattr(parent, after, getattr(norm, "act", nn.Identity()))  # timm's norms hold the activation
        # Only training needs the trunk's full width, between these two layers.
        widen, narrow = cast(nn.Conv2d, self.to_patches.pop(-1)), cast(nn.Conv2d, self.unet.down_patch[1])
        narrow.bias = nn.Parameter(narrow(cast(Tensor, widen.bias).view(-1, 1, 1)).flatten())
        narrow.weight = nn.Parameter(torch.einsum("nw..., wi... -> ni...", narrow.weight, widen.weight))
        return self.to(memory_format=torch.channels_last)

    def levels(self, pixels: Tensor) -> list[Tensor]:
        image = pixels.float().contiguous(memory_format=torch.channels_last)
        return list(self.encoder((image - 115).mul_(1 / 58)))

    def skim(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Class logits and a summary, from pixels at SKIM_PATCH."""
        levels = self.levels(pixels)
        return self.skim_head(levels), self.to_summary(levels[-1].mean((2, 3)))

    def forward(self, pixels: Tensor) -> Encoding:
        image = pixels.float()
        grid = [side // LIGHT_PATCH for side in image.shape[2:]]
        levels = self.levels(image)
        fused = sum(
            functional.interpolate(lateral(level), grid, mode="bilinear")
            for lateral, level in zip(self.laterals, levels, strict=True)
        )
        small = functional.interpolate(image, [side * PIXELS_PER_PATCH for side in grid], mode="bilinear")
        return Encoding(self.to_patches(fused), self.to_summary(levels[-1].mean((2, 3))), small)
