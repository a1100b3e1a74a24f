"""Every way to map and crop a single image, for the `crop`, `saliency` and `evaluate` commands."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from cropping.boxes import WHOLE, Box
from cropping.regions import Map, region_masks, salient_regions
from cropping.simple_crops import density_crop, threshold_crop
from manuscripts.analysis.analyser import Analyser
from manuscripts.analysis.interface import AnalysedPage
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.analysis import Kind

if TYPE_CHECKING:
    from manuscripts.lab.photo_methods import PhotoModels, PhotoStudy

# Of the values tried, each gave the best IoU on a sample of FCDB's train rows, where people crop little.
PHOTO_GAZE_THRESHOLD = 0.002
ACTIVATION_THRESHOLD = 0.1
PHOTO_DENSE_AREA = 0.8


class Models:
    """Each network is loaded when it is first needed."""

    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice

    @cached_property
    def analyser(self) -> Analyser:
        return Analyser(replace(self.choice, map="unet", pace="thorough"))

    @cached_property
    def usual_analyser(self) -> Analyser:
        return Analyser(replace(self.choice, map="unet", pace="balanced"))

    @cached_property
    def gaze_analyser(self) -> Analyser:
        return Analyser(replace(self.choice, map="sam"))

    @cached_property
    def photo(self) -> "PhotoModels":
        from manuscripts.lab.photo_methods import PhotoModels

        return PhotoModels(self.choice)


class Study:
    """One image. What several methods need is computed once."""

    def __init__(self, models: Models, image: Image.Image) -> None:
        self.models, self.image = models, image

    @cached_property
    def page(self) -> AnalysedPage:
        return self.models.analyser.analyse([self.image])[0]

    @cached_property
    def photo(self) -> "PhotoStudy":
        from manuscripts.lab.photo_methods import PhotoStudy

        return PhotoStudy(self.models.photo, self.image)

    def map(self, model: str) -> Map:
        if model == "unet":
            return np.asarray(self.page.map, dtype=np.float32) / np.float32(255)
        return self.photo.map(model)

    def crop(self, subject: str, method: str) -> Box:
        if method == "activation":
            return threshold_crop(self.map("activations"), ACTIVATION_THRESHOLD).rounded()
        box = self._page_crop(method) if subject == "page" else self._photo_crop(method)
        return box.rounded() if box.area else WHOLE

    def _page_crop(self, method: str) -> Box:
        saliency, threshold = self.map("unet"), self.models.analyser.postprocessor.threshold
        if method == "threshold":
            return threshold_crop(saliency, threshold)
        if method == "density":
            return density_crop(saliency)
        regions = salient_regions(saliency, threshold)
        if method == "anchor" and regions and self.page.analysis.kind == Kind.PICTURE:
            return self.models.photo.page_anchor(saliency, region_masks(regions[:1]))
        return self.page.analysis.crop

    def _photo_crop(self, method: str) -> Box:
        if method == "threshold":
            return threshold_crop(self.map("sam"), PHOTO_GAZE_THRESHOLD)
        if method == "density":
            return density_crop(self.map("sam"), PHOTO_DENSE_AREA)
        return self.photo.anchor() if method == "anchor" else self.photo.crop()
