"""One copy of the page model for a whole process, with the threads that run it."""

import ctypes
import os
import platform
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from manuscripts.analysis.interface import PageAnalyser
from manuscripts.analysis.model_files import ModelChoice

if TYPE_CHECKING:
    from manuscripts.analysis.analyser import Analyser

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Whole batches side by side keep every core busy, which one batch split over the cores does not.
# On a CPU each costs memory; with a GPU they only decode and postprocess.
CPU_THREADS, GPU_THREADS = min(CORES, 4), min(CORES, 12)


def _keep_freed_memory() -> None:
    """By default glibc returns each layer's memory to the system, and faulting it in again is slow."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for parameter, megabytes in ((trim_threshold, 128), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(parameter, megabytes << 20)


class SharedModel:
    pool: ThreadPoolExecutor

    def __init__(self, choice: ModelChoice) -> None:
        self.choice, self.version = choice, choice.version()
        self.threads, self.pages_per_step = 1, 16  # until the device is known
        self._analyser: Analyser | None = None
        self._loading = threading.Lock()

    def submit(self, task: Callable[[PageAnalyser], None]) -> Future[None]:
        analyser = self._load()
        return self.pool.submit(task, analyser)

    def _load(self) -> "Analyser":
        """It takes seconds, and an ingest of unchanged books never needs it."""
        with self._loading:
            if self._analyser is None:
                import torch

                from manuscripts.analysis.analyser import Analyser

                self._analyser = analyser = Analyser(self.choice)
                _keep_freed_memory()
                on_cpu = analyser.device.type == "cpu"
                self.threads = CPU_THREADS if on_cpu else GPU_THREADS
                if on_cpu and self.threads > 2:  # With whole batches, four threads can pass 1.5 GB.
                    for batches in (analyser.batches, analyser.screener_batches):
                        batches.size //= 2
                self.pages_per_step = max(self.pages_per_step, analyser.batches.size)
                self.pool = ThreadPoolExecutor(self.threads, "model", torch.set_num_threads, (CORES // self.threads,))
            return self._analyser
