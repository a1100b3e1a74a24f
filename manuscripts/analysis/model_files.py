"""Where a page model lies, and which version it is. Nothing here imports torch."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open

import cropping
import saliency
from saliency.errors import ModelError
from saliency.trunk_file import trunk_file

UNET_FILE = "page-unet.safetensors"
CROPPER_FILE = "page-cropper.safetensors"
# Raise this when a change to the code alters what an analysis holds, so that stored ones count as stale.
ANALYSIS_REVISION = 1


@dataclass(frozen=True)
class ModelChoice:
    folder: Path | None = None  # a folder written by `train`; None for the weights that ship
    trunk_folder: Path | None = None
    device: str = "auto"

    @property
    def unet(self) -> Path:
        return (self.folder or Path(saliency.__file__).with_name("weights")) / UNET_FILE

    @property
    def cropper(self) -> Path:
        return (self.folder or Path(cropping.__file__).with_name("weights")) / CROPPER_FILE

    def fetch_trunk(self) -> Path:
        """Make sure that every weight is on disk, so that a long job does not fail late."""
        self.version()
        try:
            with safe_open(self.unet, "numpy") as file:
                name = json.loads(file.metadata()["settings"])["trunk"]
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{self.unet} is damaged, or holds the weights of another model.") from error
        return trunk_file(name, self.trunk_folder)

    def version(self) -> str:
        digest = hashlib.sha256()
        for path in (self.unet, self.cropper):
            if not path.is_file():
                raise ModelError(f"The model's weights are missing: there is no {path}.")
            digest.update(path.read_bytes())
        return f"{ANALYSIS_REVISION}-{digest.hexdigest()[:12]}"
