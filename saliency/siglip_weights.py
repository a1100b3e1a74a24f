"""SigLIP 2's weights, under the names of the timm parts that its towers are built from."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from saliency.runtimes.interface import Array
from saliency.trunk_file import SIGLIP, public_file

SIDE, WIDTH, TOKENS = 224, 768, 64
IMAGE_TOWER, TEXT_TOWER = "vision_model.", "text_model."
TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"
TIMM_NAMES = {
    r"encoder\.layers": "blocks",
    "layer_norm(?=[12])": "norm",
    "self_attn.out_proj": "attn.proj",
    "embeddings.patch_embedding": "patch_embed.proj",
    "embeddings.position_embedding.weight": "pos_embed",
    "post_layernorm|final_layer_norm": "norm",
    "head.probe": "attn_pool.latent",
    "head.attention.out_proj": "attn_pool.proj",
    "head.layernorm": "attn_pool.norm",
    "head.mlp": "attn_pool.mlp",
}


def tower_weights(tower: str, folder: Path | None, framework: str, join: Callable[[list[Any]], Any]) -> dict[str, Any]:
    """Only this tower's part of the file is read. `join` is the framework's way to concatenate."""
    weights = {}
    with safe_open(public_file(SIGLIP, folder), framework) as file:
        for key in filter(lambda key: key.startswith(tower) and key != TOKEN_TABLE, file.keys()):
            name = key.removeprefix(tower)
            for pattern, ours in TIMM_NAMES.items():
                name = re.sub(pattern, ours, name)
            weights[name] = file.get_tensor(key)
    for name in [name for name in weights if "q_proj" in name]:
        parts = [weights.pop(name.replace("q_proj", f"{part}_proj")) for part in "qkv"]
        weights[name.replace("self_attn.q_proj", "attn.qkv")] = join(parts)
    for kind in ("weight", "bias"):
        if (joint := weights.pop(f"head.attention.in_proj_{kind}", None)) is not None:
            weights[f"attn_pool.q.{kind}"], weights[f"attn_pool.kv.{kind}"] = joint[:WIDTH], joint[WIDTH:]
    return weights | {"pos_embed": weights["pos_embed"][None]}


class Vocabulary:
    """Its table takes 0.8 GB, so only the rows that a text needs are read."""

    def __init__(self, folder: Path | None) -> None:
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(public_file(SIGLIP, folder, "tokenizer.json"))).compile()
        self.table = safe_open(public_file(SIGLIP, folder), "numpy").get_slice(TOKEN_TABLE)

    def vectors_of(self, texts: Sequence[str]) -> Array:
        ids = [list(self.tokenizer.encode(text.lower()).ids)[:TOKENS] for text in texts]
        return np.stack([np.concatenate([self.table[token : token + 1] for token in tokens]) for tokens in ids])
