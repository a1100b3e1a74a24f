"""The U-shaped decoder: maps and a class from the trunk's encoding."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from saliency.trunk import Encoding
from saliency.trunk_file import DEFAULT_TRUNK

MAP_CELLS_PER_PATCH = 4


@dataclass(frozen=True)
class UNetSettings:
    trunk: str = DEFAULT_TRUNK
    taps: tuple[int, ...] = (3, 7, 11)
    trunk_width: int = 384
    widths: tuple[int, int, int, int] = (16, 32, 96, 128)  # finest level first
    maps: int = 2
    classes: int = 6
    dropout: float = 0.15


class Prediction(NamedTuple):
    map_logits: Tensor
    class_logits: Tensor
    features: Tensor  # one cell to a patch; what a cropper pools


def convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1), nn.GroupNorm(4, outputs), nn.ReLU(inplace=True))


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2, mode="bilinear")


class Attention(nn.Module):
    """Lets distant cells agree: the flower and the root of a plant are one picture."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = nn.TransformerEncoderLayer(width, 4, 2 * width, dropout=0, batch_first=True, norm_first=True)

    def forward(self, features: Tensor) -> Tensor:
        cells: Tensor = self.layer(features.flatten(2).transpose(1, 2))
        return cells.transpose(1, 2).reshape(features.shape)


class UNet(nn.Module):
    """Four levels. The two fine ones come down from the pixels, the two coarse ones from the trunk."""

    def __init__(self, settings: UNetSettings) -> None:
        super().__init__()
        self.settings = settings
        fine, middle, patch, coarse = settings.widths
        self.down_fine = convolution(3, fine, stride=2)
        self.down_middle = convolution(fine, middle, stride=2)
        self.down_patch = nn.Sequential(
            nn.Dropout2d(settings.dropout),
            nn.Conv2d(settings.trunk_width * len(settings.taps), patch, 1),
            nn.GroupNorm(4, patch),
            nn.ReLU(inplace=True),
        )
        self.down_coarse = convolution(patch, coarse, stride=2)
        self.context = nn.Sequential(nn.Dropout(2 * settings.dropout), nn.Linear(settings.trunk_width, coarse))
        self.bottleneck = nn.Sequential(convolution(coarse, coarse), Attention(coarse), convolution(coarse, patch))
        self.up_patch = convolution(patch, patch)
        self.narrow_patch = nn.Conv2d(patch, middle, 1)
        self.up_middle = convolution(middle, middle)
        self.narrow_middle = nn.Conv2d(middle, fine, 1)
        self.up_fine = convolution(fine, fine)
        self.to_maps = nn.Conv2d(fine, settings.maps, 1)
        self.to_class = nn.Sequential(
            nn.Linear(coarse + 2 * patch + 2 * settings.maps, coarse),
            nn.ReLU(inplace=True),
            nn.Dropout(settings.dropout),
            nn.Linear(coarse, settings.classes),
        )

    def forward(self, encoding: Encoding) -> Prediction:
        fine = self.down_fine(encoding.pixels.float() / 64 - 2)
        middle = self.down_middle(fine)
        patch = self.down_patch(encoding.patches.float())
        context = self.context(encoding.summary.float())
        coarse = self.bottleneck(self.down_coarse(patch) + context[..., None, None])
        features = self.up_patch(doubled(coarse) + patch)
        middle = self.up_middle(doubled(self.narrow_patch(features)) + middle)
        map_logits = self.to_maps(self.up_fine(doubled(self.narrow_middle(middle)) + fine))
        # The class head sees the maps, so that the two agree on whether there is a picture.
        maps = map_logits.detach().sigmoid()
        pooled = [features.mean((2, 3)), features.amax((2, 3)), maps.mean((2, 3)).sqrt() * 4, maps.amax((2, 3))]
        return Prediction(map_logits, self.to_class(torch.cat([context, *pooled], dim=1)), features)
