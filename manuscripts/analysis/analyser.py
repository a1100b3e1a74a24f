"""Running the page model: the screener on every page, the U-Net on those that it passes, then the judge."""

import threading
from collections.abc import Sequence

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from cropping.regression import Cropper, CropperSettings
from manuscripts.analysis.interface import AnalysedPage, JudgedPage
from manuscripts.analysis.judge import Judge
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.postprocessing import Postprocessor, Reading, Screened, packed
from manuscripts.domain.analysis import PICTURE_EMBEDDER, PLAIN, Analysis, Embedding, Kind
from saliency.devices import Batches, choose_device, number_type, run_on
from saliency.gaze.sam import Sam, SamSettings
from saliency.inputs import FULL
from saliency.screener import SCREENER_SCALE, Screener, ScreenerSettings
from saliency.trunk import Encoding, Trunk
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network

SCREENER_BATCH = 8


def _chances(class_logits: Tensor) -> list[dict[Kind, float]]:
    return [dict(zip(Kind, row, strict=True)) for row in class_logits.softmax(1).tolist()]


class Analyser:
    """Safe to share between threads."""

    def __init__(self, model: ModelChoice) -> None:
        self.model, self.device = model, choose_device(model.device)
        self.batches, self.screener_batches = Batches(self.device), Batches(self.device, SCREENER_BATCH)
        run_on(self.device, self._load_networks)
        self.cropper = load_network(model.cropper, Cropper, CropperSettings)
        self.postprocessor = Postprocessor(model.version(), None if self.sam else self.cropper)
        self._judge: Judge | None = None
        self._loading = threading.Lock()

    def _load_networks(self) -> None:
        model, numbers = self.model, number_type(self.device, self.model.precision)
        self.unet = load_network(model.unet, UNet, UNetSettings).to(self.device)
        self.sam = load_network(model.sam, Sam, SamSettings).to(self.device) if model.map == "sam" else None
        self.trunk = Trunk(self.unet.settings.trunk, self.unet.settings.taps, model.trunk_folder, numbers).to(
            self.device
        )
        self.screener = load_network(model.screener, Screener, ScreenerSettings).for_inference().to(self.device)

    @torch.inference_mode()
    def analyse(self, images: Sequence[Image.Image]) -> list[AnalysedPage]:
        screened = self.screener_batches.run(images, SCREENER_SCALE, self._screened)
        passed = [number for number, page in enumerate(screened) if not self._is_settled(page)]
        found = self.batches.run(
            [images[number] for number in passed], FULL, lambda pixels: self._readings(self.trunk(pixels))
        )
        readings = dict(zip(passed, found, strict=True))
        return [
            self.postprocessor.analysis_of(image, screened[number], readings.get(number))
            for number, image in enumerate(images)
        ]

    def _loaded_judge(self) -> Judge:
        with self._loading:  # A book without pictures never needs it.
            self._judge = self._judge or Judge(self.model, self.device)
        return self._judge

    def judge(self, image: Image.Image, analysis: Analysis) -> JudgedPage:
        return self._loaded_judge().judge(image, analysis)

    def embed(self, view: Image.Image) -> Embedding:
        return Embedding(PICTURE_EMBEDDER, packed(self._loaded_judge().embed([view])[0]))

    @torch.inference_mode()
    def decode(self, image: Image.Image, encoding: Encoding) -> AnalysedPage:
        """The U-Net's analysis, from an encoding that is already at hand."""
        [screened] = self.screener_batches.run([image], SCREENER_SCALE, self._screened)
        return self.postprocessor.analysis_of(image, screened, self._readings(encoding)[0])

    def _is_settled(self, page: Screened) -> bool:
        plain = max(page.chances[kind] for kind in PLAIN)
        return self.model.pace != "thorough" and not self.sam and plain >= self.screener.settings.threshold

    def _screened(self, pixels: Tensor) -> list[Screened]:
        found = self.screener(pixels)
        outputs = (
            _chances(found.class_logits),
            found.title_logits.sigmoid().tolist(),
            functional.normalize(found.embeddings).cpu(),
        )
        return [Screened(*page) for page in zip(*outputs, strict=True)]

    def _readings(self, encoding: Encoding) -> list[Reading]:
        prediction = self.unet(encoding)
        maps = prediction.map_logits.sigmoid()
        if self.sam:
            maps[:, 0] = self.sam(encoding, maps.shape[2:])
        # The rest is many small steps, so it is done on the CPU after one copy for the batch.
        outputs = maps.cpu(), _chances(prediction.class_logits), prediction.features.cpu()
        return [Reading(*page) for page in zip(*outputs, strict=True)]
