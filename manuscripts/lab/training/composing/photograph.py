"""The ways in which libraries photograph a page, applied to a training page."""

import io
from dataclasses import replace
from random import Random

from PIL import Image, ImageEnhance, ImageOps

from cropping.boxes import WHOLE, Box
from manuscripts.lab.drawing import apparatus, bindings
from manuscripts.lab.drawing.materials import varied
from manuscripts.lab.training.corpus import LabelledPage


def mirrored(page: LabelledPage) -> LabelledPage:
    pictures, initials = (tuple(box.mirrored() for box in boxes) for boxes in (page.pictures, page.initials))
    return replace(page, image=ImageOps.mirror(page.image), pictures=pictures, initials=initials)


def sideways(page: LabelledPage, degrees: int) -> LabelledPage:
    pictures, initials = (tuple(box.rotated(degrees) for box in boxes) for boxes in (page.pictures, page.initials))
    return replace(page, image=page.image.rotate(-degrees, expand=True), pictures=pictures, initials=initials)


def trimmed(page: LabelledPage, random: Random) -> LabelledPage:
    left, top, right, bottom = (random.uniform(0, 0.09) for _ in range(4))
    window = Box(left, top, 1 - right, 1 - bottom)
    return page.moved(page.image.crop(window.pixels(page.image.size)), WHOLE.relative_to(window))


def as_opening(page: LabelledPage, facing: LabelledPage, random: Random) -> LabelledPage:
    width, height = page.image.size
    image = Image.new("RGB", (2 * width, height))
    halves = random.sample([Box(0, 0, 0.5, 1), Box(0.5, 0, 1, 1)], 2)
    for side, half in zip((page, facing), halves, strict=True):
        image.paste(side.image.resize((width, height)), half.pixels(image.size))
    first, second = page.moved(image, halves[0]), facing.moved(image, halves[1])
    return replace(first, pictures=first.pictures + second.pictures, initials=first.initials + second.initials)


def on_table(page: LabelledPage, random: Random) -> LabelledPage:
    """The page on a scanner's bed, perhaps with the boards showing and a ruler or chart beside it."""
    width, height = page.image.size
    reach = random.choice((0.05, 0.1, 0.22))
    left, top, right, bottom = (int(random.uniform(0.01, reach) * side) for side in (width, height) * 2)
    strip = random.randint(25, 60) if random.random() < 0.3 else 0
    size = (left + width + right, top + height + bottom + strip)
    image = Image.new("RGB", size, varied((random.choice((8, 8, 30, 70, 128, 200, 245)),) * 3, random, 5))
    if random.random() < 0.4:
        image.paste(random.choice(bindings.LEATHERS), (left - 7, top - 5, left + width + 7, top + height + 5))
    image.paste(page.image, (left, top))
    if strip:
        tool = random.choice((apparatus.ruler, apparatus.colour_chart))
        image.paste(tool((int(width * random.uniform(0.5, 1)), strip - 6), random), (left, size[1] - strip + 3))
    return page.moved(image, Box(left / size[0], top / size[1], (left + width) / size[0], (top + height) / size[1]))


def exposed(image: Image.Image, random: Random) -> Image.Image:
    for change, least, most in (
        (ImageEnhance.Color, 0.6, 1.4),
        (ImageEnhance.Contrast, 0.75, 1.25),
        (ImageEnhance.Brightness, 0.8, 1.15),
    ):
        image = change(image).enhance(random.uniform(least, most))
    gains = [random.uniform(0.96, 1.04) for _ in "RGB"]
    image = image.point([min(255, int(level * gain)) for gain in gains for level in range(256)])
    if random.random() < 0.14:
        microfilm = ImageEnhance.Contrast(image.convert("L")).enhance(random.choice((1, 1.5, 2.5)))
        image = microfilm.convert("RGB")
    saved = io.BytesIO()
    image.save(saved, "JPEG", quality=random.randint(50, 95))
    return Image.open(saved).convert("RGB")
