"""The images that are shown: crops, pages and saliency overlays, from stored images alone."""

from PIL import Image, ImageEnhance, ImageStat
from sqlalchemy import Connection

from cropping.aspect import fit_aspect
from cropping.boxes import WHOLE, Box
from manuscripts.domain.limits import DISPLAY_SIDE, WORKING_SIDE
from manuscripts.domain.pictures import PageCrop
from manuscripts.imaging.cutting import cut, reduced, turned
from manuscripts.imaging.encoding import from_stored, to_jpeg
from manuscripts.store.display_crops import display_crop
from manuscripts.store.pages import saliency_map, working_image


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


def crop_image(connection: Connection, crop: PageCrop, side: int, aspect: float | None = None) -> Image.Image:
    """Until the display-size crop has been fetched, the working image stands in."""
    stored = display_crop(connection, crop.page_id, crop.box)
    if stored and not aspect:
        return turned(from_stored(stored, side), crop.rotation)
    page, box = from_stored(page_image(connection, crop.page_id)), crop.box
    if not aspect:
        return turned(reduced(cut(page, box), side), crop.rotation)
    if crop.page_hidden:
        page, box = cut(page, box), WHOLE
    sharp = from_stored(stored, DISPLAY_SIDE) if stored else None
    return turned(shaped(page, box, 1 / aspect if crop.rotation % 180 else aspect, side, sharp), crop.rotation)


def thumbnail(connection: Connection, crop: PageCrop, side: int, aspect: float | None = None) -> bytes:
    as_stored = side >= DISPLAY_SIDE and not (aspect or crop.rotation)
    stored = display_crop(connection, crop.page_id, crop.box) if as_stored else None
    return stored or to_jpeg(crop_image(connection, crop, side, aspect))


def page_image(connection: Connection, page_id: int, side: int = WORKING_SIDE) -> bytes:
    """Empty if the page has none."""
    stored = working_image(connection, page_id) or b""
    return to_jpeg(from_stored(stored, side)) if stored and side < WORKING_SIDE else stored


def saliency_overlay(connection: Connection, page_id: int) -> bytes:
    """The page in shadow, lit where the model sees a picture. Empty if it is not scored."""
    if not (png := saliency_map(connection, page_id)):
        return b""
    page = from_stored(page_image(connection, page_id))
    lit = from_stored(png).convert("L").resize(page.size, Image.Resampling.BICUBIC)
    shadow = ImageEnhance.Brightness(ImageEnhance.Color(page).enhance(0.1)).enhance(0.4)
    return to_jpeg(Image.composite(page, shadow, lit))
