"""Running a network by torch: on which device, at what precision, and on how many images at once."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from saliency.errors import ModelError
from saliency.runtimes.interface import Array

Result = TypeVar("Result")

CPU_BATCH, GPU_BATCH = 2, 32  # A CPU is quickest while a batch fits its cache.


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


def half_type(device: torch.device, precision: str) -> torch.dtype | None:
    """What the public models compute in, unless it is 32-bit floats."""
    if precision == "half" or (precision == "auto" and device.type == "cuda"):
        return torch.bfloat16 if device.type == "cpu" else torch.float16
    return None


_accelerator_thread = ThreadPoolExecutor(1, "accelerator")


def run_on(device: torch.device, work: Callable[[], Result]) -> Result:
    """One thread does all that touches an accelerator: MPS can crash when several call it."""
    if device.type == "cpu":
        return work()
    return _accelerator_thread.submit(work).result()


class OnDevice:
    """Its batches halve, for good, whenever the device runs out of memory."""

    def __init__(self, network: nn.Module, device: torch.device) -> None:
        self.network, self.device = run_on(device, lambda: network.to(device)), device
        self.size = CPU_BATCH if device.type == "cpu" else GPU_BATCH

    def __call__(self, *inputs: Array) -> list[Array]:
        batches = run_on(self.device, lambda: self._fitted([torch.tensor(array) for array in inputs]))
        return [np.concatenate(output) for output in zip(*batches, strict=True)]

    @torch.inference_mode()
    def _fitted(self, inputs: list[Tensor]) -> list[list[Array]]:
        cuda, count = self.device.type == "cuda", len(inputs[0])
        if count <= self.size:
            try:
                moved = ((one.pin_memory() if cuda else one).to(self.device, non_blocking=cuda) for one in inputs)
                found = self.network(*moved)
                return [[output.cpu().numpy() for output in ([found] if isinstance(found, Tensor) else found)]]
            except RuntimeError as error:  # MPS has no error class of its own for this.
                if "out of memory" not in str(error):
                    raise
                if count == 1:
                    message = f"{self.device} has no memory left for even one page. Try --device cpu."
                    raise ModelError(message) from error
            self.size = min(self.size, count // 2)
        parts = zip(*(one.split(self.size) for one in inputs), strict=True)
        return [batch for part in parts for batch in self._fitted(list(part))]
