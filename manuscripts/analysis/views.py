"""What the judge is shown of a picture, and of a page."""

from PIL import Image

from cropping.boxes import Box
from manuscripts.analysis.appearance import leaf_box
from manuscripts.imaging.cutting import cut, turned

CONTEXT = 0.08  # of each side. With it, a whole picture has a margin round it, and a fragment runs off the edge.


def view_of(page: Image.Image, box: Box, rotation: int = 0) -> Image.Image:
    across, down = CONTEXT * box.width, CONTEXT * box.height
    left, top = round((box.x0 - across) * page.width), round((box.y0 - down) * page.height)
    size = round((box.width + 2 * across) * page.width), round((box.height + 2 * down) * page.height)
    view = Image.new("RGB", (max(1, size[0]), max(1, size[1])), "grey")
    view.paste(page, (-left, -top))
    return turned(view, rotation)


def leaf_of(page: Image.Image) -> Image.Image:
    return cut(page, leaf_box(page))
