"""Painted scenes and initials."""

import math
from random import Random

from PIL import Image, ImageDraw, ImageFont

from manuscripts.lab.drawing.materials import INK, Colour, Size, pigment, varied, weathered
from manuscripts.lab.drawing.motifs import step

GOLD: Colour = (206, 164, 66)


def _castle(pen: ImageDraw.ImageDraw, x: float, ground: float, unit: float, random: Random) -> None:
    stone, roof = varied((214, 196, 178), random, 12), pigment(random)
    pen.rectangle((x - 16 * unit, ground - 16 * unit, x + 16 * unit, ground), fill=stone, outline=INK, width=2)
    for offset in (-16, 0, 16):
        centre, top = x + offset * unit, ground - random.uniform(22, 34) * unit
        pen.rectangle(
            (centre - 4 * unit, top, centre + 4 * unit, ground), fill=varied(stone, random, 8), outline=INK, width=2
        )
        pen.polygon(
            [(centre - 5 * unit, top), (centre, top - 10 * unit), (centre + 5 * unit, top)], fill=roof, outline=INK
        )
        pen.rounded_rectangle((centre - unit, top + 3 * unit, centre + unit, top + 8 * unit), unit, fill=INK)
    pen.rounded_rectangle((x - 2.5 * unit, ground - 9 * unit, x + 2.5 * unit, ground), 2 * unit, fill=INK)


def _tree(pen: ImageDraw.ImageDraw, x: float, ground: float, unit: float, random: Random) -> None:
    pen.line((x, ground, x, ground - 14 * unit), fill=(92, 60, 36), width=round(1.6 * unit))
    for _ in range(60):
        leaf = step((x, ground - 19 * unit), random.uniform(0, math.tau), 7 * unit * random.random() ** 0.5)
        pen.circle(leaf, 1.5 * unit, fill=varied((48, 104, 58), random, 22), outline=(28, 58, 34))


def _figure(pen: ImageDraw.ImageDraw, x: float, ground: float, unit: float, random: Random) -> None:
    robe, neck = pigment(random), ground - 30 * unit
    pen.circle((x, neck - 4 * unit), 5.6 * unit, fill=GOLD, outline=INK)
    hem = [(x + 8 * unit, ground), (x - 8 * unit, ground)]
    pen.polygon([(x - 4 * unit, neck + unit), (x + 4 * unit, neck + unit), *hem], fill=robe, outline=INK, width=2)
    for fold in (-2, -0.7, 0.7, 2):
        pen.line((x + fold * unit, neck + 9 * unit, x + fold * 2.6 * unit, ground), fill=INK)
    hand = (x + random.choice((-9, 9)) * unit, neck + random.uniform(2, 10) * unit)
    pen.line([(x, neck + 5 * unit), hand], fill=varied(robe, random), width=round(3 * unit))
    for centre, radius in ((hand, 1.4), ((x, neck - 3 * unit), 3.6)):
        pen.circle(centre, radius * unit, fill=(236, 204, 172), outline=INK)
    for eye in (-1.3, 1.3):
        pen.circle((x + eye * unit, neck - 3.6 * unit), 0.4 * unit, fill=INK)


def scene(size: Size, random: Random) -> Image.Image:
    """Saints in a landscape, in a gold frame."""
    width, height = size
    unit = min(size) / 100
    image = Image.new(
        "RGB", size, varied(random.choice([(44, 74, 150), (44, 74, 150), GOLD, (150, 52, 48)]), random, 12)
    )
    pen = ImageDraw.Draw(image)
    for _ in range(40):
        pen.regular_polygon(
            (random.uniform(0, width), random.uniform(0, height / 2), unit), 4, rotation=45, fill=(240, 214, 130)
        )
    for layer, level in enumerate((0.48, 0.62, 0.76)):
        phase = random.uniform(0, math.tau)
        crest = [(x, height * (level + 0.04 * math.sin(phase + 7 * x / width))) for x in range(0, width + 8, 8)]
        pen.polygon(
            [*crest, (width, height), (0, height)], fill=varied((84 + 16 * layer, 130, 76), random, 12), outline=INK
        )
        if layer == 0:
            _castle(pen, width * random.uniform(0.25, 0.75), height * 0.58, unit, random)
        elif layer == 1:
            for place in (0.1, 0.9):
                _tree(pen, width * (place + random.uniform(-0.04, 0.04)), height * 0.73, unit * 1.2, random)
    figures = random.randint(1, 3)
    for number in range(figures):
        _figure(pen, width * (number + 1) / (figures + 1), height * random.uniform(0.9, 0.94), unit * 1.15, random)
    pen.rectangle((0, 0, width - 1, height - 1), outline=GOLD, width=round(3 * unit))
    pen.rectangle((0, 0, width - 1, height - 1), outline=INK, width=2)
    return weathered(image, random, 0.06)


def initial(side: int, random: Random) -> Image.Image:
    image = Image.new("RGB", (side, side), pigment(random))
    pen = ImageDraw.Draw(image)
    for _ in range(70):
        x, y, reach = random.uniform(0, side), random.uniform(0, side), side * random.uniform(0.03, 0.08)
        start = random.uniform(0, 360)
        pen.arc((x - reach, y - reach, x + reach, y + reach), start, start + 270, fill=(238, 226, 200), width=2)
    font = ImageFont.load_default(side * 0.95)
    for colour, stroke in ((INK, side // 16), (GOLD, side // 22)):
        letter = "BDOPQS"[side % 6]
        pen.text((side / 2, side / 2), letter, colour, font, anchor="mm", stroke_width=stroke, stroke_fill=colour)
    pen.rectangle((0, 0, side - 1, side - 1), outline=GOLD, width=side // 24)
    return weathered(image, random, 0.06)
