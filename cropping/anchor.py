"""Lu et al.'s soft binarisation, anchor layer and margin encoding. Boxes are rows of x0, y0, x1, y1."""

import torch
from torch import Tensor

EMPTY_MAP_ANCHOR = (0.15, 0.15, 0.85, 0.85)
SMALLEST_ANCHOR_SHARE = 0.2


def soft_binarise(saliency: Tensor, sigma: float) -> Tensor:
    return saliency**2 / (saliency**2 + sigma**2)


def anchor_boxes(maps: Tensor, gamma: float) -> Tensor:
    """Each map's centre of mass plus and minus `gamma` standard deviations, clipped. Differentiable."""
    mass = maps.sum((1, 2))
    lows, highs = [], []
    for profile in (maps.sum(1), maps.sum(2)):
        cells = profile.shape[1]
        positions = (torch.arange(cells, device=maps.device, dtype=maps.dtype) + 0.5) / cells
        weights = profile / mass.clamp(min=1e-6)[:, None]
        centre = (weights * positions).sum(1)
        # A cell has a width of its own, so a single salient cell still gives a box.
        variance = (weights * (positions - centre[:, None]) ** 2).sum(1) + 1 / (12 * cells**2)
        lows.append(centre - gamma * variance.sqrt())
        highs.append(centre + gamma * variance.sqrt())
    anchors = torch.stack(lows + highs, dim=1).clamp(0, 1)
    return torch.where(mass[:, None] > 1e-6, anchors, anchors.new_tensor(EMPTY_MAP_ANCHOR))


def encode_margins(anchors: Tensor, crops: Tensor) -> Tensor:
    """Left, top, right and bottom margins as fractions of the crop; negative where the anchor sticks out."""
    sides = crops[:, 2:] - crops[:, :2]
    return torch.cat([(anchors[:, :2] - crops[:, :2]) / sides, (crops[:, 2:] - anchors[:, 2:]) / sides], dim=1)


def decode_margins(anchors: Tensor, margins: Tensor) -> Tensor:
    anchor_share = (1 - margins[:, :2] - margins[:, 2:]).clamp(min=SMALLEST_ANCHOR_SHARE)
    sides = (anchors[:, 2:] - anchors[:, :2]) / anchor_share
    corner = anchors[:, :2] - margins[:, :2] * sides
    return torch.cat([corner, corner + sides], dim=1)
