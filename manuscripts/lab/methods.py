"""Every way to map and crop a single image, for the `crop`, `saliency` and `evaluate` commands."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import torch
from PIL import Image, ImageOps

from cropping.anchor import decode_margins
from cropping.boxes import WHOLE, Box
from cropping.photo.network import PhotoNetwork
from cropping.regions import Map, salient_regions
from cropping.regression import Cropper, CropperSettings, region_masks
from cropping.simple_crops import density_crop, threshold_crop
from manuscripts.analysis.analyser import Analyser
from manuscripts.analysis.interface import AnalysedPage
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.analysis import Kind
from saliency.activations import Activations
from saliency.devices import choose_device
from saliency.gaze.metrics import SIDE
from saliency.gaze.sam import Sam, SamSettings
from saliency.inputs import to_pixels
from saliency.trunk import Encoding, Trunk
from saliency.trunk_file import ACTIVATION_TRUNK
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network

# Of the values tried, each gave the best IoU on a sample of FCDB's train rows, where people crop little.
PHOTO_GAZE_THRESHOLD = 0.002
ACTIVATION_THRESHOLD = 0.1
PHOTO_DENSE_AREA = 0.8


class Models:
    """Each network is loaded when it is first needed."""

    def __init__(self, choice: ModelChoice) -> None:
        self.choice, self.device = choice, choose_device(choice.device)

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser(replace(self.choice, map="unet", pace="thorough", precision="full"))

    @cached_property
    def usual_analyser(self) -> Analyser:
        return Analyser(replace(self.choice, map="unet", pace="balanced"))

    @cached_property
    def gaze_analyser(self) -> Analyser:
        return Analyser(replace(self.choice, map="sam"))

    @property
    def trunk(self) -> Trunk:
        return self.analyser.trunk

    @cached_property
    def sam(self) -> Sam:
        return load_network(self.choice.sam, Sam, SamSettings).to(self.device)

    @cached_property
    def photo(self) -> PhotoNetwork:
        unet = load_network(self.choice.photo_unet, UNet, UNetSettings)
        return PhotoNetwork(unet, load_network(self.choice.photo_cropper, Cropper, CropperSettings)).to(self.device)

    @cached_property
    def activations(self) -> Activations:
        return Activations(self.device, self.choice.trunk_folder and self.choice.trunk_folder / ACTIVATION_TRUNK)


class Study:
    """One image. What several methods need is computed once."""

    def __init__(self, models: Models, image: Image.Image) -> None:
        self.models, self.image = models, image

    @cached_property
    @torch.inference_mode()
    def encoding(self) -> Encoding:
        encoding: Encoding = self.models.trunk(to_pixels(self.image)[None].to(self.models.device))
        return encoding

    @cached_property
    def page(self) -> AnalysedPage:
        return self.models.analyser.decode(self.image, self.encoding)

    @torch.inference_mode()
    def map(self, model: str) -> Map:
        if model == "unet":
            return np.asarray(self.page.map, dtype=np.float32) / np.float32(255)
        if model == "sam":
            gaze: Map = self.models.sam(self.encoding, (SIDE, SIDE))[0].cpu().numpy()
            return gaze
        return self.models.activations.map(self.image, (SIDE, SIDE)).cpu().numpy()

    @torch.inference_mode()
    def crop(self, subject: str, method: str) -> Box:
        if method == "activation":
            return threshold_crop(self.map("activations"), ACTIVATION_THRESHOLD).rounded()
        box = self._page_crop(method) if subject == "page" else self._photo_crop(method)
        return box.rounded() if box.area else WHOLE

    def _page_crop(self, method: str) -> Box:
        saliency, cropper = self.map("unet"), self.models.analyser.cropper
        if method == "threshold":
            return threshold_crop(saliency, cropper.settings.threshold)
        if method == "density":
            return density_crop(saliency)
        regions = salient_regions(saliency, cropper.settings.threshold)
        if method == "anchor" and regions and self.page.analysis.kind == Kind.PICTURE:
            maps = torch.from_numpy(saliency)[None]
            return Box(*cropper.anchors(maps, region_masks(regions[:1], maps))[0].tolist())
        return self.page.analysis.crop

    def _photo_crop(self, method: str) -> Box:
        if method == "threshold":
            return threshold_crop(self.map("sam"), PHOTO_GAZE_THRESHOLD)
        if method == "density":
            return density_crop(self.map("sam"), PHOTO_DENSE_AREA)
        if method == "anchor":
            return Box(*self.models.photo.pool(self.encoding).anchors[0].tolist())
        # Averaging with the mirror image's crop did a little better on every fold held out of FCDB's train rows.
        crop, mirrored = (
            study.regressed_photo_crop() for study in (self, Study(self.models, ImageOps.mirror(self.image)))
        )
        return Box(*((one + other) / 2 for one, other in zip(crop, mirrored.mirrored(), strict=True)))

    def regressed_photo_crop(self) -> Box:
        pooled = self.models.photo.pool(self.encoding)
        return Box(*decode_margins(pooled.anchors, self.models.photo.margins(pooled)).clamp(0, 1)[0].tolist())
