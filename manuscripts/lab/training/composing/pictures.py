"""Pictures set into leaves."""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from cropping.boxes import WHOLE, Box
from manuscripts.domain.analysis import Kind
from manuscripts.lab.drawing import motifs
from manuscripts.lab.drawing.materials import INK, clouds, pigment, varied
from manuscripts.lab.training.composing.leaves import blank_leaf, few_lines, on_white, random_box, without_ink
from manuscripts.lab.training.corpus import Corpus, LabelledPage
from manuscripts.lab.training.labels import labelled_image


def symmetric(image: Image.Image, both_ways: bool) -> Image.Image:
    image = image.copy()
    image.paste(ImageOps.mirror(image).crop((image.width // 2, 0, *image.size)), (image.width // 2, 0))
    if both_ways:
        image.paste(ImageOps.flip(image).crop((0, image.height // 2, *image.size)), (0, image.height // 2))
    return image


def ragged(picture: Image.Image, random: Random) -> Image.Image:
    y, x = np.meshgrid(np.linspace(-1, 1, picture.height), np.linspace(-1, 1, picture.width), indexing="ij")
    outline = 0.85 - np.hypot(x, y) + 0.2 * clouds(picture.size, random.randint(4, 12), random)
    mask = Image.fromarray((outline * random.choice((1500, 8000))).clip(0, 255).astype(np.uint8))
    return Image.composite(picture, Image.new("RGB", picture.size, "white"), mask)


def pattern(corpus: Corpus, random: Random) -> Image.Image:
    """A carpet page's design. It is as symmetric as a binding's, but lies in ink and paint on a leaf."""
    if corpus.entries[Kind.BINDING] and random.random() < 0.5:
        tooled = max((corpus.page(Kind.BINDING, random).image.convert("L") for _ in range(5)), key=Image.Image.entropy)
        design = ImageOps.equalize(tooled.crop(Box(0.08, 0.08, 0.92, 0.92).pixels(tooled.size)))
        gold = varied((190, 150, 70), random, 30)
        return ImageOps.colorize(design, random.choice((INK, pigment(random))), "white", gold, 0, 170, 70)
    return symmetric(on_white(corpus.picture(random)), both_ways=True)


def unframed_picture(corpus: Corpus, random: Random) -> Image.Image:
    """A picture on white, cut to its own extent."""
    choice = random.random()
    if choice < 0.22:
        picture = motifs.plant((random.randint(260, 420), 480), random)
    elif choice < 0.32:
        picture = motifs.diagram((360, 360), random, painted=random.random() < 0.4)
    elif choice < 0.44:
        picture = motifs.with_shield(symmetric(ragged(on_white(corpus.picture(random)), random), False), random)
    elif choice < 0.56:
        picture = pattern(corpus, random)
    else:
        picture = on_white(corpus.picture(random))
        picture = ragged(picture, random) if random.random() < 0.75 else picture
    return picture.crop(picture.convert("L").point(lambda level: 255 * (level < 215)).getbbox())


def add_picture(page: LabelledPage, area: float, corpus: Corpus, random: Random, framed_share: float) -> LabelledPage:
    framed = random.random() < framed_share
    picture = corpus.picture(random) if framed else unframed_picture(corpus, random)
    image = page.image.copy()
    stretch = random.uniform(0.7, 2.2 if framed and area < 0.1 else 1.4)
    aspect = min(2.5, max(0.4, picture.width / picture.height)) * stretch * image.height / image.width
    places = (random_box(random, aspect, area) for _ in range(12))
    box = next((box for box in places if not any(box.intersection(other).area for other in page.pictures)), None)
    if box is None:
        return page
    place = box.pixels(image.size)
    picture = picture.resize((place[2] - place[0], place[3] - place[1]), Image.Resampling.BICUBIC)
    if framed:
        border = random.choice([INK, pigment(random), pigment(random), None])
        ImageDraw.Draw(picture).rectangle(
            (0, 0, *picture.size), outline=border, width=random.randint(2, 4 + min(picture.size) // 25)
        )
        if random.random() < 0.4:  # tarnished and rubbed
            picture = ImageEnhance.Contrast(ImageEnhance.Brightness(picture).enhance(0.75)).enhance(
                random.uniform(0.55, 0.9)
            )
    else:
        faded = Image.blend(picture, Image.new("RGB", picture.size, "white"), random.uniform(0, 0.35))
        # Scribes often write on round a drawing, right into its box.
        ground = (
            image if page.kind == Kind.TEXT and area > 0.3 and random.random() < 0.4 else without_ink(image, random)
        )
        picture = ImageChops.multiply(ground.crop(place), faded)
    image.paste(picture, place)
    return with_picture_at(page, image, box)


def picture_among_text(corpus: Corpus, random: Random) -> LabelledPage:
    page = corpus.page(Kind.TEXT, random)
    for _ in range(random.choice((1, 1, 1, 2, 3))):
        page = add_picture(page, 0.022 * 14 ** random.random(), corpus, random, framed_share=0.6)
    return page


def plate(corpus: Corpus, random: Random) -> LabelledPage:
    page = random.choice((blank_leaf, few_lines))(corpus, random)
    count = random.choice((1, 1, 1, 1, 2, 4))
    for _ in range(count):
        page = add_picture(page, random.uniform(0.12, 0.8) / count**1.4, corpus, random, framed_share=0.25)
    return page


def inked_in(image: Image.Image, drawing: Image.Image, box: Box, random: Random) -> Image.Image:
    """`drawing`, which lies on white, in place of whatever was written in `box`."""
    image, place = image.copy(), box.pixels(image.size)
    drawing = drawing.resize((place[2] - place[0], place[3] - place[1]), Image.Resampling.BICUBIC)
    image.paste(ImageChops.multiply(without_ink(image, random).crop(place), drawing), place)
    return image


def free_box(page: LabelledPage, shape: tuple[int, int], area: float, random: Random, frame: Box = WHOLE) -> Box | None:
    """A place within `frame`, clear of the page's pictures, for something of that shape."""
    aspect = shape[0] / shape[1] * page.image.height * frame.height / (page.image.width * frame.width)
    places = (random_box(random, aspect, area / frame.area).placed_in(frame) for _ in range(12))
    return next((box for box in places if not any(box.intersection(other).area for other in page.pictures)), None)


def with_picture_at(page: LabelledPage, image: Image.Image, box: Box) -> LabelledPage:
    initials = tuple(other for other in page.initials if other.intersection(box).area < other.area / 2)
    return LabelledPage(image, Kind.PICTURE, (*page.pictures, box), initials)


def diagrams_among_text(corpus: Corpus, random: Random) -> LabelledPage:
    """Faint pen figures, which must not pass for text."""
    page = random.choice((corpus.page(Kind.TEXT, random),) * 3 + (few_lines(corpus, random),))
    for number in range(random.choice((1, 1, 2, 3, 4))):
        if corpus.diagrams:
            figure = on_white(labelled_image(random.choice(corpus.diagrams)))
        else:
            figure = motifs.diagram((360, 360), random, painted=False)
        figure = figure.filter(ImageFilter.MinFilter(random.choice((1, 1, 3))))
        figure = (
            ImageEnhance.Contrast(figure)
            .enhance(random.uniform(0.8, 1.5))
            .rotate(90 * random.randrange(4), expand=True)
        )
        if box := free_box(page, figure.size, 0.025 * (10 / (1 + number)) ** random.random(), random):
            page = with_picture_at(page, inked_in(page.image, figure, box, random), box)
    return page


def filled_page(corpus: Corpus, random: Random) -> LabelledPage:
    """One picture, such as a map, from edge to edge or nearly so, and often across a fold."""
    picture = max((corpus.picture(random, close_ups=0) for _ in range(3)), key=lambda image: min(image.size))
    size = random.choice(((512, 380), (512, 330), (370, 512)))
    image, margin = blank_leaf(corpus, random).image.resize(size), random.choice((0, 0.02, 0.05, 0.08))
    box = Box(margin, margin, 1 - margin, 1 - margin)
    left, top, right, bottom = box.pixels(size)
    image.paste(picture.resize((right - left, bottom - top), Image.Resampling.BICUBIC), (left, top))
    if size[0] > size[1] and random.random() < 0.6:
        fold = 1 - random.uniform(0.2, 0.6) * np.exp(-np.abs(np.arange(size[0]) - size[0] / 2) / random.uniform(1, 8))
        image = Image.fromarray((np.asarray(image) * fold[:, None]).astype(np.uint8))
    return LabelledPage(image, Kind.PICTURE, (box,))


def _with_neighbours(page: LabelledPage, area: float, corpus: Corpus, random: Random) -> LabelledPage:
    """A row or a grid of pictures with narrow gaps, which a map tends to run together."""
    columns, rows = random.choice(((2, 1), (2, 1), (1, 2), (1, 2), (2, 2), (3, 1), (2, 3)))
    block = random_box(random, columns / rows * random.uniform(0.8, 1.6), area)
    gap, framed, image, boxes = random.uniform(0.006, 0.03), random.random() < 0.6, page.image.copy(), []
    for column, row in product(range(columns), range(rows)):
        cell = Box(column / columns, row / rows, (column + 1) / columns, (row + 1) / rows).placed_in(block)
        box = Box(
            *(edge + inward * gap * random.uniform(0.6, 1.4) for edge, inward in zip(cell, (1, 1, -1, -1), strict=True))
        )
        if framed:
            left, top, right, bottom = box.pixels(image.size)
            image.paste(corpus.picture(random, 0.1).resize((right - left, bottom - top)), (left, top))
        else:
            image = inked_in(image, unframed_picture(corpus, random), box, random)
        boxes.append(box)
    return LabelledPage(
        image, Kind.PICTURE, tuple(boxes), tuple(one for one in page.initials if not one.lies_mostly_in(block))
    )


def neighbours_among_text(corpus: Corpus, random: Random) -> LabelledPage:
    return _with_neighbours(corpus.page(Kind.TEXT, random), random.uniform(0.15, 0.4), corpus, random)


def neighbours_on_a_plate(corpus: Corpus, random: Random) -> LabelledPage:
    leaf = blank_leaf(corpus, random)
    leaf = replace(leaf, image=leaf.image.rotate(90, expand=True)) if random.random() < 0.35 else leaf
    return _with_neighbours(leaf, random.uniform(0.35, 0.8), corpus, random)
