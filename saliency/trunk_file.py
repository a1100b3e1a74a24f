"""Finding the public models' weights, on disk or at Hugging Face."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

from saliency.errors import ModelError

DEFAULT_TRUNK = "vit_small_patch14_reg4_dinov2.lvd142m"
ACTIVATION_TRUNK = "vgg16.tv_in1k"
SCREENER_ENCODER = "mobilenetv3_large_100.ra_in1k"
SIGLIP = "siglip2-base-patch16-224"
WEIGHTS = "model.safetensors"
# The files that the shipped weights were trained on. Any other would give wrong results without a sign.
SHA256 = {
    (DEFAULT_TRUNK, WEIGHTS): "dca70548ecd7b03ffba6172c4db403014511b5ee6073f9fca72ba9e6e602a25d",
    (ACTIVATION_TRUNK, WEIGHTS): "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8",
    (SCREENER_ENCODER, WEIGHTS): "f425af34cc1cead2b5d6211f789a1f30b94835dc32f9c0fcc5a916e4fd2dde85",
    (SIGLIP, WEIGHTS): "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    (SIGLIP, "tokenizer.json"): "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
}


def public_file(name: str, folder: Path | None = None, file_name: str = WEIGHTS) -> Path:
    """A file of the public model `name`: from `folder` if one is given, else downloaded once and cached."""
    path, wanted = _find(name, folder, file_name), SHA256.get((name, file_name))
    if wanted and not _has_digest(path, wanted):
        raise ModelError(
            f"{path} is damaged, or does not hold the weights of {name}: its SHA-256 should be {wanted}. "
            "Delete it, and fetch it again."
        )
    return path


def _has_digest(path: Path, wanted: str) -> bool:
    """Reading 1.5 GB takes seconds, so a file that has passed is noted, and is read again only once it changes."""
    status = path.stat()
    state = f"{wanted}-{status.st_ino}-{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
    note = Path(constants.HF_ASSETS_CACHE, "frontispiece", state)
    with suppress(OSError):
        if note.exists():
            return True
    if _sha256(path, state) != wanted:
        return False
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.touch()
    return True


@cache
def _sha256(path: Path, state: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _find(name: str, folder: Path | None, file_name: str) -> Path:
    repository = f"{'google' if name == SIGLIP else 'timm'}/{name}"
    origin = f"{file_name} from https://huggingface.co/{repository}"
    if folder is not None:
        if not (folder / file_name).is_file():
            raise ModelError(f"The weights of {name} are missing from {folder}. Put {origin} there.")
        return folder / file_name
    cached = try_to_load_from_cache(repository, file_name)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, file_name))
    except Exception as error:  # The hub passes on the errors of whichever HTTP client its version uses.
        place = f"a folder called {name} inside" if name != DEFAULT_TRUNK else "a folder, which is then"
        raise ModelError(
            f"The weights of {name} could not be downloaded ({type(error).__name__}). "
            f"On a machine without internet, put {origin} in {place} the one that --trunk-dir names."
        ) from error
