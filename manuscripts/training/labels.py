"""Checks on label files. A misspelt word or a box in pixels would otherwise train a wrong model in silence."""

from collections.abc import Sequence

from cropping.boxes import Box

OVERHANG = 0.1  # people draw boxes a little past the edge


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
