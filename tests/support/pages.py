"""Drawn pages, kept between tests."""

from PIL import ImageChops, ImageStat

from manuscripts.lab.drawing.samples import draw_page

DRAWN = {}


def drawn(name):
    """A page such as "miniature" or "text-2": a design, and a number to tell two of it apart."""
    design, _, seed = name.partition("-")
    if name not in DRAWN:
        DRAWN[name] = draw_page(design, seed)
    return DRAWN[name]


def write_book(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(names.split(), 1):
        drawn(name).image.save(folder / f"{number}.jpg", quality=90)
    return folder


def difference(first, second):
    """The mean difference of two images' levels, 0 to 255, at a small common size."""
    small = [image.convert("RGB").resize((48, 48), reducing_gap=3) for image in (first, second)]
    return sum(ImageStat.Stat(ImageChops.difference(*small)).mean) / 3
