"""SigLIP 2's two towers, built from timm's parts. Both give vectors of length 1, in one space."""

from pathlib import Path
from typing import Any

import timm
import torch
from timm.layers import GELUTanh
from timm.layers.norm import LayerNorm
from timm.models.vision_transformer import Block
from torch import Tensor, nn
from torch.nn import functional

from saliency.siglip_weights import IMAGE_TOWER, TEXT_TOWER, TOKENS, WIDTH, tower_weights


def _load(network: nn.Module, tower: str, folder: Path | None) -> None:
    network.load_state_dict(tower_weights(tower, folder, "pt", torch.cat), assign=True)
    network.requires_grad_(False).eval()


class ImageTower(nn.Module):
    def __init__(self, folder: Path | None = None, half_type: torch.dtype | None = None) -> None:
        super().__init__()
        self.half_type = half_type
        with torch.device("meta"):
            self.transformer: Any = timm.create_model("vit_base_patch16_siglip_224", num_classes=0, act_layer=GELUTanh)
        _load(self.transformer, IMAGE_TOWER, folder)

    def forward(self, pixels: Tensor) -> Tensor:
        with torch.autocast(pixels.device.type, self.half_type, enabled=self.half_type is not None):
            return functional.normalize(self.transformer(pixels / 127.5 - 1).float())


class TextTower(nn.Module):
    """From the vectors of a text's tokens."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__()
        with torch.device("meta"):
            self.pos_embed = nn.Parameter(torch.empty(1, TOKENS, WIDTH))
            self.blocks = nn.Sequential(
                *(Block(WIDTH, 12, qkv_bias=True, act_layer=GELUTanh, norm_layer=LayerNorm) for _ in range(12))
            )
            self.norm, self.head = LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH)
        _load(self, TEXT_TOWER, folder)

    def forward(self, tokens: Tensor) -> Tensor:
        return functional.normalize(self.head(self.norm(self.blocks(tokens + self.pos_embed))[:, -1]))
