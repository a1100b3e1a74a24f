"""Where a network runs, at what precision, and on how many images at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import torch
from PIL import Image
from torch import Tensor

from saliency.errors import ModelError
from saliency.inputs import Scale, batches_by_shape
from saliency.quantisation import quantisation_works

Result = TypeVar("Result")

CPU_BATCH, GPU_BATCH = 4, 32  # A CPU is quickest while a batch fits its cache.


def choose_device(name: str = "auto") -> torch.device:
    """The named device, or for "auto" the best one present."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.device(name)
        run_on(device, lambda: torch.ones(1, device=device).cpu())
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0]
        raise ModelError(f"The device {name!r} cannot be used ({reason}). Try --device cpu.") from error
    return device


def number_type(device: torch.device, precision: str) -> torch.dtype:
    """What the trunk computes in. For "auto", the quickest type that the hardware has."""
    if precision == "half" or (precision == "auto" and device.type == "cuda"):
        return torch.bfloat16 if device.type == "cpu" else torch.float16
    return torch.int8 if precision == "auto" and device.type == "cpu" and quantisation_works() else torch.float32


_accelerator_thread = ThreadPoolExecutor(1, "accelerator")


def run_on(device: torch.device, work: Callable[[], Result]) -> Result:
    """One thread does all that touches an accelerator: MPS can crash when several call it."""
    if device.type == "cpu":
        return work()
    return _accelerator_thread.submit(torch.inference_mode(torch.is_inference_mode_enabled())(work)).result()


class Batches:
    """Their size halves, for good, whenever the device runs out of memory."""

    def __init__(self, device: torch.device, cpu_size: int = CPU_BATCH) -> None:
        self.device, self.size = device, cpu_size if device.type == "cpu" else GPU_BATCH

    def run(
        self, images: Sequence[Image.Image], scale: Scale, network: Callable[[Tensor], list[Result]]
    ) -> list[Result]:
        """A result for each image, in order."""
        results: dict[int, Result] = {}
        for positions, pixels in batches_by_shape(images, self.size, scale):
            found = run_on(self.device, partial(self._fitted, pixels, network))
            results.update(zip(positions, found, strict=True))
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
