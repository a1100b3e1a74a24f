"""Colours, paper and grain."""

from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Colour = tuple[int, int, int]
Size = tuple[int, int]

PIGMENTS: list[Colour] = [(176, 48, 38), (38, 68, 146), (204, 158, 58), (62, 116, 74), (196, 112, 128), (112, 62, 124)]
INK: Colour = (58, 40, 28)


def varied(colour: Colour, random: Random, amount: int = 20) -> Colour:
    red, green, blue = (min(255, max(0, channel + random.randint(-amount, amount))) for channel in colour)
    return red, green, blue


def pigment(random: Random) -> Colour:
    return varied(random.choice(PIGMENTS), random)


def clouds(size: Size, cells: int, random: Random) -> NDArray[np.float32]:
    """Smooth noise, about `cells` blotches across, with a spread near 1."""
    noise = np.random.default_rng(random.getrandbits(32)).standard_normal((cells, cells), dtype=np.float32)
    return np.asarray(Image.fromarray(noise).resize(size, Image.Resampling.BICUBIC))


def weathered(image: Image.Image, random: Random, amount: float = 0.025) -> Image.Image:
    shade = sum(clouds(image.size, cells, random) for cells in (4, 20, 90, 300))
    pixels = np.asarray(image) * (1 + amount * np.asarray(shade) / 2)[..., None]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def parchment(size: Size, random: Random) -> Image.Image:
    return weathered(Image.new("RGB", size, varied((234, 220, 192), random, 2)), random)
