"""One crop for a whole photograph: U-Net, soft binarisation, anchor, RoI pooling and regression."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from cropping.regression import Cropper, CropperSettings
from saliency.trunk import Encoding
from saliency.unet import UNet, UNetSettings

PHOTO_UNET = UNetSettings(maps=1, classes=1)
# The cropper pools the trunk's last layer beside the U-Net's features, which know of saliency alone.
PHOTO_CROPPER = CropperSettings(
    sigma=0.5, gamma=2.4, context=1.3, feature_width=96 + 384, pooled_width=16, dense_widths=(128, 64), dropout=0.4
)


class Pooled(NamedTuple):
    map_logits: Tensor
    features: Tensor
    outlines: Tensor
    anchors: Tensor


class PhotoNetwork(nn.Module):
    def __init__(self, unet: UNet, cropper: Cropper) -> None:
        super().__init__()
        self.unet, self.cropper = unet, cropper

    def pool(self, encoding: Encoding) -> Pooled:
        prediction = self.unet(encoding)
        maps = prediction.map_logits[:, 0].sigmoid()
        features = torch.cat([prediction.features, encoding.patches[:, -self.unet.settings.trunk_width :].float()], 1)
        everywhere = torch.ones_like(maps)
        anchors = self.cropper.anchors(maps, everywhere)
        return Pooled(prediction.map_logits[:, 0], *self.cropper.pool(features, maps, everywhere, anchors), anchors)

    def margins(self, pooled: Pooled) -> Tensor:
        return self.cropper.margins(pooled.features, pooled.outlines, pooled.anchors)
