"""The sample shelf: small books drawn by this code, for the demo and the tests."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from PIL import Image, ImageChops, ImageDraw

from cropping.boxes import Box
from manuscripts.lab.drawing import bindings, miniatures, motifs, script
from manuscripts.lab.drawing.materials import INK, Size, parchment

PAGE: Size = (900, 1260)
LETTER = 17
MARGINS = Box(0.13, 0.1, 0.87, 0.86)

SAMPLE_BOOKS = {
    "A drawn book of hours": "binding blank text miniature text initial miniature text text miniature blank binding",
    "A drawn herbal": "binding blank title plant text plant text plant plant blank binding",
    "A drawn treatise on the spheres": "binding endpaper text text diagram text diagram text binding",
    "A drawn chronicle": "binding blank text text miniature text text binding",
    "A drawn psalter": "binding endpaper blank text initial text text binding",
    "A drawn book of sermons": "binding blank title text text text blank binding",
}


@dataclass(frozen=True)
class DrawnPage:
    image: Image.Image
    picture: Box | None = None


def _written(random: Random, around: Box | None = None) -> Image.Image:
    """A page of script that leaves `around` free."""
    image = parchment(PAGE, random)
    left, top, right, bottom = MARGINS.pixels(PAGE)
    areas = [(left, top, right, bottom)]
    if around:
        _, above, beside, below = around.pixels(PAGE)
        areas = [
            (left, top, right, above - 20),
            (beside + 24, above + 12, right, below),
            (left, below + 34, right, bottom),
        ]
    for area in areas:
        if area[2] - area[0] > 6 * LETTER:
            script.draw_column(ImageDraw.Draw(image), area, LETTER, random)
    return image


def _illustrated(
    draw: Callable[[Size, Random], Image.Image], box: Box, random: Random, framed: bool = False
) -> DrawnPage:
    image, place = _written(random, box), box.pixels(PAGE)
    picture = draw((place[2] - place[0], place[3] - place[1]), random)
    image.paste(picture if framed else ImageChops.multiply(image.crop(place), picture), place)
    return DrawnPage(image, box)


def _miniature(random: Random) -> DrawnPage:
    top = random.choice((0.1, 0.1, 0.3))
    return _illustrated(miniatures.scene, Box(0.13, top, 0.87, top + random.uniform(0.36, 0.54)), random, framed=True)


def _initial(random: Random) -> DrawnPage:
    side = random.randint(150, 190)
    box = Box(0.13, 0.1, 0.13 + side / PAGE[0], 0.1 + side / PAGE[1])
    image = _written(random, box)
    image.paste(miniatures.initial(side, random), box.pixels(PAGE)[:2])
    return DrawnPage(image)


def _title(random: Random) -> DrawnPage:
    image, top = parchment(PAGE, random), 220
    for half_width, height in ((170, 40), (310, 52), (120, 24), (250, 30), (190, 22), (90, 20), (150, 20)):
        ink = script.RUBRIC if height > 45 else INK
        script.draw_line(
            ImageDraw.Draw(image),
            PAGE[0] / 2 - half_width,
            PAGE[0] / 2 + half_width + height / 2,
            top,
            height,
            random,
            ink,
        )
        top += 2 * height + 56
    return DrawnPage(image)


PAGE_DRAWERS: dict[str, Callable[[Random], DrawnPage]] = {
    "binding": lambda random: DrawnPage(bindings.leather(PAGE, random)),
    "endpaper": lambda random: DrawnPage(bindings.marbled(PAGE, random)),
    "blank": lambda random: DrawnPage(parchment(PAGE, random)),
    "text": lambda random: DrawnPage(_written(random)),
    "title": _title,
    "initial": _initial,
    "miniature": _miniature,
    "plant": lambda random: _illustrated(motifs.plant, Box(0.16, 0.07, 0.84, 0.7), random),
    "diagram": lambda random: _illustrated(motifs.diagram, Box(0.15, 0.26, 0.85, 0.76), random),
}


def draw_page(design: str, seed: object = 0) -> DrawnPage:
    return PAGE_DRAWERS[design](Random(f"{design}/{seed}"))


def draw_shelf(folder: Path) -> list[Path]:
    """A folder for each sample book. Files that are already there are left alone."""
    for title, designs in SAMPLE_BOOKS.items():
        (folder / title).mkdir(parents=True, exist_ok=True)
        for number, design in enumerate(designs.split()):
            path = folder / title / f"{number // 2 + 1}{'rv'[number % 2]}.jpg"
            if not path.exists():
                draw_page(design, f"{title}/{number}").image.save(path, quality=88)
    return [folder / title for title in SAMPLE_BOOKS]
