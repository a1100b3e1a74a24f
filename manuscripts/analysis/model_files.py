"""Where the models lie, and which version they are. Nothing here imports torch."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import cropping
import saliency
from manuscripts import analysis
from saliency.errors import ModelError
from saliency.trunk_file import SIGLIP, public_file
from saliency.weights_file import checking, load_settings

# Raise this when a change to the code alters what an analysis holds, so that stored ones count as stale.
ANALYSIS_REVISION = 4
SCREENER, JUDGE = "page-screener", "page-judge"


@dataclass(frozen=True)
class ModelChoice:
    folder: Path | None = None  # a folder written by `train`; None for the weights that ship
    trunk_folder: Path | None = None
    device: str = "auto"
    map: str = "unet"  # or "sam"
    pace: str = "balanced"  # or "thorough"
    precision: str = "auto"  # or "full" or "half"

    def folder_of(self, public_model: str) -> Path | None:
        return self.trunk_folder and self.trunk_folder / public_model

    def _file(self, package: ModuleType, name: str) -> Path:
        return (self.folder or Path(package.__path__[0], "weights")) / f"{name}.safetensors"

    @property
    def unet(self) -> Path:
        return self._file(saliency, "page-unet")

    def _own_or_shipped(self, package: ModuleType, name: str) -> Path:
        """A folder need not have the networks that go with any U-Net."""
        own = self._file(package, name)
        return own if own.exists() else ModelChoice()._file(package, name)

    @property
    def screener(self) -> Path:
        return self._own_or_shipped(saliency, SCREENER)

    @property
    def judge(self) -> Path:
        return self._own_or_shipped(analysis, JUDGE)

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
        return [self.unet, self.cropper, self.screener, self.judge, self.sam, self.photo_unet, self.photo_cropper]

    def fetch_trunk(self) -> Path:
        """Make sure that every weight for pages is on disk, so that a long job does not fail late."""
        self.version()
        with checking(self.unet):
            trunk = public_file(load_settings(self.unet)["trunk"], self.trunk_folder)
        public_file(SIGLIP, self.folder_of(SIGLIP))
        return trunk

    def version(self) -> str:
        """Of the model for pages."""
        digest = hashlib.sha256()
        for path in (self.unet, self.sam if self.map == "sam" else self.cropper, self.screener, self.judge):
            if not path.is_file():
                raise ModelError(f"The model's weights are missing: there is no {path}.")
            digest.update(path.read_bytes())
        return f"{ANALYSIS_REVISION}-{self.map}-{self.pace}-{digest.hexdigest()[:12]}"
