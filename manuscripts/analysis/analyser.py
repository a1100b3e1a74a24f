"""Running the page model: each page gets closer and costlier looks until one settles it."""

from collections.abc import Callable, Collection, Sequence

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from cropping.regression import Cropper, CropperSettings
from manuscripts.analysis.interface import AnalysedPage
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.postprocessing import Postprocessor, Reading, seems_junk
from manuscripts.analysis.second_look import confirms_junk, is_plain_text, needs_second_look
from manuscripts.domain.analysis import Kind
from saliency.devices import Batches, choose_device, number_type, run_on
from saliency.gaze.sam import Sam, SamSettings
from saliency.inputs import FULL, GLANCE, Scale
from saliency.light.network import LIGHT_PATCH, SKIM_PATCH, LightNetwork, LightSettings
from saliency.trunk import Encoding, Trunk
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network

SKIM, LIGHT = Scale(SKIM_PATCH), Scale(LIGHT_PATCH)
SKIM_BATCH = 16


def _chances(class_logits: Tensor) -> list[dict[Kind, float]]:
    return [dict(zip(Kind, row, strict=True)) for row in class_logits.softmax(1).tolist()]


def _skims(class_logits: Tensor, summaries: Tensor) -> list[Reading]:
    """A skim settles only plain text, whose maps are empty."""
    pages = zip(_chances(class_logits), functional.normalize(summaries).cpu(), strict=True)
    return [Reading(torch.zeros(2, 1, 1), chances, torch.empty(0), summary, light=True) for chances, summary in pages]


class Analyser:
    """Safe to share between threads."""

    def __init__(self, model: ModelChoice) -> None:
        self.pace, self.device = model.possible_pace, choose_device(model.device)
        self.batches, self.skim_batches = Batches(self.device), Batches(self.device, SKIM_BATCH)
        run_on(self.device, lambda: self._load_networks(model))
        self.cropper = load_network(model.cropper, Cropper, CropperSettings)
        self.postprocessor = Postprocessor(model.version(), None if self.sam else self.cropper)

    def _load_networks(self, model: ModelChoice) -> None:
        numbers = number_type(self.device, model.precision)
        self.unet = load_network(model.unet, UNet, UNetSettings).to(self.device)
        self.sam = load_network(model.sam, Sam, SamSettings).to(self.device) if model.map == "sam" else None
        settings = self.unet.settings
        self.trunk = Trunk(settings.trunk, settings.taps, model.trunk_folder, numbers).to(self.device)
        self.light = None
        if self.pace != "thorough":
            self.light = load_network(model.light, LightNetwork, LightSettings).for_inference().to(self.device)

    @torch.inference_mode()
    def analyse(self, images: Sequence[Image.Image], from_hosts: Collection[int] = ()) -> list[AnalysedPage]:
        """`from_hosts` are positions in `images`. A host is slow, which leaves time for more second looks."""

        def read(
            numbers: Sequence[int], scale: Scale, network: Callable[[Tensor], list[Reading]]
        ) -> dict[int, Reading]:
            batches = self.skim_batches if scale == SKIM else self.batches
            return dict(zip(numbers, batches.run([images[n] for n in numbers], scale, network), strict=True))

        def accurately(pixels: Tensor) -> list[Reading]:
            return self._readings(self.trunk(pixels), self.unet)

        readings: dict[int, Reading] = {}
        left = list(range(len(images)))
        if light := self.light:
            unhurried = from_hosts if self.pace == "balanced" else ()
            readings = read([n for n in left if n not in unhurried], SKIM, lambda pixels: _skims(*light.skim(pixels)))
            left = [n for n in left if n in unhurried or not is_plain_text(readings[n])]
            readings |= read(left, LIGHT, lambda pixels: self._readings(light(pixels), light.unet))
            left = [n for n in left if needs_second_look(readings[n], n in unhurried)]
            glances = read([n for n in left if seems_junk(readings[n].chances)], GLANCE, accurately)
            readings |= glances
            left = [n for n in left if not (n in glances and confirms_junk(glances[n]))]
        readings |= read(left, FULL, accurately)
        return [self.postprocessor.analysis_of(image, readings[n]) for n, image in enumerate(images)]

    @torch.inference_mode()
    def decode(self, image: Image.Image, encoding: Encoding) -> AnalysedPage:
        """The accurate analysis, from an encoding that is already at hand."""
        return self.postprocessor.analysis_of(image, self._readings(encoding, self.unet)[0])

    def _readings(self, encoding: Encoding, unet: UNet) -> list[Reading]:
        prediction = unet(encoding)
        maps = prediction.map_logits.sigmoid()
        if self.sam:
            maps[:, 0] = self.sam(encoding, maps.shape[2:])
        # The rest is many small steps, so it is done on the CPU after one copy for the batch.
        chances = _chances(prediction.class_logits)
        outputs = maps.cpu(), chances, prediction.features.cpu(), functional.normalize(encoding.summary.float()).cpu()
        return [Reading(*page, light=unet is not self.unet) for page in zip(*outputs, strict=True)]
