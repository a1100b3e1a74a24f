"""Lu et al.'s regression: from a map and the features under its anchor to a crop."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from cropping.anchor import anchor_boxes, decode_margins, soft_binarise


@dataclass(frozen=True)
class CropperSettings:
    threshold: float = 0.45  # where a map is cut into regions
    sigma: float = 0.3
    gamma: float = 1.8  # a filled box spans 1.73 standard deviations each way
    context: float = 1.6  # the pooled window, as a multiple of the anchor
    grid: int = 7
    feature_width: int = 96
    pooled_width: int = 32
    dense_widths: tuple[int, int] = (256, 128)
    dropout: float = 0.2
    sees_anchor: bool = True  # whether the dense layers are told where in the image the anchor lies


def pool_window(features: Tensor, windows: Tensor, cells: int) -> Tensor:
    """RoI pooling by bilinear sampling, so that gradients reach the window. Beyond the image lie zeros."""
    centres, sides = (windows[:, :2] + windows[:, 2:]) - 1, windows[:, 2:] - windows[:, :2]
    transform = torch.cat([torch.diag_embed(sides), centres[..., None]], dim=2)
    grid = functional.affine_grid(transform, [windows.shape[0], 1, cells, cells], align_corners=False)
    return functional.grid_sample(features, grid, align_corners=False)


class Cropper(nn.Module):
    def __init__(self, settings: CropperSettings) -> None:
        super().__init__()
        self.settings = settings
        width, (first, second) = settings.pooled_width, settings.dense_widths
        self.narrow = nn.Conv2d(settings.feature_width, width, 1)
        self.outline = nn.Conv2d(3, width, 4, stride=4)
        self.mix = nn.Sequential(nn.ReLU(), nn.Conv2d(width, width, 3, padding=1), nn.ReLU(), nn.Flatten())
        self.dense = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(width * settings.grid**2 + 4, first),
            nn.ReLU(),
            nn.Linear(first, second),
            nn.ReLU(),
        )
        self.to_margins = nn.Linear(second, 4)
        # Untrained, the crop is the anchor.
        nn.init.zeros_(self.to_margins.weight)
        nn.init.zeros_(self.to_margins.bias)

    def anchors(self, maps: Tensor, masks: Tensor) -> Tensor:
        return anchor_boxes(soft_binarise(maps * masks, self.settings.sigma), self.settings.gamma)

    def pool(self, features: Tensor, maps: Tensor, masks: Tensor, anchors: Tensor) -> tuple[Tensor, Tensor]:
        """The features round each anchor, and more finely its own region, the others, and the image's extent."""
        grid = self.settings.grid
        reach = (anchors[:, 2:] - anchors[:, :2]) * (self.settings.context - 1) / 2
        windows = anchors + torch.cat([-reach, reach], dim=1)
        outlines = torch.stack([maps * masks, maps * (1 - masks), torch.ones_like(maps)], dim=1)
        return functional.avg_pool2d(pool_window(features, windows, 2 * grid), 2), pool_window(
            outlines, windows, 4 * grid
        )

    def margins(self, features: Tensor, outlines: Tensor, anchors: Tensor) -> Tensor:
        mixed = self.mix(self.narrow(features) + self.outline(outlines))
        margins: Tensor = self.to_margins(self.dense(torch.cat([mixed, anchors * self.settings.sees_anchor], dim=1)))
        return margins

    def forward(self, features: Tensor, maps: Tensor, masks: Tensor) -> Tensor:
        """A crop for each mask, given the features and the map of the image that it lies on."""
        anchors = self.anchors(maps, masks)
        margins = self.margins(*self.pool(features, maps, masks, anchors), anchors)
        return decode_margins(anchors, margins).clamp(0, 1)
