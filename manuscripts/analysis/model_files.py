"""Where the models lie, and which version they are. Nothing here imports torch."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from safetensors import SafetensorError, safe_open

import cropping
import saliency
from saliency.errors import ModelError
from saliency.trunk_file import trunk_file

# Raise this when a change to the code alters what an analysis holds, so that stored ones count as stale.
ANALYSIS_REVISION = 3


@dataclass(frozen=True)
class ModelChoice:
    folder: Path | None = None  # a folder written by `train`; None for the weights that ship
    trunk_folder: Path | None = None
    device: str = "auto"
    map: str = "unet"  # or "sam"
    pace: str = "balanced"  # or "quick" or "thorough"
    precision: str = "auto"  # or "full" or "half"

    @property
    def possible_pace(self) -> str:
        """The light network has no SAM, and a newly trained model has no light network until one is distilled."""
        return "thorough" if self.map == "sam" or (self.folder and not self.light.exists()) else self.pace

    def _file(self, package: ModuleType, name: str) -> Path:
        return (self.folder or Path(package.__path__[0], "weights")) / f"{name}.safetensors"

    @property
    def unet(self) -> Path:
        return self._file(saliency, "page-unet")

    @property
    def light(self) -> Path:
        return self._file(saliency, "page-light")

    @property
    def cropper(self) -> Path:
        return self._file(cropping, "page-cropper")

    @property
    def sam(self) -> Path:
        return self._file(saliency, "sam")

    @property
    def photo_unet(self) -> Path:
        return self._file(saliency, "photo-unet")

    @property
    def photo_cropper(self) -> Path:
        return self._file(cropping, "photo-cropper")

    def files(self) -> list[Path]:
        return [self.unet, self.cropper, self.sam, self.photo_unet, self.photo_cropper]

    def fetch_trunk(self) -> Path:
        """Make sure that every weight for pages is on disk, so that a long job does not fail late."""
        self.version()
        try:
            with safe_open(self.unet, "numpy") as file:
                name = json.loads(file.metadata()["settings"])["trunk"]
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{self.unet} is damaged, or holds the weights of another model.") from error
        return trunk_file(name, self.trunk_folder)

    def version(self) -> str:
        """Of the model for pages."""
        digest = hashlib.sha256()
        pace = self.possible_pace
        for path in (self.unet, self.sam if self.map == "sam" else self.cropper, *[self.light] * (pace != "thorough")):
            if not path.is_file():
                raise ModelError(f"The model's weights are missing: there is no {path}.")
            digest.update(path.read_bytes())
        return f"{ANALYSIS_REVISION}-{self.map}-{pace}-{digest.hexdigest()[:12]}"
