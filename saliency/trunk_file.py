"""Finding the public trunk's weights, on disk or at Hugging Face."""

import hashlib
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from saliency.errors import ModelError

DEFAULT_TRUNK = "vit_small_patch14_reg4_dinov2.lvd142m"
ACTIVATION_TRUNK = "vgg16.tv_in1k"
LIGHT_ENCODER = "mobilenetv3_large_100.ra_in1k"
FILE_NAME = "model.safetensors"
# The files that the shipped weights were trained on. Any other would give wrong results without a sign.
SHA256 = {
    DEFAULT_TRUNK: "dca70548ecd7b03ffba6172c4db403014511b5ee6073f9fca72ba9e6e602a25d",
    ACTIVATION_TRUNK: "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
    LIGHT_ENCODER: "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85",
}


def trunk_file(name: str, folder: Path | None = None) -> Path:
    """The weights of timm's model `name`: from `folder` if one is given, else downloaded once and cached."""
    path = _find(name, folder)
    if name in SHA256 and _sha256(path, path.stat().st_mtime_ns) != SHA256[name]:
        raise ModelError(
            f"{path} is damaged, or does not hold the weights of {name}: its SHA-256 should be {SHA256[name]}. "
            "Delete it, and fetch it again."
        )
    return path


@cache
def _sha256(path: Path, changed_at: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _find(name: str, folder: Path | None) -> Path:
    repository = f"timm/{name}"
    origin = f"{FILE_NAME} from https://huggingface.co/{repository}"
    if folder is not None:
        if not (folder / FILE_NAME).is_file():
            raise ModelError(f"The trunk's weights are missing from {folder}. Put {origin} there.")
        return folder / FILE_NAME
    cached = try_to_load_from_cache(repository, FILE_NAME)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, FILE_NAME))
    except Exception as error:  # The hub passes on the errors of whichever HTTP client its version uses.
        raise ModelError(
            f"The trunk's weights could not be downloaded ({type(error).__name__}). "
            f"On a machine without internet, put {origin} in a folder and name it with --trunk-dir."
        ) from error
