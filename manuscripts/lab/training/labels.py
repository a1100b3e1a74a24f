"""Checks on labelled data. A misspelt word or a box in pixels would otherwise train a wrong model in silence."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from cropping.boxes import Box
from manuscripts.domain.errors import FrontispieceError, ReadError
from manuscripts.domain.limits import WORKING_SIDE
from manuscripts.imaging.decoding import decode

OVERHANG = 0.1  # people draw boxes a little past the edge


def labelled_image(path: Path) -> Image.Image:
    try:
        return decode(path, WORKING_SIDE)
    except ReadError as error:
        raise FrontispieceError(f"{path}: {error}") from error


def one_of(word: object, allowed: Sequence[str]) -> str:
    cleaned = str(word).strip().lower()
    if cleaned not in allowed:
        raise ValueError(f"{word!r} is not one of {', '.join(allowed)}")
    return cleaned


def fractions(values: Sequence[float]) -> list[float]:
    numbers = [float(value) for value in values]
    if not all(-OVERHANG <= number <= 1 + OVERHANG for number in numbers):
        raise ValueError(f"{list(values)} are not fractions of the image, from 0 to 1")
    return numbers


def labelled_box(values: Sequence[float]) -> Box:
    box = Box(*fractions(values))
    if box.x1 < box.x0 or box.y1 < box.y0:
        raise ValueError(f"{list(values)} is not in the order x0, y0, x1, y1")
    return box
