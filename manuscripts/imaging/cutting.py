"""Parts of images."""

from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.domain.limits import WORKING_SIDE


def cut(image: Image.Image, box: Box) -> Image.Image:
    """Not by `crop`, which refuses parts that are over Pillow's limit on pixels."""
    left, top, right, bottom = edges = box.pixels(image.size)
    return image if box == WHOLE else image.resize((right - left, bottom - top), Image.Resampling.NEAREST, edges)


def turned(image: Image.Image, degrees: int) -> Image.Image:
    """Clockwise."""
    return image.rotate(-degrees, expand=True) if degrees else image


def length_of(box: Box, size: tuple[int, int]) -> float:
    """Its longer side in pixels."""
    return max(box.width * size[0], box.height * size[1], 1)


def reduced(image: Image.Image, side: int) -> Image.Image:
    scale = side / max(image.size)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2) if scale < 1 else image


def resampling_for(side: int) -> Image.Resampling:
    """Hamming's filter takes half the time, and every page needs a working image; crops get the sharper one."""
    return Image.Resampling.HAMMING if side <= WORKING_SIDE else Image.Resampling.LANCZOS
