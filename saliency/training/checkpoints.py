"""A training loop that can be stopped and carried on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn


def save_whole(value: object, path: Path) -> None:
    """Save so that an interruption leaves the old file or the new one, never half of it."""
    partial = path.with_suffix(".partial")
    torch.save(value, partial)
    partial.replace(path)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    steps_per_epoch: int
    learning_rate: float
    seed: int
    checkpoint: Path
    weight_decay: float = 0.05


def fit(
    model: nn.Module,
    epoch_losses: Callable[[Random], Iterator[Tensor]],
    schedule: Schedule,
    report: Callable[[str], None],
) -> None:
    """Take a step on each loss of each epoch. Epochs are seeded one by one, so a resumed run ends the same."""
    optimiser = torch.optim.AdamW(model.parameters(), schedule.learning_rate, weight_decay=schedule.weight_decay)
    steps = schedule.epochs * schedule.steps_per_epoch
    warm_up = max(1, steps // 20)
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / warm_up, 1 - step / steps))
    finished = 0
    if schedule.checkpoint.exists():
        saved = torch.load(schedule.checkpoint, map_location="cpu")
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        rates.load_state_dict(saved["rates"])
        finished = saved["epoch"]
    model.train()
    for epoch in range(finished + 1, schedule.epochs + 1):
        random = Random(f"{schedule.seed}/{epoch}")
        torch.manual_seed(random.getrandbits(32))
        total = 0.0
        for loss in epoch_losses(random):
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 2.0)
            optimiser.step()
            rates.step()
            total += loss.item()
        state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "rates": rates.state_dict()}
        save_whole(state | {"epoch": epoch}, schedule.checkpoint)
        mean_loss = total / schedule.steps_per_epoch
        report(f"{schedule.checkpoint.stem}: epoch {epoch} of {schedule.epochs}, loss {mean_loss:.4f}")
    model.eval()
