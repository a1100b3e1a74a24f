"""What digitisers add to a book: colour charts, rulers, barcodes and notices."""

import colorsys
import textwrap
from random import Random

from PIL import Image, ImageDraw, ImageFont

from manuscripts.lab.drawing.materials import Size, pigment, varied

NOTICE_WORDS = (
    "this digital copy of a book was made by the library from the original in its collections and may be used "
    "for research with credit to the holder under these terms University National Archive Digitized 2014 MS 1208"
)


def colour_chart(size: Size, random: Random) -> Image.Image:
    image = Image.new("RGB", size, random.choice([(22, 22, 22), (22, 22, 22), (236, 236, 232)]))
    pen = ImageDraw.Draw(image)
    rows = random.choice((2, 3)) if size[0] > 2.5 * size[1] else random.choice((4, 6, 10))
    columns = max(4, round(rows * size[0] / size[1]))
    width, height, gap = size[0] / (columns + 0.4), size[1] / (rows + 0.4), random.uniform(0, 0.2)
    for row in range(rows):
        for column in range(columns):
            shade = (random.random(), random.uniform(0.3, 1), random.uniform(0.5, 1))
            levels = colorsys.hsv_to_rgb(*((0, 0, 1 - column / columns) if row == rows - 1 else shade))
            x, y = (column + 0.2) * width, (row + 0.2) * height
            patch = (x, y, x + width * (1 - gap), y + height * (1 - gap))
            pen.rectangle(patch, fill=tuple(int(255 * level) for level in levels))
    return image


def ruler(size: Size, random: Random) -> Image.Image:
    ground, marks = random.choice([("white", "black"), ("black", "white"), ("khaki", "black")])
    image = Image.new("RGB", size, ground)
    pen = ImageDraw.Draw(image)
    font = ImageFont.load_default(max(6, size[1] // 3))
    for tick, x in enumerate(range(4, size[0], random.randint(3, 6))):
        pen.line((x, 0, x, size[1] * (0.5 if tick % 5 == 0 else 0.25)), fill=marks)
        if tick % 10 == 0:
            pen.text((x, size[1] * 0.55), str(tick // 10), fill=marks, font=font)
    return image


def barcode(size: Size, random: Random) -> Image.Image:
    image = Image.new("RGB", size, "white")
    pen = ImageDraw.Draw(image)
    for x in range(size[0] // 10, size[0] * 9 // 10, 4):
        pen.rectangle((x, size[1] * 0.15, x + random.randint(0, 2), size[1] * 0.65), fill="black")
    font = ImageFont.load_default(max(6, size[1] // 5))
    pen.text((size[0] / 2, size[1] * 0.8), str(random.getrandbits(36)), fill="black", font=font, anchor="mm")
    return image


def notice(size: Size, random: Random, light: bool = False) -> Image.Image:
    """A born-digital sheet: perhaps a logo, a heading and a few lines on a flat ground."""
    ground, ink = random.choice([((255, 255, 255), "black")] * 4 + [((205, 205, 205), "black"), ((8, 8, 8), "white")])
    ground, ink = ((255, 255, 255), "black") if light else (ground, ink)
    image = Image.new("RGB", size, varied(ground, random, 2))
    pen = ImageDraw.Draw(image)
    x, anchor = random.choice([(size[0] * 0.1, "la"), (size[0] * 0.5, "ma")])
    y = size[1] * random.uniform(0.06, 0.4)
    if random.random() < 0.5:
        pen.regular_polygon((x + 10, y, min(size) * 0.06), random.choice((4, 6, 24)), fill=pigment(random))
        y += min(size) * 0.1
    for paragraph in range(random.randint(1, 5)):
        letter = max(6, int(min(size) * (random.uniform(0.02, 0.04) if paragraph else random.uniform(0.04, 0.1))))
        words = random.choices(NOTICE_WORDS.split(), k=random.randint(5, 40) if paragraph else random.randint(2, 6))
        colour = pigment(random) if random.random() < 0.2 else ink
        for line in textwrap.wrap(" ".join(words).capitalize(), max(8, int(size[0] * 1.6 / letter))):
            pen.text((x, y), line, fill=colour, font=ImageFont.load_default(letter), anchor=anchor)
            y += letter * 1.3
        y += letter
    return image
