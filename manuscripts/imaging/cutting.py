"""Parts of images."""

from PIL import Image

from cropping.boxes import WHOLE, Box


def cut(image: Image.Image, box: Box) -> Image.Image:
    """Not by `crop`, which refuses parts that are over Pillow's limit on pixels."""
    left, top, right, bottom = edges = box.pixels(image.size)
    return image if box == WHOLE else image.resize((right - left, bottom - top), Image.Resampling.NEAREST, edges)


def side_showing(box: Box, side: int) -> int:
    """How long a whole image must be for `box` to be about `side` long, within what is reasonable to decode."""
    return min(5 * side, round(side / max(box.width, box.height, 0.01)))
