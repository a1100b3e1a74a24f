"""Linear layers in 8-bit integers, which an x86 processor multiplies about twice as fast as floats."""

from functools import cache

import torch
from torch import Tensor, nn

# Without VNNI instructions, products are summed in pairs in 16 bits, so twice the greatest must fit there.
WEIGHT_LEVELS, INPUT_LEVELS = 80, 204
TINY = 1e-12


class QuantisedLinear(nn.Module):
    """Each token has a range of its own. A few are huge, and one range for all would round the rest away."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scales = weight.abs().amax(1).clamp(min=TINY) / WEIGHT_LEVELS
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        levels = (weight / self.scales[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self.offsets = torch.stack([levels.sum(1) * self.scales, linear.bias.detach()])

    def forward(self, tokens: Tensor) -> Tensor:
        rows = tokens.flatten(0, -2)
        lowest = rows.amin(1, keepdim=True)
        steps = (rows.amax(1, keepdim=True) - lowest).clamp_(min=TINY) / INPUT_LEVELS
        shifted = (rows - (lowest - steps / 2)).mul_(1 / steps)
        levels = torch.from_numpy(shifted.numpy().astype("uint8"))  # five times as quick as torch's own cast
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        # What the tokens' lowest values contribute, and the bias, in one pass.
        products.mul_(steps).addmm_(torch.cat([lowest, torch.ones_like(lowest)], dim=1), self.offsets)
        return products.view(*tokens.shape[:-1], -1)


def quantise(network: nn.Module, but: str = "") -> None:
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and name != but:
                setattr(parent, name, QuantisedLinear(child))


@cache
def quantisation_works() -> bool:
    """The operators are private to torch, and may change in any release. They are used only if they still add up."""
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")):
        return False
    linear = nn.utils.skip_init(nn.Linear, 64, 16).requires_grad_(False)
    linear.weight.copy_(torch.arange(16 * 64).view(16, 64).sin())
    linear.bias.fill_(1)
    tokens = torch.arange(4 * 64).view(4, 64).sin()
    try:
        return bool((QuantisedLinear(linear)(tokens) - linear(tokens)).norm() < 0.05 * linear(tokens).norm())
    except (AttributeError, RuntimeError, TypeError):
        return False
