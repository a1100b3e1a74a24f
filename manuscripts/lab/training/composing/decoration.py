"""Borders, initials and headpieces, and the small miniatures that stand among them."""

from dataclasses import replace
from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageOps

from cropping.boxes import WHOLE, Box
from manuscripts.domain.analysis import Kind
from manuscripts.lab.drawing.materials import pigment, varied
from manuscripts.lab.training.composing.leaves import on_white
from manuscripts.lab.training.composing.pictures import free_box, inked_in, with_picture_at
from manuscripts.lab.training.corpus import Corpus, LabelledPage

GOLD = (196, 158, 70)


def _add_ornament(
    page: LabelledPage, corpus: Corpus, random: Random, initial: bool, frame: Box = WHOLE
) -> LabelledPage:
    ornament, area = corpus.ornament(random, initial), 0.012 * 10 ** random.random() * frame.area**0.5
    if not (ornament and (box := free_box(page, ornament.size, area, random, frame))):
        return page
    initials = tuple(other for other in page.initials if not other.intersection(box).area) + (box,) * initial
    kind = Kind.DECORATED if page.kind == Kind.TEXT else page.kind
    return replace(page, image=inked_in(page.image, on_white(ornament), box, random), kind=kind, initials=initials)


def ornamented_text(corpus: Corpus, random: Random) -> LabelledPage:
    """A text page with other pages' initials and headpieces, often much enlarged."""
    page = corpus.page(Kind.TEXT, random)
    for _ in range(random.choice((1, 1, 2, 3))):
        page = _add_ornament(page, corpus, random, initial=random.random() < 0.55)
    return page


def _emptied(corpus: Corpus, random: Random) -> tuple[LabelledPage, Box]:
    """An illuminated page with writing where its miniature was, and that place."""
    page, writing = random.choice(corpus.bordered).load(Kind.PICTURE), corpus.page(Kind.TEXT, random).image
    box, image = page.pictures[0].grown(0.012), page.image.copy()
    place = box.pixels(image.size)
    writing = writing.crop(Box(0.25, 0.25, 0.75, 0.65).pixels(writing.size))
    writing = on_white(writing).resize((place[2] - place[0], place[3] - place[1]))
    image.paste(ImageChops.multiply(writing, Image.new("RGB", writing.size, varied((228, 218, 196), random, 8))), place)
    return LabelledPage(image, Kind.DECORATED, boxed=False), box


def _fringed(corpus: Corpus, random: Random) -> tuple[LabelledPage, Box]:
    """A text page with another's border along one to four of its sides, and the place within."""
    page, donor = corpus.page(Kind.TEXT, random), random.choice(corpus.bordered).load(Kind.PICTURE)
    strip = donor.image.crop(Box(0.12, 0.76, 0.88, 0.9).pixels(donor.image.size))
    strip = corpus.ornament(random, initial=False) or strip if random.random() < 0.25 else strip
    strip = on_white(strip if strip.width > strip.height else strip.rotate(90, expand=True))
    left, top, right, bottom = (random.uniform(0.12, 0.26) for _ in range(4))
    sides = [
        Box(0.05, 0.05, left, 0.95),
        Box(1 - right, 0.05, 0.95, 0.95),
        Box(0.05, 0.05, 0.95, top * 0.8),
        Box(0.05, 1 - bottom, 0.95, 0.95),
    ]
    image = page.image
    for side in random.sample(sides, random.choice((1, 1, 2, 3, 4, 4))):
        turned = strip.rotate(90, expand=True) if side.height > side.width else strip
        image = inked_in(image, ImageOps.mirror(turned) if random.random() < 0.5 else turned, side, random)
    return LabelledPage(image, Kind.DECORATED, boxed=False), Box(left, top, 1 - right, 1 - bottom)


def _within_a_border(corpus: Corpus, random: Random) -> tuple[LabelledPage, Box]:
    if not corpus.bordered:
        return corpus.page(Kind.TEXT, random), WHOLE
    return random.choice((_emptied, _fringed))(corpus, random)


def bordered_text(corpus: Corpus, random: Random) -> LabelledPage:
    page, inside = _within_a_border(corpus, random)
    return _add_ornament(page, corpus, random, True, inside) if random.random() < 0.5 else page


def _historiated(scene: Image.Image, random: Random) -> Image.Image:
    """The scene inside the bowl of a letter."""
    side, stroke, colour = 120, random.randint(8, 16), pigment(random)
    letter, bowl = Image.new("RGB", (side, side), random.choice((GOLD, pigment(random)))), Image.new("L", (side, side))
    ImageDraw.Draw(bowl).ellipse((4, 4, side - 4, side - 4), 255)
    letter.paste(scene.resize(letter.size), mask=bowl)
    pen = ImageDraw.Draw(letter)
    pen.ellipse((4, 4, side - 4, side - 4), outline=colour, width=stroke)
    pen.ellipse((4 + stroke // 2,) * 2 + (side - 4 - stroke // 2,) * 2, outline="white")
    pen.rectangle((2, 2, 2 + stroke * random.choice((0, 1)), side - 2), colour)
    return letter


def small_miniature(corpus: Corpus, random: Random) -> LabelledPage:
    """A miniature or a historiated initial, mostly inside a border that is busier than it."""
    page, inside = (
        _within_a_border(corpus, random) if random.random() < 0.7 else (corpus.page(Kind.TEXT, random), WHOLE)
    )
    scene = corpus.picture(random, close_ups=0.9)
    scene = _historiated(scene, random) if random.random() < 0.45 else ImageOps.expand(scene, 4, varied(GOLD, random))
    area = min(0.025 * 4 ** random.random(), 0.7 * inside.area)
    if not (box := free_box(page, scene.size, area, random, inside)):
        return page
    image, place = page.image.copy(), box.pixels(page.image.size)
    image.paste(scene.resize((place[2] - place[0], place[3] - place[1]), Image.Resampling.BICUBIC), place)
    return with_picture_at(page, image, box)


def illuminated(corpus: Corpus, random: Random) -> LabelledPage:
    """A real one. They are few, and the hardest."""
    return random.choice(corpus.bordered).load(Kind.PICTURE) if corpus.bordered else corpus.page(Kind.PICTURE, random)
