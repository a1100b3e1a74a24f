"""The methods for photographs, and the papers' baselines. They run in torch."""

from functools import cached_property

import torch
from PIL import Image, ImageOps

from cropping.anchor import decode_margins
from cropping.boxes import Box
from cropping.photo.network import PhotoNetwork
from cropping.regions import Map
from cropping.regression import Cropper, CropperSettings
from manuscripts.analysis.model_files import ModelChoice
from saliency.activations import Activations
from saliency.gaze.metrics import SIDE
from saliency.gaze.sam import Sam, SamSettings
from saliency.inputs import to_pixels
from saliency.runtimes.devices import choose_device
from saliency.trunk import Encoding, Trunk
from saliency.trunk_file import ACTIVATION_TRUNK
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network


class PhotoModels:
    """Each network is loaded when it is first needed."""

    def __init__(self, choice: ModelChoice) -> None:
        self.choice, self.device = choice, choose_device(choice.device)

    @cached_property
    def photo(self) -> PhotoNetwork:
        unet = load_network(self.choice.photo_unet, UNet, UNetSettings)
        return PhotoNetwork(unet, load_network(self.choice.photo_cropper, Cropper, CropperSettings)).to(self.device)

    @cached_property
    def trunk(self) -> Trunk:
        settings = load_network(self.choice.unet, UNet, UNetSettings).settings
        return Trunk(settings.trunk, settings.taps, self.choice.trunk_folder).to(self.device)

    @cached_property
    def sam(self) -> Sam:
        return load_network(self.choice.sam, Sam, SamSettings).to(self.device)

    @cached_property
    def activations(self) -> Activations:
        return Activations(self.device, self.choice.folder_of(ACTIVATION_TRUNK))

    @cached_property
    def page_cropper(self) -> Cropper:
        return load_network(self.choice.cropper, Cropper, CropperSettings)

    def page_anchor(self, saliency: Map, mask: Map) -> Box:
        return Box(*self.page_cropper.anchors(torch.from_numpy(saliency)[None], torch.from_numpy(mask))[0].tolist())


class PhotoStudy:
    def __init__(self, models: PhotoModels, image: Image.Image) -> None:
        self.models, self.image = models, image

    @cached_property
    def _encoding(self) -> Encoding:
        pixels = torch.from_numpy(to_pixels(self.image))[None]
        encoding: Encoding = self.models.trunk(pixels.to(self.models.device))
        return encoding

    @torch.inference_mode()
    def map(self, model: str) -> Map:
        if model == "sam":
            gaze: Map = self.models.sam(self._encoding, (SIDE, SIDE))[0].cpu().numpy()
            return gaze
        return self.models.activations.map(self.image, (SIDE, SIDE)).cpu().numpy()

    @torch.inference_mode()
    def anchor(self) -> Box:
        return Box(*self.models.photo.pool(self._encoding).anchors[0].tolist())

    @torch.inference_mode()
    def crop(self) -> Box:
        """Averaging with the mirror image's crop did a little better on every fold held out of FCDB's train rows."""
        crop, mirrored = self._regressed(), PhotoStudy(self.models, ImageOps.mirror(self.image))._regressed()
        return Box(*((one + other) / 2 for one, other in zip(crop, mirrored.mirrored(), strict=True)))

    def _regressed(self) -> Box:
        pooled = self.models.photo.pool(self._encoding)
        return Box(*decode_margins(pooled.anchors, self.models.photo.margins(pooled)).clamp(0, 1)[0].tolist())
