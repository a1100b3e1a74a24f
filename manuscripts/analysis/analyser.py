"""Running the page model: the screener on every page, the U-Net on those that it passes, then the judge."""

from collections.abc import Sequence

from PIL import Image

from cropping.regions import GAZE_THRESHOLD
from manuscripts.analysis.interface import AnalysedPage, JudgedPage
from manuscripts.analysis.judge import Judge
from manuscripts.analysis.judge_head import load_head
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.networks.loading import Networks
from manuscripts.analysis.postprocessing import Postprocessor, Reading, Screened
from manuscripts.domain.analysis import PICTURE_EMBEDDER, PLAIN, Analysis, Embedding, Kind
from saliency.inputs import SCREENER_PATCH, TRUNK_PATCH, outputs_for
from saliency.runtimes.interface import CORES, Array
from saliency.weights_file import load_settings


def _by_kind(chances: Array) -> dict[Kind, float]:
    return dict(zip(Kind, chances.tolist(), strict=True))


class Analyser:
    """Safe to share between threads. `threads` is how many cores each call may use."""

    def __init__(self, model: ModelChoice, threads: int = CORES) -> None:
        self.model, self.networks = model, Networks(model, threads)
        self.settles_at = load_settings(model.screener)["threshold"]
        if model.map == "sam":
            self.postprocessor = Postprocessor(model.version(), GAZE_THRESHOLD, None)
        else:
            threshold = load_settings(model.cropper)["threshold"]
            self.postprocessor = Postprocessor(model.version(), threshold, self.networks.crop)
        self._judge = Judge(self.networks, load_head(model.judge))

    def analyse(self, images: Sequence[Image.Image]) -> list[AnalysedPage]:
        screened = [
            Screened(_by_kind(chances), float(title_page), embedding)
            for chances, title_page, embedding in outputs_for(images, SCREENER_PATCH, self.networks.screen)
        ]
        passed = [number for number, page in enumerate(screened) if not self._is_settled(page)]
        found = outputs_for([images[number] for number in passed], TRUNK_PATCH, self.networks.read)
        readings = {
            number: Reading(maps, _by_kind(chances), features)
            for number, (chances, maps, features) in zip(passed, found, strict=True)
        }
        return [
            self.postprocessor.analysis_of(image, screened[number], readings.get(number))
            for number, image in enumerate(images)
        ]

    def judge(self, image: Image.Image, analysis: Analysis) -> JudgedPage:
        return self._judge.judge(image, analysis)

    def embed(self, view: Image.Image) -> Embedding:
        return Embedding.of(PICTURE_EMBEDDER, self._judge.embed([view])[0])

    def _is_settled(self, page: Screened) -> bool:
        plain = max(page.chances[kind] for kind in PLAIN)
        return self.model.pace != "thorough" and self.model.map != "sam" and plain >= self.settles_at
