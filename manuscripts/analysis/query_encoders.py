"""Words and images as vectors in the pictures' space. Each tower is loaded once in a process."""

from collections.abc import Sequence
from functools import cache

from PIL import Image

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.networks.loading import Networks
from manuscripts.domain.analysis import PICTURE_EMBEDDER, Embedding
from saliency.inputs import squashed
from saliency.runtimes.interface import CORES
from saliency.siglip_weights import SIDE, Vocabulary
from saliency.trunk_file import SIGLIP

_vocabulary = cache(Vocabulary)


@cache
def _networks(model: ModelChoice) -> Networks:
    return Networks(ModelChoice(trunk_folder=model.trunk_folder, device="cpu", precision=model.precision), CORES)


def encode_words(model: ModelChoice, texts: Sequence[str]) -> list[Embedding]:
    vocabulary, tower = _vocabulary(model.folder_of(SIGLIP)), _networks(model).embed_text
    return [Embedding.of(PICTURE_EMBEDDER, tower(vocabulary.vectors_of([text]))[0][0]) for text in texts]


def encode_view(model: ModelChoice, view: Image.Image) -> Embedding:
    return Embedding.of(PICTURE_EMBEDDER, _networks(model).embed(squashed([view], SIDE))[0][0])
