"""Blank and written leaves, and what can be done to their ink."""

import math
from dataclasses import replace
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from scipy import ndimage

from cropping.boxes import WHOLE, Box
from manuscripts.domain.analysis import Kind
from manuscripts.lab.drawing.materials import INK, varied, weathered
from manuscripts.lab.training.corpus import Corpus, LabelledPage


def without_ink(image: Image.Image, random: Random) -> Image.Image:
    closed = ndimage.grey_closing(np.asarray(image), size=(13, 13, 1))
    return weathered(Image.fromarray(closed).filter(ImageFilter.GaussianBlur(3)), random, 0.012)


def on_white(image: Image.Image) -> Image.Image:
    """The image with its own paper divided out."""
    pixels = np.asarray(image, dtype=np.float32)
    paper = np.percentile(pixels.reshape(-1, 3), 78, axis=0).clip(min=60)
    return Image.fromarray((pixels / paper * 255).clip(0, 255).astype(np.uint8))


def random_box(random: Random, aspect: float, area: float) -> Box:
    width, height = min(0.92, math.sqrt(area * aspect)), min(0.92, math.sqrt(area / aspect))
    x, y = (0.03 + (0.94 - side) * random.betavariate(1.5, 1.5) for side in (width, height))
    return Box(x, y, x + width, y + height)


def blank_leaf(corpus: Corpus, random: Random) -> LabelledPage:
    if corpus.entries[Kind.BLANK] and random.random() < 0.4:
        return corpus.page(Kind.BLANK, random)
    return LabelledPage(without_ink(corpus.page(Kind.TEXT, random).image, random), Kind.BLANK)


def few_lines(corpus: Corpus, random: Random) -> LabelledPage:
    page = corpus.page(Kind.TEXT, random)
    top = random.uniform(0.15, 0.45)
    kept = Box(0, top, 1, top + random.uniform(0.08, 0.35))
    image = without_ink(page.image, random)
    image.paste(page.image.crop(kept.pixels(image.size)), kept.pixels(image.size))
    initials = tuple(cut for box in page.initials if (cut := box.intersection(kept)).area)
    return LabelledPage(image, Kind.TEXT, (), initials)


def large_hand(corpus: Corpus, random: Random) -> LabelledPage:
    """A part of a text page as a page of its own, as in a small or an oblong book."""
    page = corpus.page(Kind.TEXT, random)
    window = random_box(random, random.uniform(0.9, 2.6), random.uniform(0.2, 0.45))
    part = page.image.crop(window.pixels(page.image.size))
    image = part.resize([round(side * 512 / max(part.size)) for side in part.size], Image.Resampling.BICUBIC)
    return page.moved(image, WHOLE.relative_to(window))


def flourished(corpus: Corpus, random: Random) -> LabelledPage:
    """Writing with the loops of a signature, which are no drawing."""
    page = random.choice((few_lines, large_hand))(corpus, random)
    size = (page.image.width * 2, page.image.height * 2)
    strokes = Image.new("RGB", size, "white")
    for _ in range(random.randint(1, 4)):
        box, turns, slant = (
            random_box(random, random.uniform(1, 4), random.uniform(0.01, 0.09)),
            random.uniform(2, 7),
            random.uniform(-0.3, 0.3),
        )
        time = np.linspace(0, 1, 300)
        swell = 0.55 + 0.45 * np.sin(time * random.uniform(2, 9) + random.random() * 6)
        down = 0.5 + 0.5 * swell * np.sin(time * turns * math.tau * random.choice((0.5, 1, 1, 2)))
        across = time * 0.6 + 0.2 + 0.3 * swell * np.cos(time * turns * math.tau) + slant * down
        points = zip((box.x0 + across * box.width) * size[0], (box.y0 + down * box.height) * size[1], strict=True)
        ImageDraw.Draw(strokes).line(list(points), varied(INK, random, 25), random.randint(1, 4), "curve")
    return replace(page, image=ImageChops.multiply(page.image, strokes.reduce(2)))


def browned(corpus: Corpus, random: Random) -> LabelledPage:
    """A dark, stained page is still a page."""
    page = corpus.page(Kind.TEXT, random)
    stain = Image.new("RGB", page.image.size, varied((205, 172, 128), random, 18))
    return replace(page, image=weathered(ImageChops.multiply(page.image, stain), random, 0.08))
