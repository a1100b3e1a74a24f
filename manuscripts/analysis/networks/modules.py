"""The networks as torch modules. The graphs beside this file are exported from them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cropping.regression import Cropper, CropperSettings
from manuscripts.analysis.model_files import ModelChoice
from saliency.gaze.sam import Sam, SamSettings
from saliency.screener import Screener, ScreenerSettings
from saliency.siglip import ImageTower, TextTower
from saliency.trunk import Trunk
from saliency.trunk_file import SIGLIP
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network


class Screening(nn.Module):
    def __init__(self, model: ModelChoice) -> None:
        super().__init__()
        self.screener = load_network(model.screener, Screener, ScreenerSettings)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        found = self.screener(pixels)
        return found.class_logits.softmax(1), found.title_logits.sigmoid(), functional.normalize(found.embeddings)


class Reader(nn.Module):
    def __init__(self, model: ModelChoice, half_type: torch.dtype | None) -> None:
        super().__init__()
        self.unet = load_network(model.unet, UNet, UNetSettings)
        self.sam = load_network(model.sam, Sam, SamSettings) if model.map == "sam" else None
        self.trunk = Trunk(self.unet.settings.trunk, self.unet.settings.taps, model.trunk_folder, half_type)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        encoding = self.trunk(pixels)
        prediction = self.unet(encoding)
        maps = prediction.map_logits.sigmoid()
        if self.sam:
            maps[:, 0] = self.sam(encoding, maps.shape[2:])
        return prediction.class_logits.softmax(1), maps, prediction.features


def module_of(name: str, model: ModelChoice, half_type: torch.dtype | None = None) -> nn.Module:
    if name == "screener":
        return Screening(model)
    if name == "reader":
        return Reader(model, half_type)
    if name == "cropper":
        return load_network(model.cropper, Cropper, CropperSettings)
    if name == "text-tower":
        return TextTower(model.folder_of(SIGLIP))
    return ImageTower(model.folder_of(SIGLIP), half_type)
