"""Running the page model: the light network on every page, and the accurate one on those that need it."""

from collections.abc import Callable, Sequence

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from cropping.regression import Cropper, CropperSettings
from manuscripts.analysis.describing import AnalysedPage, Describer, Reading
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.second_look import needs_second_look
from manuscripts.kinds import Kind
from saliency.devices import Batches, choose_device, half_precision
from saliency.gaze.sam import Sam, SamSettings
from saliency.inputs import PATCH
from saliency.light.network import LIGHT_PATCH, LightNetwork, LightSettings
from saliency.trunk import Encoding, Trunk
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network


class Analyser:
    """Safe to share between threads."""

    def __init__(self, model: ModelChoice) -> None:
        self.pace, self.device = model.possible_pace, choose_device(model.device)
        self.batches, self.half = Batches(self.device), half_precision(self.device, model.precision)
        self.unet = load_network(model.unet, UNet, UNetSettings).to(self.device)
        self.sam = load_network(model.sam, Sam, SamSettings).to(self.device) if model.map == "sam" else None
        self.trunk = Trunk(self.unet.settings.trunk, self.unet.settings.taps, model.trunk_folder).to(self.device)
        self.light = None
        if self.pace != "thorough":
            self.light = load_network(model.light, LightNetwork, LightSettings).for_inference().to(self.device)
        self.cropper = load_network(model.cropper, Cropper, CropperSettings)
        self.describer = Describer(model.version(), None if self.sam else self.cropper)

    @torch.inference_mode()
    def analyse(self, images: Sequence[Image.Image]) -> list[AnalysedPage]:
        readings: dict[int, Reading] = {}
        if light := self.light:
            readings = dict(enumerate(self._read(images, LIGHT_PATCH, light, light.unet)))
        again = [n for n in range(len(images)) if n not in readings or needs_second_look(readings[n], self.pace)]
        readings |= zip(again, self._read([images[n] for n in again], PATCH, self._encode, self.unet), strict=True)
        return [self.describer.describe(image, readings[n]) for n, image in enumerate(images)]

    @torch.inference_mode()
    def decode(self, image: Image.Image, encoding: Encoding) -> AnalysedPage:
        """The accurate analysis, from an encoding that is already at hand."""
        return self.describer.describe(image, self._readings(encoding, self.unet)[0])

    def _encode(self, pixels: Tensor) -> Encoding:
        with torch.autocast(self.device.type, self.half, enabled=self.half is not None):
            encoding: Encoding = self.trunk(pixels)
        return encoding

    def _read(
        self, images: Sequence[Image.Image], patch: int, encode: Callable[[Tensor], Encoding], unet: UNet
    ) -> list[Reading]:
        return self.batches.run(images, patch, lambda pixels: self._readings(encode(pixels), unet))

    def _readings(self, encoding: Encoding, unet: UNet) -> list[Reading]:
        prediction = unet(encoding)
        maps = prediction.map_logits.sigmoid()
        if self.sam:
            maps[:, 0] = self.sam(encoding, maps.shape[2:])
        # The rest is many small steps, so it is done on the CPU after one copy for the batch.
        chances = [dict(zip(Kind, row, strict=True)) for row in prediction.class_logits.softmax(1).tolist()]
        outputs = maps.cpu(), chances, prediction.features.cpu(), functional.normalize(encoding.summary.float()).cpu()
        return [Reading(*page) for page in zip(*outputs, strict=True)]
