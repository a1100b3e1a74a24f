"""Running the page model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from cropping.boxes import Box
from cropping.regions import SalientRegion, contrast, salient_regions
from cropping.regression import Cropper, CropperSettings, region_masks
from cropping.simple_crops import threshold_crop
from manuscripts.analysis.appearance import has_ink, is_title_leaf, leaf_box, lettering, vividness
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.results import Analysis, Parts, Region
from manuscripts.images import cut
from manuscripts.kinds import JUNK, Kind
from saliency.devices import choose_device
from saliency.gaze.sam import GAZE_THRESHOLD, Sam, SamSettings
from saliency.inputs import batches_by_shape
from saliency.trunk import Encoding, Trunk
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network

BATCH = 8
SOME_DOUBT = 0.05
JUNK_CHANCE = 0.35  # under a half: a binding on the shelf is worse than a doubtful page passed over
SMALLEST_PICTURE = 0.025  # of the page; anything less is a flourish or a stamp
MARGIN = 0.006  # of the page, on every side: a frame's outer line belongs to its picture


class AnalysedPage(NamedTuple):
    analysis: Analysis
    map: Image.Image


def kind_of(chances: dict[Kind, float], picture_area: float) -> Kind:
    """Junk or content first: a page torn between blank and endpaper is junk all the same."""
    if sum(chances[kind] for kind in JUNK) > JUNK_CHANCE:
        return max((kind for kind in Kind if kind in JUNK), key=chances.__getitem__)
    content = (
        [Kind.PICTURE, Kind.DECORATED, Kind.TEXT] if picture_area >= SMALLEST_PICTURE else [Kind.DECORATED, Kind.TEXT]
    )
    return max(content, key=chances.__getitem__)


class Analyser:
    def __init__(self, model: ModelChoice) -> None:
        self.version = model.version()
        self.device = choose_device(model.device)
        self.unet = load_network(model.unet, UNet, UNetSettings).to(self.device)
        self.sam = load_network(model.sam, Sam, SamSettings).to(self.device) if model.map == "sam" else None
        self.cropper = load_network(model.cropper, Cropper, CropperSettings).to(self.device)
        self.threshold = GAZE_THRESHOLD if self.sam else self.cropper.settings.threshold
        self.trunk = Trunk(self.unet.settings.trunk, self.unet.settings.taps, model.trunk_folder).to(self.device)

    @torch.inference_mode()
    def analyse(self, images: Sequence[Image.Image]) -> list[AnalysedPage]:
        results: dict[int, AnalysedPage] = {}
        for positions, pixels in batches_by_shape(images, BATCH):
            batch = self.decode([images[position] for position in positions], self.trunk(pixels.to(self.device)))
            results.update(zip(positions, batch, strict=True))
        return [results[position] for position in range(len(images))]

    @torch.inference_mode()
    def decode(self, images: Sequence[Image.Image], encoding: Encoding) -> list[AnalysedPage]:
        prediction = self.unet(encoding)
        maps = prediction.map_logits.sigmoid()
        if self.sam:
            maps[:, 0] = self.sam(encoding, maps.shape[2:])
        outputs = maps, prediction.class_logits.softmax(1), prediction.features
        embeddings = functional.normalize(encoding.summary.float())
        return [self._describe(*page) for page in zip(images, *outputs, embeddings, strict=True)]

    def _crop_regions(self, salient: list[SalientRegion], saliency: Tensor, features: Tensor) -> tuple[Region, ...]:
        if not salient:
            return ()
        if self.sam:  # Cornia et al.'s crop: the regression has only ever seen the U-Net's maps.
            return (
                Region(threshold_crop(saliency.cpu().numpy(), self.threshold).rounded(), round(salient[0].strength, 4)),
            )
        masks = region_masks(salient, saliency)
        crops = self.cropper(features.expand(len(masks), -1, -1, -1), saliency.expand_as(masks), masks)
        return tuple(
            Region(box if box.area else region.box, round(region.strength, 4))
            for region, box in zip(
                salient, (Box(*crop).grown(MARGIN).rounded() for crop in crops.tolist()), strict=True
            )
        )

    def _describe(
        self, image: Image.Image, maps: Tensor, kind_chances: Tensor, features: Tensor, embedding: Tensor
    ) -> AnalysedPage:
        saliency, ornaments = maps.cpu().numpy()
        salient = salient_regions(saliency, self.threshold)
        regions = self._crop_regions(salient, maps[0], features)
        chances = dict(zip(Kind, kind_chances.tolist(), strict=True))
        kind = kind_of(chances, sum(region.box.area for region in regions))
        crop = regions[0].box if kind == Kind.PICTURE else leaf_box(image).rounded()
        shown = cut(image, crop)
        if kind == Kind.TEXT and not has_ink(shown):
            kind = Kind.BLANK
        elif kind == Kind.APPARATUS and chances[Kind.TEXT] > SOME_DOUBT and is_title_leaf(shown):
            kind = Kind.TEXT
        measured = (
            contrast(saliency, salient),
            regions[0].box.area if regions else 0,
            min(shown.size) / max(shown.size),
            *vividness(shown),
            float(ornaments.mean()),
            *(lettering(shown) if kind in (Kind.DECORATED, Kind.TEXT) else (0, 0)),
            *(chances[kind] for kind in (Kind.PICTURE, Kind.DECORATED, Kind.TEXT, Kind.BINDING)),
        )
        parts = Parts(*(round(value, 4) for value in measured))
        analysis = Analysis(self.version, kind, crop, regions, parts, embedding.cpu().numpy().astype("<f2").tobytes())
        return AnalysedPage(analysis, Image.fromarray((saliency * 255).round().astype(np.uint8)))
