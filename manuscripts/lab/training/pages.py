"""Training the page model: the U-Net, the cropper on its maps, and the screener.

It has two stages. The first never sees a third of the books, so that thresholds and the score can be set on its errors.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

import torch

from cropping.regression import Cropper, CropperSettings
from cropping.training import PooledRegions, pool_boxed_regions, train_cropper
from manuscripts.analysis.model_files import SCREENER, ModelChoice
from manuscripts.domain.errors import FrontispieceError
from manuscripts.lab.training.composing.recipes import training_page
from manuscripts.lab.training.corpus import Corpus, Entry, LabelledPage, folds_of
from manuscripts.lab.training.features import EncodedPage, encode_pages
from manuscripts.lab.training.plan import Plan
from manuscripts.lab.training.screening import composed_lessons, real_lessons, set_threshold, starting_screener
from manuscripts.lab.training.targets import example_of
from saliency.runtimes.devices import choose_device, half_type
from saliency.training.screener import train_screener
from saliency.training.unet import same_shape_batches, stacked, train_unet
from saliency.trunk import Trunk
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network, save_network

CROPPER_PASSES = 2
FOLDS, HELD_OUT_FOLD, HELD_OUT_REPEATS = 3, 1, 4


@torch.no_grad()
def pool_regions(unet: UNet, cropper: Cropper, pages: list[EncodedPage], seed: int) -> list[PooledRegions]:
    """Dropout stays on: the U-Net knows these pages too well, and the cropper must meet maps with faults."""
    torch.manual_seed(seed)
    unet.train()
    device = next(unet.parameters()).device
    boxed = [page for page in pages if page.pictures] * CROPPER_PASSES
    pooled = []
    for batch in same_shape_batches([page.encoding for page in boxed], Random(seed)):
        prediction = unet(stacked([boxed[position].encoding for position in batch], device))
        for position, features, logits in zip(batch, prediction.features, prediction.map_logits, strict=True):
            if regions := pool_boxed_regions(cropper, features, logits[0].sigmoid(), boxed[position].pictures):
                pooled.append(regions)
    unet.eval()
    return pooled


class PageTraining:
    def __init__(self, plan: Plan, entries: list[Entry], start: ModelChoice, work: Path, report: Callable[[str], None]):
        self.plan, self.entries, self.start, self.work, self.report = plan, entries, start, work, report
        self.device, folds = choose_device(start.device), folds_of(entries, FOLDS)
        self.held_out = [entry for entry in entries if folds[entry.family] == HELD_OUT_FOLD]
        self.kept = [entry for entry in entries if folds[entry.family] != HELD_OUT_FOLD]
        if not Corpus(entries).is_usable:
            raise FrontispieceError(f"{plan.data} needs both text pages and boxed picture pages.")
        if not Corpus(self.kept).is_usable:
            self.kept, self.held_out = entries, []
        self.corpora = [
            Corpus(chosen, plan.details, plan.diagrams)
            for chosen in (self.kept, self.kept + self.held_out * HELD_OUT_REPEATS)
        ]
        self.first_pages, self.first_epochs = math.ceil(plan.pages / 2), math.ceil(plan.epochs * 2 / 3)
        self.first, self.final = (replace(start, folder=work / name) for name in ("first", "final"))

    def page(self, number: int) -> LabelledPage:
        return training_page(self.corpora[number >= self.first_pages], self.plan.seed, number)

    def encoded(self, count: int) -> list[EncodedPage]:
        settings = load_network(self.start.unet, UNet, UNetSettings).settings if self.plan.fine_tune else UNetSettings()
        half = half_type(self.device, self.start.precision)
        trunk = Trunk(settings.trunk, settings.taps, self.start.trunk_folder, half).to(self.device)
        return encode_pages(self.page, count, trunk, self.work / "features", self.report)

    def train_finder(self) -> None:
        plan, origin = self.plan, self.start if self.plan.fine_tune else None
        for name, out, count, epochs in (
            ("first", self.first, self.first_pages, self.first_epochs),
            ("final", self.final, plan.pages, plan.epochs),
        ):
            if not out.cropper.exists():
                unet = load_network(origin.unet, UNet, UNetSettings) if origin else UNet(UNetSettings())
                cropper = (
                    load_network(origin.cropper, Cropper, CropperSettings) if origin else Cropper(CropperSettings())
                )
                pages = self.encoded(count)
                examples = [example_of(page) for page in pages]
                train_unet(
                    unet.to(self.device), examples, epochs, plan.seed, self.work / f"{name}-unet.pt", self.report
                )
                if pooled := pool_regions(unet, cropper.to(self.device), pages, plan.seed):
                    train_cropper(cropper, pooled, 2 * epochs, plan.seed, self.work / f"{name}-cropper.pt", self.report)
                elif out is self.final:
                    raise FrontispieceError(
                        "The U-Net finds no picture yet, so the cropper cannot learn. Raise --pages or --epochs."
                    )
                save_network(unet, unet.settings, out.unet)
                save_network(cropper, cropper.settings, out.cropper)
            origin = out

    def train_screener(self) -> None:
        if (self.work / "final" / f"{SCREENER}.safetensors").exists():
            return
        screener, lessons, made = starting_screener(self.start, self.plan.fine_tune).to(self.device), [], 0
        for name, count, entries in (("first", self.first_pages, self.kept), ("final", self.plan.pages, self.held_out)):
            lessons += [*composed_lessons(self.page, self.encoded(count), made), *real_lessons(entries, self.plan.seed)]
            train_screener(
                screener,
                lessons,
                math.ceil(self.plan.epochs / 3),
                self.plan.seed,
                self.work / f"{name}-screener.pt",
                self.report,
            )
            if name == "first":
                set_threshold(screener, self.held_out, self.report)
            save_network(screener, screener.settings, self.work / name / f"{SCREENER}.safetensors")
            made = count
