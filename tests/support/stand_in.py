"""A stand-in for the model. It knows numbered leaves by their colour, and drawn pages by their looks."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from zlib import crc32

import numpy as np
from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.analysis.interface import AnalysedPage, JudgedPage
from manuscripts.domain.analysis import Analysis, Embedding, Kind, Parts, Region
from manuscripts.domain.pictures import Finding
from tests.support.leaves import number_of
from tests.support.pages import DRAWN

PICTURE, INITIAL_BOX = Box(0.1, 0.1, 0.9, 0.6), Box(0.13, 0.1, 0.32, 0.24)
SECOND_PICTURE = Box(0.1, 0.7, 0.5, 0.9)
TWO_PICTURES_FROM = 201
KINDS = {"binding": Kind.BINDING, "endpaper": Kind.BINDING, "blank": Kind.BLANK, "initial": Kind.DECORATED}
SCORES = {"miniature": 0.95, "plant": 0.6, "diagram": 0.4}


def _looks(image):
    return np.asarray(image.resize((24, 24), Image.Resampling.BOX), float)


@cache
def _looks_of(name):
    return _looks(DRAWN[name].image)


def _name_of(image):
    """Anything that was not drawn is text."""
    looks = _looks(image)
    differences = {name: np.abs(_looks_of(name) - looks).mean() for name in list(DRAWN)}
    return min((name for name in differences if differences[name] < 5), key=differences.get, default="text")


class StandInModel:
    threads, pages_per_step = 1, 16

    def __init__(self, choice):
        self.version, self.pool = choice.version(), ThreadPoolExecutor(1)

    def submit(self, task):
        return self.pool.submit(task, self)

    def analyse(self, images):
        found = (self._leaf(image) if max(image.size) <= 128 else self._drawn(_name_of(image)) for image in images)
        return [AnalysedPage(analysis, Image.new("L", (4, 4))) for analysis in found]

    def judge(self, image, analysis):
        embedding = analysis.embedding._replace(model="stand-in")
        pictures = [Finding(region.box, region.score, "picture", embedding) for region in analysis.regions]
        pictures += [Finding(region.box, region.score, "initial", embedding) for region in analysis.initials]
        parts = replace(analysis.parts, merit=analysis.parts.contrast * 0.6, certainty=analysis.parts.contrast)
        return JudgedPage(replace(analysis, parts=parts, judged=True), pictures)

    def embed(self, view):
        return self._analysis(crc32(view.tobytes()), Kind.TEXT, [], 0).embedding._replace(model="stand-in")

    def _leaf(self, image):
        """Odd leaves are pictures, the higher the better; even ones are text."""
        number = number_of(image)
        boxes = [PICTURE, SECOND_PICTURE] if number >= TWO_PICTURES_FROM else [PICTURE]
        return self._analysis(number, Kind.TEXT, boxes * (number % 2), 0.5 + number / 500)

    def _drawn(self, name):
        design, picture = name.partition("-")[0], name in DRAWN and DRAWN[name].picture
        boxes = [picture.rounded()] if picture else []
        return self._analysis(crc32(name.encode()), KINDS.get(design, Kind.TEXT), boxes, SCORES.get(design, 0))

    def _analysis(self, number, kind, boxes, contrast):
        kind = Kind.PICTURE if boxes else kind
        vector = np.isin(np.arange(384), [number % 382, 382, 383]).astype(float)  # Every two are equally alike.
        embedding = Embedding(self.version, (vector / np.linalg.norm(vector)).astype("<f2").tobytes())
        chances = (float(kind == one) for one in (Kind.PICTURE, Kind.DECORATED, Kind.TEXT, Kind.BINDING))
        parts = Parts(contrast * bool(boxes), 0.4, 0.9, 0.5, 0.5, 0, 0.5, 0, *chances)
        regions = tuple(Region(box, 0.9) for box in boxes)
        initials = (Region(INITIAL_BOX, 0.8),) * (kind == Kind.DECORATED)
        crop, judged = boxes[0] if boxes else WHOLE, not (regions or initials)
        return Analysis(self.version, kind, crop, regions, parts, embedding, initials, judged)
