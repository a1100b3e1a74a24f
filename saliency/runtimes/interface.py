"""What both runtimes offer. Nothing here imports torch, which takes longer than a short ingest."""

import ctypes
import os
import platform
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Network = Callable[..., Sequence[Array]]  # Each input and each output has a row for each image.

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def may_have_accelerator() -> bool:
    """By the drivers of NVIDIA, AMD and Apple. Only torch can use one."""
    if not find_spec("torch"):
        return False
    for driver in ("libcuda.so.1", "nvcuda.dll"):
        with suppress(OSError):
            return bool(ctypes.CDLL(driver))
    return Path("/dev/kfd").exists() or (platform.system(), platform.machine()) == ("Darwin", "arm64")
