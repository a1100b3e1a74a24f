"""Pictures and decoration set into leaves."""

from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageOps

from cropping.boxes import Box
from manuscripts.domain.analysis import Kind
from manuscripts.lab.drawing import motifs
from manuscripts.lab.drawing.materials import INK, clouds, pigment, varied
from manuscripts.lab.training.composing.leaves import blank_leaf, few_lines, on_white, random_box, without_ink
from manuscripts.lab.training.corpus import Corpus, LabelledPage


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
    ornaments = tuple(other for other in page.ornaments if other.intersection(box).area < other.area / 2)
    return LabelledPage(image, Kind.PICTURE, (*page.pictures, box), ornaments)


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


def great_initial(corpus: Corpus, random: Random) -> LabelledPage:
    """A text page with another page's initial or headpiece, often much enlarged."""
    page, donor = corpus.page(Kind.TEXT, random), corpus.page(Kind.DECORATED, random)
    if not donor.ornaments:
        return donor
    ornament = donor.image.crop(max(donor.ornaments, key=lambda box: box.area).pixels(donor.image.size))
    aspect = ornament.width / ornament.height * page.image.height / page.image.width
    box = random_box(
        random, aspect, min(0.2, max(0.025, ornament.width * ornament.height * random.uniform(1, 4) / 512**2))
    )
    image, place = page.image.copy(), box.pixels(page.image.size)
    ornament = on_white(ornament).resize((place[2] - place[0], place[3] - place[1]), Image.Resampling.BICUBIC)
    image.paste(ImageChops.multiply(without_ink(image, random).crop(place), ornament), place)
    return LabelledPage(image, Kind.DECORATED, (), (*page.ornaments, box))


def bordered_text(corpus: Corpus, random: Random) -> LabelledPage:
    """An illuminated page with writing where its miniature was, so that only the border is left."""

    def busy_border(page: LabelledPage) -> float:
        if len(page.pictures) != 1 or not 0.1 < page.pictures[0].area < 0.4:
            return -1
        margin = np.asarray(page.image.crop(Box(0.15, 0.75, 0.85, 0.88).pixels(page.image.size)), dtype=np.float32)
        return float((margin[..., 0] - margin[..., 2]).std())

    page = max((corpus.page(Kind.PICTURE, random) for _ in range(6)), key=busy_border)
    if busy_border(page) < 17:
        return great_initial(corpus, random)
    box, writing = page.pictures[0], corpus.page(Kind.TEXT, random).image
    image, place = (
        page.image.copy(),
        Box(box.x0 - 0.01, box.y0 - 0.01, box.x1 + 0.01, box.y1 + 0.01).pixels(page.image.size),
    )
    writing = writing.crop(Box(0.25, 0.25, 0.75, 0.65).pixels(writing.size)).resize(
        (place[2] - place[0], place[3] - place[1])
    )
    image.paste(
        ImageChops.multiply(on_white(writing), Image.new("RGB", writing.size, varied((228, 218, 196), random, 8))),
        place,
    )
    return LabelledPage(image, Kind.DECORATED, boxed=False)
