"""The Saliency Attentive Model: an attentive ConvLSTM and learned Gaussian priors on a trunk's features."""

from dataclasses import dataclass
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from saliency.trunk import Encoding
from saliency.trunk_file import DEFAULT_TRUNK


@dataclass(frozen=True)
class SamSettings:
    trunk: str = DEFAULT_TRUNK
    dilated_trunk: bool = False  # a convolutional trunk that is part of the network, in place of the frozen one
    taps: tuple[int, ...] = (3, 7, 11)
    feature_width: int = 1152
    width: int = 48
    reducing_kernel: int = 1
    steps: int = 4
    priors: int = 16
    dilation: int = 2
    dropout: float = 0.2


PAPER = SamSettings(
    "resnet50.a1_in1k", True, (), feature_width=2048, width=512, reducing_kernel=3, dilation=4, dropout=0
)


class AttentiveConvLstm(nn.Module):
    """Looks at the same features several times, each time through a new spatial attention."""

    def __init__(self, width: int, steps: int) -> None:
        super().__init__()
        self.steps = steps
        self.input_attention = nn.Conv2d(width, width, 3, padding=1)
        self.state_attention = nn.Conv2d(width, width, 3, padding=1, bias=False)
        self.to_attention = nn.Conv2d(width, 1, 3, padding=1, bias=False)
        self.gates = nn.Conv2d(2 * width, 4 * width, 3, padding=1)

    def forward(self, features: Tensor) -> Tensor:
        hidden = cell = torch.zeros_like(features)
        from_input = self.input_attention(features)
        for _ in range(self.steps):
            energy = self.to_attention(torch.tanh(self.state_attention(hidden) + from_input))
            # Scaled to a mean of 1, so that the gates see the same magnitudes at any image size.
            attention = energy.flatten(1).softmax(1).view(energy.shape) * energy[0].numel()
            entry, forget, output, update = self.gates(torch.cat([features * attention, hidden], 1)).chunk(4, 1)
            cell = forget.sigmoid() * cell + entry.sigmoid() * update.tanh()
            hidden = output.sigmoid() * cell.tanh()
        return hidden


class LearnedPriors(nn.Module):
    """Appends Gaussian maps of learned place and spread, and mixes them in with a wide convolution."""

    def __init__(self, width: int, count: int, dilation: int) -> None:
        super().__init__()
        self.means = nn.Parameter(torch.empty(2, count).uniform_(0.3, 0.7))
        self.sigmas = nn.Parameter(torch.empty(2, count).uniform_(0.1, 0.4))
        self.mix = nn.Conv2d(width + count, width, 5, padding=2 * dilation, dilation=dilation)

    def maps(self, height: int, width: int) -> Tensor:
        down, across = (
            torch.exp(-(((torch.linspace(0, 1, cells, device=mean.device) - mean[:, None]) / sigma[:, None]) ** 2) / 2)
            for cells, mean, sigma in zip(
                (height, width), self.means.clamp(0.25, 0.75), self.sigmas.clamp(0.1, 0.9), strict=True
            )
        )
        return down[:, :, None] * across[:, None, :]

    def forward(self, features: Tensor) -> Tensor:
        priors = self.maps(*features.shape[2:]).expand(len(features), -1, -1, -1)
        return functional.relu(self.mix(torch.cat([features, priors], 1)))


class Sam(nn.Module):
    def __init__(self, settings: SamSettings) -> None:
        super().__init__()
        self.settings = settings
        self.trunk: Any = None
        if settings.dilated_trunk:
            self.trunk = timm.create_model(settings.trunk, features_only=True, output_stride=8, out_indices=(-1,))
        width, kernel = settings.width, settings.reducing_kernel
        self.reduce = nn.Sequential(
            nn.Dropout2d(settings.dropout),
            nn.Conv2d(settings.feature_width, width, kernel, padding=kernel // 2),
            nn.ReLU(),
        )
        self.attend = AttentiveConvLstm(width, settings.steps)
        self.priors = nn.Sequential(*(LearnedPriors(width, settings.priors, settings.dilation) for _ in range(2)))
        self.to_map = nn.Conv2d(width, 1, 1)

    def forward(self, inputs: Encoding | Tensor, size: tuple[int, int]) -> Tensor:
        """Maps of `size`, each with a peak of 1: from encodings, or for a dilated trunk from normalised images."""
        features = inputs.patches.float() if isinstance(inputs, Encoding) else self.trunk(inputs)[-1]
        logits = self.to_map(self.priors(self.attend(self.reduce(features))))
        logits = functional.interpolate(logits, size, mode="bicubic")[:, 0]
        return torch.exp(logits - logits.amax((1, 2), keepdim=True))
