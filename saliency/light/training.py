"""Distillation: the light network learns the labels, and what the trunk and its U-Net make of the same pages."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from saliency.light.network import LIGHT_PATCH, SKIM_PATCH, LightNetwork, LightSettings
from saliency.training.unet import Example, fit_by_shape, loss_of, stacked
from saliency.trunk_file import trunk_file
from saliency.unet import UNet


class Lesson(NamedTuple):
    example: Example
    pixels: Tensor
    may_mirror: bool


def new_pupil(teacher: UNet, trunk_folder: Path | None) -> LightNetwork:
    """A public encoder, under a copy of the teacher's U-Net that reads the trunk's last layer alone."""
    pupil = LightNetwork(LightSettings(trunk_width=teacher.settings.trunk_width))
    name = pupil.settings.encoder
    pupil.encoder.load_state_dict(load_file(trunk_file(name, trunk_folder and trunk_folder / name)), strict=False)
    weights = teacher.state_dict()
    weights["down_patch.1.weight"] = weights["down_patch.1.weight"][:, -pupil.settings.trunk_width :]
    pupil.unet.load_state_dict(weights)
    return pupil


def _views(batch: Sequence[Lesson]) -> Tensor:
    """For each page, a slight zoom and shift, and perhaps a mirror."""
    scales = 1 - 0.12 * torch.rand(len(batch), 2)
    shifts = (1 - scales) * (2 * torch.rand(len(batch), 2) - 1)
    mirrored = torch.tensor([lesson.may_mirror for lesson in batch]) & (torch.rand(len(batch)) < 0.5)
    scales[mirrored, 0] *= -1
    return torch.cat([torch.diag_embed(scales), shifts[..., None]], dim=2)


def _seen(images: Tensor, views: Tensor) -> Tensor:
    grid = functional.affine_grid(views.to(images.device), list(images.shape), align_corners=False)
    return functional.grid_sample(images.float(), grid, padding_mode="border", align_corners=False)


def _relit(pixels: Tensor) -> Tensor:
    def spread(amount: float, channels: int = 1) -> Tensor:
        return 1 + amount * (2 * torch.rand(len(pixels), channels, 1, 1, device=pixels.device) - 1)

    grey = pixels.mean(1, keepdim=True)
    return ((grey + (pixels - grey) * spread(0.4)) * (spread(0.12) * spread(0.05, 3))).clamp(0, 255)


def _loss(pupil: LightNetwork, teacher: UNet, batch: Sequence[Lesson], device: torch.device) -> Tensor:
    views, examples = _views(batch), [lesson.example for lesson in batch]
    with torch.no_grad():
        trunk = stacked([example.encoding for example in examples], device)
        taught = teacher(trunk)
        patches = _seen(trunk.patches[:, -pupil.settings.trunk_width :], views)
        weights = torch.stack([example.map_weights for example in examples]).to(device)
        boxed = torch.stack([example.maps for example in examples]).to(device)
        # Where nobody drew a box, the teacher's map is the label.
        maps = _seen(torch.where(weights[..., None, None] > 0, boxed, taught.map_logits.sigmoid()), views)
        pixels = _relit(_seen(torch.stack([lesson.pixels for lesson in batch]).to(device), views))
    encoding = pupil(pixels)
    learnt = pupil.unet(encoding)
    labels = torch.tensor([example.label for example in examples], device=device)
    return (
        loss_of(learnt, maps, weights.clamp(min=0.2), labels)
        + 0.3 * functional.cross_entropy(learnt.class_logits, taught.class_logits.softmax(1))
        + 2 * (1 - functional.cosine_similarity(encoding.patches, patches)).mean()
        + 2 * (1 - functional.cosine_similarity(encoding.summary, trunk.summary.float())).mean()
        # The teacher's cropper pools these features, and serves the pupil too.
        + 2 * functional.mse_loss(learnt.features, _seen(taught.features, views))
    )


def distil(
    pupil: LightNetwork,
    teacher: UNet,
    lessons: Sequence[Lesson],
    epochs: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    device = next(teacher.parameters()).device
    encodings = [lesson.example.encoding for lesson in lessons]

    def batch_loss(positions: list[int]) -> Tensor:
        return _loss(pupil, teacher, [lessons[position] for position in positions], device)

    # The finest stages cost the most to train, and edges and colours are the same everywhere.
    for stage in (pupil.encoder.conv_stem, pupil.encoder.bn1, pupil.encoder.blocks[:2]):
        stage.requires_grad_(False)
    for network in (pupil, teacher):
        network.to(device).to(memory_format=torch.channels_last)
    fit_by_shape(pupil, encodings, batch_loss, 1e-3, epochs, seed, checkpoint, report)


def teach_skimming(
    pupil: LightNetwork,
    lessons: Sequence[Lesson],
    epochs: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    """Only the skim head learns: the labels, and the kinds that the finished pupil gives at full size."""
    device = next(pupil.parameters()).device
    encodings = [lesson.example.encoding for lesson in lessons]

    def batch_loss(positions: list[int]) -> Tensor:
        batch = [lessons[position] for position in positions]
        with torch.no_grad():
            pixels = _relit(_seen(torch.stack([lesson.pixels for lesson in batch]).to(device), _views(batch)))
            taught = pupil.unet(pupil(pixels)).class_logits.softmax(1)
            small = functional.interpolate(
                pixels, scale_factor=SKIM_PATCH / LIGHT_PATCH, mode="bicubic", antialias=True
            )
            levels = pupil.levels(small)
        logits = pupil.skim_head(levels)
        labels = torch.tensor([lesson.example.label for lesson in batch], device=device)
        return functional.cross_entropy(logits, labels) + functional.cross_entropy(logits, taught)

    fit_by_shape(pupil.eval().skim_head, encodings, batch_loss, 2e-3, epochs, seed, checkpoint, report)
