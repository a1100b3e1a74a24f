"""What the U-Net should predict for a labelled page."""

import torch
from torch import Tensor

from cropping.boxes import Box
from manuscripts.domain.analysis import Kind
from manuscripts.lab.training.features import EncodedPage
from saliency.training.unet import Example
from saliency.unet import MAP_CELLS_PER_PATCH

INITIALS_WEIGHT = 0.4


def painted(boxes: list[Box], height: int, width: int) -> Tensor:
    """The share of each cell that the boxes cover, with a gap between neighbours so that they stay two regions."""

    def covered(box: Box, margin: float) -> Tensor:
        rows, columns = torch.arange(height), torch.arange(width)
        down = (box.y1 * height + margin - rows).clamp(0, 1) - (box.y0 * height - margin - rows).clamp(0, 1)
        across = (box.x1 * width + margin - columns).clamp(0, 1) - (box.x0 * width - margin - columns).clamp(0, 1)
        return down[:, None] * across

    if not boxes:
        return torch.zeros(height, width)
    filled = torch.stack([covered(box, 0) for box in boxes]).amax(0)
    for number, box in enumerate(boxes):
        for other in boxes[:number]:
            if box.intersection(other).area < 0.15 * min(box.area, other.area):
                filled *= 1 - covered(box, 1.5) * covered(other, 1.5)
    return filled


def example_of(page: EncodedPage) -> Example:
    height, width = (side * MAP_CELLS_PER_PATCH for side in page.encoding.patches.shape[1:])
    maps = torch.stack([painted(page.pictures, height, width), painted(page.initials, height, width)])
    knows_pictures = page.boxed or page.kind != Kind.PICTURE
    # Initials beside a picture are mostly unboxed, so an empty map of them on such a page says nothing.
    knows_initials = page.boxed and (page.kind != Kind.PICTURE or bool(page.initials))
    weights = torch.tensor([knows_pictures, INITIALS_WEIGHT * knows_initials])
    return Example(page.encoding, maps, weights, list(Kind).index(page.kind))
