"""A chosen page's crop at a requested size and shape, from stored images alone."""

from PIL import Image, ImageStat
from sqlalchemy import Connection

from cropping.aspect import fit_aspect
from cropping.boxes import WHOLE, Box
from manuscripts.images import DISPLAY_SIDE, WORKING_SIDE, cut, decode, to_jpeg
from manuscripts.store.pages import working_image
from manuscripts.store.records import Chosen
from manuscripts.store.selections import display_crop


def shaped(page: Image.Image, crop: Box, aspect: float, side: int, sharp: Image.Image | None = None) -> Image.Image:
    """The crop grown into the page to that aspect, padded where the page ends, and `side` pixels long."""
    frame = fit_aspect(crop, page.size, aspect)
    size = (side, max(1, round(side / aspect))) if aspect >= 1 else (max(1, round(side * aspect)), side)
    sheet = Image.new("RGB", size, _rim_colour(page))
    shown = frame.intersection(WHOLE)
    for image, box in ((cut(page, shown), shown), (sharp, crop)):
        if image:
            left, top, right, bottom = box.relative_to(frame).pixels(size)
            sheet.paste(image.resize((right - left, bottom - top), Image.Resampling.LANCZOS), (left, top))
    return sheet


def _rim_colour(page: Image.Image) -> tuple[int, ...]:
    rim = Image.new("L", page.size, 255)
    rim.paste(0, Box(0.03, 0.03, 0.97, 0.97).pixels(page.size))
    return tuple(ImageStat.Stat(page, rim).median)


def thumbnail(connection: Connection, chosen: Chosen, side: int, aspect: float | None = None) -> bytes:
    """Until the display-size crop has been fetched, the working image stands in."""
    stored = display_crop(connection, chosen.page_id, chosen.box)
    if stored and not aspect:
        return stored if side >= DISPLAY_SIDE else to_jpeg(decode(stored, side))
    page = decode(working_image(connection, chosen.page_id) or b"", WORKING_SIDE)
    if aspect:
        return to_jpeg(shaped(page, chosen.box, aspect, side, decode(stored, DISPLAY_SIDE) if stored else None))
    crop = cut(page, chosen.box)
    crop.thumbnail((side, side), Image.Resampling.LANCZOS)
    return to_jpeg(crop)
