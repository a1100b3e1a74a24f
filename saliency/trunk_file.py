"""Finding the public trunk's weights, on disk or at Hugging Face."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from saliency.errors import ModelError

DEFAULT_TRUNK = "vit_small_patch14_reg4_dinov2.lvd142m"
ACTIVATION_TRUNK = "vgg16.tv_in1k"
LIGHT_ENCODER = "mobilenetv3_large_100.ra_in1k"
FILE_NAME = "model.safetensors"


def trunk_file(name: str, folder: Path | None = None) -> Path:
    """The weights of timm's model `name`: from `folder` if one is given, else downloaded once and cached."""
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
