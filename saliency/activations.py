"""Cornia et al.'s activation baseline: VGG-16's last convolutional layer in place of a saliency map."""

from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from PIL import Image
from timm.data.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor
from torch.nn import functional

from saliency.trunk import load_trunk_weights
from saliency.trunk_file import ACTIVATION_TRUNK

SIDE = 224


class Activations:
    def __init__(self, device: torch.device, folder: Path | None = None) -> None:
        network: Any = timm.create_model(ACTIVATION_TRUNK)
        load_trunk_weights(network, ACTIVATION_TRUNK, folder)
        self.device = device
        self.layers = (
            network.features[:-1].to(device, memory_format=torch.channels_last).eval()
        )  # less the last pooling

    @torch.inference_mode()
    def map(self, image: Image.Image, size: tuple[int, int]) -> Tensor:
        """The sum of the layer's channels, from 0 to 1."""
        levels = (np.asarray(image.resize((SIDE, SIDE))) / 255 - IMAGENET_DEFAULT_MEAN) / IMAGENET_DEFAULT_STD
        pixels = torch.from_numpy(levels).float().permute(2, 0, 1)
        summed = self.layers(pixels[None].to(self.device)).sum(1, keepdim=True)
        summed = functional.interpolate(summed, size, mode="bilinear")[0, 0]
        scaled: Tensor = (summed - summed.min()) / (summed.max() - summed.min()).clamp(min=1e-6)
        return scaled
