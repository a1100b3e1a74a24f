"""Training on photographs: SAM from fixations, and Lu's network from crops."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from PIL import Image, ImageOps

from cropping.boxes import WHOLE
from cropping.photo.network import PHOTO_CROPPER, PHOTO_UNET, PhotoNetwork
from cropping.photo.training import PhotoTraining
from cropping.regression import Cropper, CropperSettings
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.imaging.cutting import cut
from manuscripts.lab.training.photo_sets import Photo
from manuscripts.lab.training.plan import Plan
from saliency.gaze.sam import Sam, SamSettings
from saliency.gaze.training import train_sam
from saliency.runtimes.devices import choose_device
from saliency.training.feature_cache import Labels, cached_encodings
from saliency.trunk import Trunk
from saliency.unet import UNet, UNetSettings
from saliency.weights_file import load_network, save_network

Report = Callable[[str], None]


def train_gaze_model(
    plan: Plan, photos: list[Photo], start: ModelChoice, out: ModelChoice, work: Path, report: Report
) -> None:
    def sample(number: int) -> tuple[Image.Image, Labels]:
        photo = photos[number // 2]
        if number % 2:
            return ImageOps.mirror(photo.load()), {"fixations": [[1 - x, y] for x, y in photo.fixations]}
        return photo.load(), {"fixations": photo.fixations}

    device = choose_device(start.device)
    sam = load_network(start.sam, Sam, SamSettings) if plan.fine_tune else Sam(SamSettings())
    trunk = Trunk(sam.settings.trunk, sam.settings.taps, start.trunk_folder).to(device)
    encoded = cached_encodings(sample, 2 * len(photos), trunk, work / "features", report)
    encodings, fixations = [encoding for encoding, _ in encoded], [labels["fixations"] for _, labels in encoded]
    train_sam(sam.to(device), encodings, fixations, plan.epochs, plan.seed, work / "sam.pt", report)
    save_network(sam, sam.settings, out.sam)


def train_photo_model(
    plan: Plan, photos: list[Photo], start: ModelChoice, out: ModelChoice, work: Path, report: Report
) -> None:
    def sample(number: int) -> tuple[Image.Image, Labels]:
        photo = photos[number % len(photos)]
        image, crop = (cut(photo.load(), photo.crops[0]), WHOLE) if plan.label_free else (photo.load(), photo.crops[0])
        if number >= len(photos):
            image, crop = ImageOps.mirror(image), crop.mirrored()
        return image, {"crop": list(crop)}

    device = choose_device(start.device)
    teacher = load_network(start.sam, Sam, SamSettings).to(device)
    if plan.fine_tune:
        unet, cropper = (
            load_network(start.photo_unet, UNet, UNetSettings),
            load_network(start.photo_cropper, Cropper, CropperSettings),
        )
    else:
        # When the target is always the frame, any sight of the frame gives the answer away.
        blind = replace(PHOTO_CROPPER, context=1.0, sees_anchor=False)
        unet, cropper = UNet(PHOTO_UNET), Cropper(blind if plan.label_free else PHOTO_CROPPER)
    trunk = Trunk(unet.settings.trunk, unet.settings.taps, start.trunk_folder).to(device)
    encoded = cached_encodings(sample, len(photos) * (1 if plan.label_free else 2), trunk, work / "features", report)
    encodings, crops = [encoding for encoding, _ in encoded], torch.tensor([labels["crop"] for _, labels in encoded])
    network = PhotoNetwork(unet, cropper).to(device)
    PhotoTraining(network, encodings, crops, plan.label_free, plan.seed, work, report).run(teacher, plan.epochs)
    save_network(unet, unet.settings, out.photo_unet)
    save_network(cropper, cropper.settings, out.photo_cropper)
