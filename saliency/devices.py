"""Where a network runs, at what precision, and on how many images at once."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from PIL import Image
from torch import Tensor

from saliency.errors import ModelError
from saliency.inputs import batches_by_shape

Result = TypeVar("Result")

CPU_BATCH, GPU_BATCH = 4, 32  # A CPU is quickest while a batch fits its cache.


def choose_device(name: str = "auto") -> torch.device:
    """The named device, or for "auto" the best one present."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.ones(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(f"The device {name!r} cannot be used ({reason}). Try --device cpu.") from error
    return device


def half_precision(device: torch.device, precision: str) -> torch.dtype | None:
    """The 16-bit type to compute in. For "auto", only where the hardware has one."""
    native = device.type == "cuda" or (device.type == "cpu" and torch.cpu._is_avx512_bf16_supported())
    if precision == "half" or (precision == "auto" and native):
        return torch.bfloat16 if device.type == "cpu" else torch.float16
    return None


class Batches:
    """Their size halves, for good, whenever the device runs out of memory."""

    def __init__(self, device: torch.device) -> None:
        self.device, self.size = device, CPU_BATCH if device.type == "cpu" else GPU_BATCH

    def run(self, images: Sequence[Image.Image], patch: int, network: Callable[[Tensor], list[Result]]) -> list[Result]:
        """A result for each image, in order."""
        results: dict[int, Result] = {}
        for positions, pixels in batches_by_shape(images, self.size, patch):
            results.update(zip(positions, self._fitted(pixels, network), strict=True))
        return [results[position] for position in range(len(images))]

    def _fitted(self, pixels: Tensor, network: Callable[[Tensor], list[Result]]) -> list[Result]:
        cuda = self.device.type == "cuda"
        if len(pixels) <= self.size:
            try:
                return network((pixels.pin_memory() if cuda else pixels).to(self.device, non_blocking=cuda))
            except RuntimeError as error:  # MPS has no error class of its own for this.
                if "out of memory" not in str(error):
                    raise
                if len(pixels) == 1:
                    raise ModelError(
                        f"{self.device} has no memory left for even one page. Try --device cpu."
                    ) from error
            self.size = min(self.size, len(pixels) // 2)
        return [result for part in pixels.split(self.size) for result in self._fitted(part, network)]
