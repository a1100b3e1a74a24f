"""From what a network reads in a page to its analysis: kind, regions, crop and the parts of its score."""

from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from cropping.boxes import Box
from cropping.regions import Map, SalientRegion, contrast, salient_regions
from cropping.regression import Cropper, region_masks
from cropping.simple_crops import threshold_crop
from manuscripts.analysis.appearance import has_ink, is_title_leaf, leaf_box, lettering, vividness
from manuscripts.analysis.interface import AnalysedPage
from manuscripts.domain.analysis import JUNK, LIGHT_LENGTH, Analysis, Kind, Parts, Region
from manuscripts.domain.pictures import INITIAL, Finding, findings_in
from manuscripts.imaging.cutting import cut
from saliency.gaze.sam import GAZE_THRESHOLD

SOME_DOUBT, PROBABLE = 0.05, 0.5
JUNK_CHANCE = 0.35  # under a half: a binding on the shelf is worse than a doubtful page passed over
SMALLEST_PICTURE = 0.025  # of the page; anything less is a flourish or a stamp
MARGIN = 0.006  # of the page, on every side: a frame's outer line belongs to its picture
SURELY_ORNAMENT = 0.6
SOFT_RIM = 0.005  # of the page: about half a cell of a map


class Reading(NamedTuple):
    maps: Tensor  # of pictures, and of ornament
    chances: dict[Kind, float]
    features: Tensor
    embedding: Tensor
    light: bool  # whether the light network made it


def junk_chance(chances: dict[Kind, float]) -> float:
    return sum(chances[kind] for kind in JUNK)


def seems_junk(chances: dict[Kind, float]) -> bool:
    return junk_chance(chances) > JUNK_CHANCE


def kind_of(chances: dict[Kind, float], picture_area: float) -> Kind:
    """Junk or content first: a page torn between blank and endpaper is junk all the same."""
    if seems_junk(chances):
        return max((kind for kind in Kind if kind in JUNK), key=chances.__getitem__)
    content = (
        [Kind.PICTURE, Kind.DECORATED, Kind.TEXT] if picture_area >= SMALLEST_PICTURE else [Kind.DECORATED, Kind.TEXT]
    )
    return max(content, key=chances.__getitem__)


def _initials(ornaments: Map, pictures: list[Finding]) -> list[Finding]:
    """The compact marks on the map of ornament. Headpieces and borders are long."""
    rows, columns = ornaments.shape
    return [
        Finding(region.box.grown(MARGIN).rounded(), round(region.strength, 4), INITIAL)
        for region in salient_regions(ornaments, SURELY_ORNAMENT)
        if 0.5 < region.box.width * columns / (region.box.height * rows) < 1.6
        and not any(region.box.lies_mostly_in(picture.box) for picture in pictures)
    ]


class Postprocessor:
    def __init__(self, version: str, cropper: Cropper | None) -> None:
        """Without a cropper, the map is SAM's."""
        self.version, self.cropper = version, cropper
        self.threshold = cropper.settings.threshold if cropper else GAZE_THRESHOLD

    def _crop_regions(self, salient: list[SalientRegion], saliency: Tensor, reading: Reading) -> tuple[Region, ...]:
        if not salient:
            return ()
        if self.cropper is None:  # Cornia et al.'s crop: the regression has only ever seen the U-Net's maps.
            return (Region(threshold_crop(saliency.numpy(), self.threshold).rounded(), round(salient[0].strength, 4)),)
        masks = region_masks(salient, saliency)
        crops = self.cropper(reading.features.expand(len(masks), -1, -1, -1), saliency.expand_as(masks), masks)
        regions = []
        for region, crop in zip(salient, crops.tolist(), strict=True):
            box = Box(*crop).grown(MARGIN)
            if reading.light:  # The cropper learnt on the accurate network, and cuts too close on this one's features.
                box = box.union(region.box.grown(-SOFT_RIM))
            regions.append(Region(box.rounded() if box.area else region.box, round(region.strength, 4)))
        return tuple(regions)

    def analysis_of(self, image: Image.Image, reading: Reading) -> AnalysedPage:
        chances, (saliency, ornaments) = reading.chances, reading.maps.numpy()
        salient = salient_regions(saliency, self.threshold)
        if not salient and chances[Kind.PICTURE] > PROBABLE:
            # A dense woodcut can be known for a picture, yet drawn on the map of ornament.
            saliency = (saliency + ornaments).clip(max=1)
            salient = salient_regions(saliency, self.threshold)
        regions = self._crop_regions(salient, torch.from_numpy(saliency), reading)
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
        embedding = reading.embedding.numpy() * (LIGHT_LENGTH if reading.light else 1)
        analysis = Analysis(self.version, kind, crop, regions, parts, embedding.astype("<f2").tobytes())
        pictures = findings_in(regions)
        pictures += _initials(ornaments, pictures if kind == Kind.PICTURE else [])
        return AnalysedPage(analysis, Image.fromarray((saliency * 255).round().astype(np.uint8)), pictures)
