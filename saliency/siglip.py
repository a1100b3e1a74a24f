"""SigLIP 2's two towers, built from timm's parts. Both give vectors of length 1, in one space."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from PIL import Image
from safetensors import SafetensorError, safe_open
from timm.layers import GELUTanh
from timm.layers.norm import LayerNorm
from timm.models.vision_transformer import Block
from torch import Tensor, nn
from torch.nn import functional

from saliency.errors import ModelError
from saliency.quantisation import quantise
from saliency.trunk_file import SIGLIP, public_file

SIDE, WIDTH, TOKENS = 224, 768, 64
TIMM_NAMES = {
    r"encoder\.layers": "blocks",
    "layer_norm(?=[12])": "norm",
    "self_attn.out_proj": "attn.proj",
    "embeddings.patch_embedding": "patch_embed.proj",
    "embeddings.position_embedding.weight": "pos_embed",
    "embeddings.token_embedding": "tokens",
    "post_layernorm|final_layer_norm": "norm",
    "head.probe": "attn_pool.latent",
    "head.attention.out_proj": "attn_pool.proj",
    "head.layernorm": "attn_pool.norm",
    "head.mlp": "attn_pool.mlp",
}


def _load(network: nn.Module, tower: str, folder: Path | None) -> None:
    """Only this tower's part of the file is read."""
    path, weights = public_file(SIGLIP, folder), {}
    try:
        with safe_open(path, "pt") as file:
            for key in filter(lambda key: key.startswith(tower), file.keys()):
                name = key.removeprefix(tower)
                for pattern, ours in TIMM_NAMES.items():
                    name = re.sub(pattern, ours, name)
                weights[name] = file.get_tensor(key)
        for name in [name for name in weights if "q_proj" in name]:
            parts = [weights.pop(name.replace("q_proj", f"{part}_proj")) for part in "qkv"]
            weights[name.replace("self_attn.q_proj", "attn.qkv")] = torch.cat(parts)
        for kind in ("weight", "bias"):
            if (joint := weights.pop(f"head.attention.in_proj_{kind}", None)) is not None:
                weights[f"attn_pool.q.{kind}"], weights[f"attn_pool.kv.{kind}"] = joint[:WIDTH], joint[WIDTH:]
        network.load_state_dict(weights | {"pos_embed": weights["pos_embed"][None]}, assign=True)
    except (SafetensorError, RuntimeError, KeyError) as error:
        raise ModelError(f"{path} is damaged, or does not hold the weights of {SIGLIP}.") from error
    network.requires_grad_(False).eval()


def squashed(images: Sequence[Image.Image]) -> Tensor:
    squares = np.stack([np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BICUBIC)) for image in images])
    return torch.from_numpy(squares).permute(0, 3, 1, 2)


class ImageTower(nn.Module):
    def __init__(self, folder: Path | None = None, numbers: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.half_type = numbers if numbers in (torch.float16, torch.bfloat16) else None
        with torch.device("meta"):
            self.transformer: Any = timm.create_model("vit_base_patch16_siglip_224", num_classes=0, act_layer=GELUTanh)
        _load(self.transformer, "vision_model.", folder)
        if numbers == torch.int8:
            # In integers, each block's last layer would move a vector as far as another impression of a woodcut does.
            quantise(self.transformer.get_submodule("blocks"), but="fc2")
            for parameter in self.parameters():  # The few that are left would keep the whole file in memory.
                parameter.data = parameter.data.clone()

    def forward(self, pixels: Tensor) -> Tensor:
        with torch.autocast(pixels.device.type, self.half_type, enabled=self.half_type is not None):
            return functional.normalize(self.transformer(pixels / 127.5 - 1).float())


class TextTower(nn.Module):
    def __init__(self, folder: Path | None = None) -> None:
        from tokenizers import Tokenizer

        super().__init__()
        self.tokenizer = Tokenizer.from_file(str(public_file(SIGLIP, folder, "tokenizer.json"))).compile()
        with torch.device("meta"):
            self.tokens, self.pos_embed = nn.Embedding(256_000, WIDTH), nn.Parameter(torch.empty(1, TOKENS, WIDTH))
            self.blocks = nn.Sequential(
                *(Block(WIDTH, 12, qkv_bias=True, act_layer=GELUTanh, norm_layer=LayerNorm) for _ in range(12))
            )
            self.norm, self.head = LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH)
        _load(self, "text_model.", folder)

    def forward(self, texts: Sequence[str]) -> Tensor:
        ids = torch.tensor([list(self.tokenizer.encode(text.lower()).ids)[:TOKENS] for text in texts])
        return functional.normalize(self.head(self.norm(self.blocks(self.tokens(ids) + self.pos_embed))[:, -1]))
