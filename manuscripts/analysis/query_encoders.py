"""Words and images as vectors in the pictures' space. Each tower is loaded once in a process."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from PIL import Image

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.postprocessing import packed
from manuscripts.domain.analysis import PICTURE_EMBEDDER, Embedding
from saliency.devices import number_type
from saliency.siglip import ImageTower, TextTower, squashed
from saliency.trunk_file import SIGLIP

TEXTS_AT_ONCE = 8

_text_tower = cache(TextTower)


@cache
def _image_tower(folder: Path | None, precision: str) -> ImageTower:
    return ImageTower(folder, number_type(torch.device("cpu"), precision))


@torch.inference_mode()
def encode_words(model: ModelChoice, texts: Sequence[str]) -> list[Embedding]:
    tower, starts = _text_tower(model.folder_of(SIGLIP)), range(0, len(texts), TEXTS_AT_ONCE)
    vectors = (vector for start in starts for vector in tower(texts[start : start + TEXTS_AT_ONCE]))
    return [Embedding(PICTURE_EMBEDDER, packed(vector)) for vector in vectors]


@torch.inference_mode()
def encode_view(model: ModelChoice, view: Image.Image) -> Embedding:
    tower = _image_tower(model.folder_of(SIGLIP), model.precision)
    return Embedding(PICTURE_EMBEDDER, packed(tower(squashed([view]))[0]))
