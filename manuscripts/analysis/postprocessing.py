"""From what the networks read in a page to its analysis: kind, regions, crop and the parts of its score."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from cropping.boxes import Box
from cropping.regions import Map, SalientRegion, contrast, region_masks, salient_regions
from cropping.simple_crops import threshold_crop
from manuscripts.analysis.appearance import ink, leaf_box, vividness
from manuscripts.analysis.interface import AnalysedPage
from manuscripts.domain.analysis import JUNK, SHOWY, Analysis, Embedding, Kind, Parts, Region
from manuscripts.imaging.cutting import cut
from saliency.runtimes.interface import Array, Network

JUNK_CHANCE = 0.35  # under a half: a binding on the shelf is worse than a doubtful page passed over
MARGIN = 0.006  # of the page, on every side: a frame's outer line belongs to its picture
SMALLEST_PICTURE, SMALLEST_INITIAL = 0.01, 0.005  # of the page
MOST_INITIALS = 4
MAY_BE_A_TITLE = 0.01  # In held-out training books, 6% of the pages pass this, and 10 of their 11 title pages.


class Screened(NamedTuple):
    chances: dict[Kind, float]
    title_page: float
    embedding: Array


class Reading(NamedTuple):
    maps: Array  # of pictures, and of initials
    chances: dict[Kind, float]
    features: Array


def kind_of(chances: dict[Kind, float], has_region: bool) -> Kind:
    """Junk or content first: a page torn between blank and endpaper is junk all the same."""
    is_junk = sum(chances[kind] for kind in JUNK) > JUNK_CHANCE
    possible = (kind for kind in Kind if (kind in JUNK) == is_junk and (has_region or kind != Kind.PICTURE))
    return max(possible, key=chances.__getitem__)


def _initials(marks: Map) -> tuple[Region, ...]:
    found = [region for region in salient_regions(marks, 0.5) if region.box.area >= SMALLEST_INITIAL]
    return tuple(Region(one.box.grown(MARGIN).rounded(), round(one.strength, 4)) for one in found[:MOST_INITIALS])


class Postprocessor:
    def __init__(self, version: str, threshold: float, cropper: Network | None) -> None:
        """Without a cropper, the map is SAM's."""
        self.version, self.threshold, self.cropper = version, threshold, cropper

    def _crop_regions(self, salient: list[SalientRegion], reading: Reading) -> tuple[Region, ...]:
        saliency = reading.maps[0]
        if self.cropper is None:  # Cornia et al.'s crop: the regression has only ever seen the U-Net's maps.
            return (Region(threshold_crop(saliency, self.threshold).rounded(), round(salient[0].strength, 4)),)
        for_each = (np.repeat(array[None], len(salient), axis=0) for array in (reading.features, saliency))
        [crops] = self.cropper(*for_each, region_masks(salient))
        boxes = (Box(*crop).grown(MARGIN).rounded() for crop in crops.tolist())
        regions = (Region(box, round(region.strength, 4)) for box, region in zip(boxes, salient, strict=True))
        return tuple(region for region in regions if region.box.area >= SMALLEST_PICTURE)

    def analysis_of(self, image: Image.Image, screened: Screened, reading: Reading | None) -> AnalysedPage:
        """Without a `reading`, the screener has settled the page."""
        chances = (reading or screened).chances
        saliency, marks = reading.maps if reading else np.zeros((2, 1, 1), np.float32)
        salient = salient_regions(saliency, self.threshold) if reading else []
        regions = self._crop_regions(salient, reading) if reading and salient else ()
        kind = kind_of(chances, bool(regions))
        crop = regions[0].box if kind == Kind.PICTURE else leaf_box(image).rounded()
        shown, initials = cut(image, crop), _initials(marks) if kind in SHOWY else ()
        title_page = 0 if kind in JUNK else screened.title_page
        measured = (
            contrast(saliency, salient),
            regions[0].box.area if regions else 0,
            min(shown.size) / max(shown.size),
            *vividness(shown),
            float(marks.mean()),
            ink(shown) if kind in (Kind.DECORATED, Kind.TEXT) else 0,
            title_page,
            *(chances[kind] for kind in (Kind.PICTURE, Kind.DECORATED, Kind.TEXT, Kind.BINDING)),
        )
        parts = replace(Parts(*(round(value, 4) for value in measured)), title_page=round(title_page, 4))
        embedding, judged = (
            Embedding.of(self.version, screened.embedding),
            kind in JUNK or not (regions or initials or parts.title_page >= MAY_BE_A_TITLE),
        )
        analysis = Analysis(self.version, kind, crop, regions, parts, embedding, initials, judged)
        return AnalysedPage(analysis, Image.fromarray((saliency * 255).round().astype(np.uint8)))
