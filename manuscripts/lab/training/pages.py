"""Training the page model: encode, train the U-Net, then train the cropper on its maps."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import torch

from cropping.regression import Cropper, CropperSettings
from cropping.training import PooledRegions, pool_boxed_regions, train_cropper
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.errors import FrontispieceError
from manuscripts.lab.training.composing.recipes import MAY_MIRROR, training_page
from manuscripts.lab.training.corpus import Corpus
from manuscripts.lab.training.features import EncodedPage, encode_pages
from manuscripts.lab.training.plan import Plan
from manuscripts.lab.training.targets import example_of
from saliency.devices import choose_device
from saliency.inputs import Scale, to_pixels
from saliency.light.network import LIGHT_PATCH, LightNetwork, LightSettings
from saliency.light.training import Lesson, distil, new_pupil, teach_skimming
from saliency.training.unet import same_shape_batches, stacked, train_unet
from saliency.trunk import Trunk
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network, save_network

CROPPER_PASSES, SKIM_EPOCHS = 2, 3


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


def train_page_model(
    plan: Plan, corpus: Corpus, start: ModelChoice, out: ModelChoice, work: Path, report: Callable[[str], None]
) -> None:
    device = choose_device(start.device)
    unet = load_network(start.unet, UNet, UNetSettings) if plan.fine_tune else UNet(UNetSettings())
    cropper = load_network(start.cropper, Cropper, CropperSettings) if plan.fine_tune else Cropper(CropperSettings())
    trunk = Trunk(unet.settings.trunk, unet.settings.taps, start.trunk_folder).to(device)
    pages = encode_pages(partial(training_page, corpus, plan.seed), plan.pages, trunk, work / "features", report)

    train_unet(unet.to(device), [example_of(page) for page in pages], plan.epochs, plan.seed, work / "unet.pt", report)
    pooled = pool_regions(unet, cropper.to(device), pages, plan.seed)
    if not pooled:
        raise FrontispieceError(
            "The U-Net finds no picture yet, so the cropper cannot learn. Raise --pages or --epochs."
        )
    train_cropper(cropper, pooled, plan.epochs, plan.seed, work / "cropper.pt", report)

    out.light.unlink(missing_ok=True)  # It would speak for the model before this one.
    save_network(unet, unet.settings, out.unet)
    save_network(cropper, cropper.settings, out.cropper)


def train_light_model(
    plan: Plan, corpus: Corpus, start: ModelChoice, out: ModelChoice, work: Path, report: Callable[[str], None]
) -> None:
    device = choose_device(start.device)
    teacher = load_network(start.unet, UNet, UNetSettings).to(device)
    if plan.fine_tune:
        pupil = load_network(start.light if start.light.exists() else ModelChoice().light, LightNetwork, LightSettings)
    else:
        pupil = new_pupil(teacher, start.trunk_folder)
    trunk = Trunk(teacher.settings.trunk, teacher.settings.taps, start.trunk_folder).to(device)
    make_page = partial(training_page, corpus, plan.seed)
    lessons = [
        Lesson(example_of(page), to_pixels(make_page(number).image, Scale(LIGHT_PATCH)), page.kind in MAY_MIRROR)
        for number, page in enumerate(encode_pages(make_page, plan.pages, trunk, work / "features", report))
    ]
    distil(pupil, teacher, lessons, plan.epochs, plan.seed, work / "light.pt", report)
    teach_skimming(pupil, lessons, min(plan.epochs, SKIM_EPOCHS), plan.seed, work / "skim.pt", report)
    save_network(pupil, pupil.settings, out.light)
