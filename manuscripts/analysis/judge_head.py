"""The judge's own weights: five linear layers, on a SigLIP 2 embedding and on a few measurements."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from saliency.runtimes.interface import Array
from saliency.weights_file import checking, load_settings, load_weights, save_weights

VERDICTS = "picture", "fragment", "initial", "ornament", "border", "stamp", "text", "binding", "bookplate"
EVIDENCE = (
    "a picture",
    "or a fragment",
    "or an initial",
    "page's chance",
    "contrast",
    "strength",
    "share of the map",
    "area",
)
LOOKS = "area", "squareness", "colour", "tone"


@dataclass(frozen=True)
class JudgeSettings:
    threshold: float = 0.5  # the certainty at which a candidate is a picture
    appeal_power: float = 0.5  # how much appeal counts beside certainty


class Linear(NamedTuple):
    weight: Array  # outputs x inputs
    bias: Array

    def chances(self, inputs: ArrayLike) -> Array:
        """Of each class; or, from a single output, of "yes"."""
        logits = np.asarray(inputs, np.float32) @ self.weight.T + self.bias
        if len(self.bias) == 1:
            return np.asarray(scipy.special.expit(logits[..., 0]))
        return np.asarray(scipy.special.softmax(logits, axis=-1))


@dataclass
class JudgeHead:
    settings: JudgeSettings
    to_verdict: Linear
    to_type: Linear
    to_certainty: Linear  # from EVIDENCE
    to_appeal: Linear  # from LOOKS
    to_title: Linear


LAYERS = [field.name for field in fields(JudgeHead)[1:]]


def load_head(path: Path) -> JudgeHead:
    weights = load_weights(path)
    with checking(path):
        layers = (Linear(weights[f"{layer}.weight"], weights[f"{layer}.bias"]) for layer in LAYERS)
        return JudgeHead(JudgeSettings(**load_settings(path)), *layers)


def save_head(head: JudgeHead, path: Path) -> None:
    weights = {f"{layer}.{part}": array for layer in LAYERS for part, array in getattr(head, layer)._asdict().items()}
    save_weights(weights, head.settings, path)
