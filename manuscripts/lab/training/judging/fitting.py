"""Logistic regression, with its penalty chosen by cross-validation."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from manuscripts.analysis.judge_head import Linear

PENALTIES = 1e-4, 1e-3, 1e-2, 1e-1


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    if logits.shape[1] == 1:
        return functional.binary_cross_entropy_with_logits(logits[:, 0], targets.float())
    return functional.cross_entropy(logits, targets)


@torch.enable_grad()
def _fitted(inputs: Tensor, targets: Tensor, outputs: int, penalty: float) -> nn.Linear:
    mean, spread = inputs.mean(0), inputs.std(0, correction=0) + 1e-6
    layer, standard = nn.Linear(inputs.shape[1], outputs), (inputs - mean) / spread
    nn.init.zeros_(layer.weight)
    optimiser = torch.optim.LBFGS(layer.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        loss = _loss(layer(standard), targets) + penalty * layer.weight.square().sum()
        loss.backward()
        return loss

    optimiser.step(step)
    layer.requires_grad_(False)
    layer.bias.sub_(layer.weight.div_(spread) @ mean)
    return layer


def fit_linear(inputs: Tensor, targets: Tensor, outputs: int, folds: Sequence[int]) -> tuple[Linear, Tensor]:
    """The layer, and for each row the logits of one that was fitted without the row's fold."""
    fold = torch.tensor(folds)

    def out_of_fold(penalty: float) -> Tensor:
        logits = torch.zeros(len(inputs), outputs)
        for unseen in (fold == number for number in fold.unique()):
            if not unseen.all():
                logits[unseen] = _fitted(inputs[~unseen], targets[~unseen], outputs, penalty)(inputs[unseen])
        return logits

    trials = {penalty: out_of_fold(penalty) for penalty in PENALTIES}
    best = min(trials, key=lambda penalty: float(_loss(trials[penalty], targets)))
    layer = _fitted(inputs, targets, outputs, best)
    return Linear(layer.weight.numpy(), layer.bias.numpy()), trials[best]
