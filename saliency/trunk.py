"""The frozen timm encoder."""

from pathlib import Path
from typing import Any, NamedTuple

import timm
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from saliency.errors import ModelError
from saliency.trunk_file import public_file

PIXELS_PER_PATCH = 8


class Encoding(NamedTuple):
    """All that the decoder reads of a batch of images, so training can cache it."""

    patches: Tensor  # batch x (taps * width) x rows x columns
    summary: Tensor  # batch x width: the class token
    pixels: Tensor  # the image as bytes, PIXELS_PER_PATCH to a patch, for edges finer than a patch


def load_trunk_weights(network: nn.Module, name: str, folder: Path | None) -> None:
    weights = public_file(name, folder)
    try:
        network.load_state_dict(load_file(weights), assign=True)
    except (SafetensorError, RuntimeError) as error:
        raise ModelError(f"{weights} is damaged, or does not hold the weights of {name}.") from error


class Trunk(nn.Module):
    def __init__(
        self, name: str, taps: tuple[int, ...], folder: Path | None = None, half_type: torch.dtype | None = None
    ) -> None:
        super().__init__()
        self.taps = list(taps)
        self.half_type = half_type
        with torch.device("meta"):  # Filling it with random weights first would take longer than loading it.
            self.transformer: Any = timm.create_model(name, num_classes=0, dynamic_img_size=True)
        load_trunk_weights(self.transformer, name, folder)
        self.requires_grad_(False).eval()

    def forward(self, pixels: Tensor) -> Encoding:
        config = self.transformer.pretrained_cfg
        mean, spread = (torch.tensor(config[key], device=pixels.device).view(3, 1, 1) for key in ("mean", "std"))
        image = pixels.float()
        with torch.autocast(pixels.device.type, self.half_type, enabled=self.half_type is not None):
            layers = self.transformer.forward_intermediates(
                (image / 255 - mean) / spread, self.taps, return_prefix_tokens=True, norm=True, intermediates_only=True
            )
        patches = torch.cat([grid for grid, _ in layers], dim=1)
        small = functional.interpolate(image, [side * PIXELS_PER_PATCH for side in patches.shape[2:]], mode="bilinear")
        return Encoding(patches, layers[-1][1][:, 0], small.round().byte())
