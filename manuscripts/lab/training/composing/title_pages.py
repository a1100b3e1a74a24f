"""Title pages of type alone. Nearly all in the corpus have a woodcut, and without these one would pass for a notice."""

from random import Random
from string import ascii_uppercase

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont
from scipy import ndimage

from cropping.boxes import Box
from manuscripts.domain.analysis import Kind
from manuscripts.lab.drawing import script
from manuscripts.lab.drawing.materials import INK, Colour
from manuscripts.lab.training.composing.leaves import on_white, without_ink
from manuscripts.lab.training.corpus import Corpus, LabelledPage

LINE = 900, 48


def _lines_of(page: Image.Image) -> list[Image.Image]:
    column = on_white(page.crop(Box(0.25, 0.15, 0.75, 0.85).pixels(page.size)))
    darkness = 255 - np.asarray(column.convert("L")).mean(1)
    runs = [rows for (rows,) in ndimage.find_objects(ndimage.label(darkness > darkness.mean())[0])]
    return [
        column.crop((0, max(0, rows.start - 2), column.width, min(column.height, rows.stop + 2)))
        for rows in runs
        if 4 <= rows.stop - rows.start <= 16
    ]


def _drawn_line(in_capitals: bool, ink: Colour, random: Random) -> Image.Image:
    line = Image.new("RGB", LINE, "white")
    pen = ImageDraw.Draw(line)
    if in_capitals:
        words = " ".join("".join(random.choices(ascii_uppercase, k=random.randint(2, 9))) for _ in range(12))
        pen.text((0, 2), words, ink, ImageFont.load_default(36), stroke_width=random.randint(0, 1))
    else:
        script.draw_line(pen, 0, LINE[0], 13, 23, random, ink)
    return line


def title_page(corpus: Corpus, random: Random) -> LabelledPage:
    source = corpus.page(Kind.TEXT, random).image
    width, height = source.size
    real_lines, in_capitals = _lines_of(source) if random.random() < 0.5 else [], random.random() < 0.6
    sheet, top, count = Image.new("RGB", source.size, "white"), random.uniform(0.08, 0.25), random.randint(5, 14)
    imprint = count - random.choice((0, 2, 3))
    for number in range(count):
        is_large = number < 3 and random.random() < 0.65
        tall = random.uniform(0.045, 0.09) if is_large else random.uniform(0.022, 0.042)
        top = max(top, random.uniform(0.7, 0.8)) if number == imprint else top
        if top + tall > 0.92:
            break
        ink = script.RUBRIC if is_large and random.random() < 0.3 else INK
        line = random.choice(real_lines) if real_lines else _drawn_line(in_capitals, ink, random)
        line = line.resize((round(line.width * tall * height / line.height), round(tall * height)))
        line = line.crop((0, 0, min(line.width, round(width * random.uniform(0.2, 0.75))), line.height))
        sheet.paste(line, ((width - line.width) // 2, round(top * height)))
        top += tall * random.uniform(1, 1.6)
    return LabelledPage(ImageChops.multiply(without_ink(source, random), sheet), Kind.TEXT, title_page=True)
