"""Boards and endpapers."""

from random import Random

import numpy as np
from PIL import Image, ImageDraw

from manuscripts.lab.drawing.materials import Size, clouds, pigment, varied, weathered

LEATHERS = [(96, 58, 34), (112, 36, 30), (58, 42, 32), (136, 96, 56), (44, 62, 48)]


def leather(size: Size, random: Random) -> Image.Image:
    colour = varied(random.choice(LEATHERS), random, 10)
    image = Image.new("RGB", size, colour)
    pen = ImageDraw.Draw(image)
    width, height = size
    tooling = random.choice([(186, 148, 72), (colour[0] // 2, colour[1] // 2, colour[2] // 2)])
    for inset in random.sample([0.04, 0.055, 0.07, 0.16, 0.18], random.randint(1, 4)):
        margin = inset * min(size)
        pen.rectangle((margin, margin, width - margin, height - margin), outline=tooling, width=max(1, width // 250))
    if random.random() < 0.6:
        pen.regular_polygon((width / 2, height / 2, min(size) * 0.14), 4, rotation=45, outline=tooling, width=3)
    for band in range(1, 6):
        pen.rectangle((0, height * band / 6 - 4, width * 0.03, height * band / 6 + 4), fill=(34, 24, 18))
    return weathered(image, random, 0.13)


def marbled(size: Size, random: Random) -> Image.Image:
    palette = np.array([random.choice([pigment(random), pigment(random), (226, 212, 180)]) for _ in range(7)], np.uint8)
    flow = clouds(size, random.randint(5, 14), random) * random.uniform(3, 9) + clouds(size, 40, random)
    comb = np.abs(np.sin(np.arange(size[0]) * random.uniform(0.08, 0.3))) * random.choice((0, 4))
    stripes = flow + comb + np.arange(size[1])[:, None] * random.uniform(0, 0.3)
    return weathered(Image.fromarray(palette[stripes.astype(int) % len(palette)]), random, 0.08)


def wooden_board(size: Size, random: Random) -> Image.Image:
    grain = Image.fromarray(clouds((size[0], 3), 70, random)).resize(size, Image.Resampling.BICUBIC)
    wood = np.array(varied((132, 96, 60), random)) * (1 + 0.12 * np.asarray(grain))[..., None]
    image = Image.fromarray(wood.clip(0, 255).astype(np.uint8))
    image.paste(leather(size, random).crop((0, 0, int(size[0] * random.uniform(0.05, 0.35)), size[1])))
    return weathered(image, random, 0.08)


def as_spine(covering: Image.Image, random: Random) -> Image.Image:
    """A strip of the covering, rounded by light and crossed by raised bands."""
    strip = np.array(covering.crop((0, 0, random.randint(40, 120), covering.height)), dtype=np.float32)
    strip *= (0.45 + 0.65 * np.sin(np.linspace(0, np.pi, strip.shape[1])))[:, None]
    bands = random.randint(0, 5)
    for band in range(1, bands + 1):
        y = len(strip) * band // (bands + 1)
        strip[y - 5 : y] *= 1.35
        strip[y : y + 6] *= 0.5
    return Image.fromarray(strip.clip(0, 255).astype(np.uint8))


def as_closed_book(covering: Image.Image, bed: tuple[int, ...], random: Random) -> Image.Image:
    """The board on a scanner's bed, with worn corners, a groove by the spine and the bumps of its bands."""
    width, height = covering.size
    margin = random.randint(10, 40)
    pixels = np.array(covering, dtype=np.float32)
    groove = random.randint(10, 26)
    pixels[:, :groove] *= np.sin(np.linspace(0.5, 2.7, groove))[:, None]
    outline = Image.new("L", covering.size)
    pen = ImageDraw.Draw(outline)
    pen.rounded_rectangle((7, 0, width - 1, height - 1), random.randint(3, 16), fill=255)
    bands = random.randint(0, 5)
    for band in range(1, bands + 1):
        pen.circle((10, height * band / (bands + 1)), 10, fill=255)
    image = Image.new("RGB", (width + 2 * margin, height + 2 * margin), bed)
    image.paste(Image.fromarray(pixels.astype(np.uint8)), (margin, margin), outline)
    return image
