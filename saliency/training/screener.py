"""Training the screener: on labels, and to give the trunk's summary of a page as its embedding."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from saliency.screener import Screener
from saliency.training.unet import fit_by_shape
from saliency.trunk import Encoding

TITLE_WEIGHT = 2


class Lesson(NamedTuple):
    pixels: Tensor
    label: int
    is_title: bool | None = None
    summary: Tensor | None = None


def _seen_anew(pixels: Tensor) -> Tensor:
    """A slight zoom and shift, in another light."""

    def spread(amount: float, channels: int = 1) -> Tensor:
        return 1 + amount * (2 * torch.rand(len(pixels), channels, 1, 1, device=pixels.device) - 1)

    scales = 1 - 0.08 * torch.rand(len(pixels), 2)
    shifts = (1 - scales) * (2 * torch.rand(len(pixels), 2) - 1)
    views = torch.cat([torch.diag_embed(scales), shifts[..., None]], dim=2).to(pixels.device)
    grid = functional.affine_grid(views, list(pixels.shape), align_corners=False)
    moved = functional.grid_sample(pixels.float(), grid, padding_mode="border", align_corners=False)
    # Resampling blurs, so some are left as the network will meet them.
    moved = torch.where(spread(1) > 0.8, moved, pixels.float())
    grey = moved.mean(1, keepdim=True)
    return ((grey + (moved - grey) * spread(0.4)) * (spread(0.12) * spread(0.05, 3))).clamp(0, 255)


def train_screener(
    screener: Screener,
    lessons: Sequence[Lesson],
    epochs: int,
    seed: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> None:
    device = next(screener.parameters()).device

    def batch_loss(positions: list[int]) -> Tensor:
        batch = [lessons[position] for position in positions]
        found = screener(_seen_anew(torch.stack([lesson.pixels for lesson in batch]).to(device)))
        labels = torch.tensor([lesson.label for lesson in batch], device=device)
        loss = len(batch) * functional.cross_entropy(found.class_logits, labels, label_smoothing=0.01)
        for lesson, title_logit, embedding in zip(batch, found.title_logits, found.embeddings, strict=True):
            if lesson.is_title is not None:
                loss += TITLE_WEIGHT * functional.softplus(-title_logit if lesson.is_title else title_logit)
            if lesson.summary is not None:
                loss += 2 * (1 - functional.cosine_similarity(embedding, lesson.summary.to(embedding), dim=0))
        return loss / len(batch)

    # The finest stages cost the most to train, and edges and colours are the same everywhere.
    for stage in (screener.encoder.conv_stem, screener.encoder.bn1, screener.encoder.blocks[:2]):
        stage.requires_grad_(False)
    shapes = [Encoding(lesson.pixels, lesson.pixels, lesson.pixels) for lesson in lessons]
    fit_by_shape(
        screener.to(memory_format=torch.channels_last), shapes, batch_loss, 5e-4, epochs, seed, checkpoint, report
    )
