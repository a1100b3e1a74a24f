"""One copy of the page model for a whole process, with the threads that run it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from manuscripts.analysis.interface import PageAnalyser
from manuscripts.analysis.model_files import ModelChoice
from saliency.runtimes.interface import CORES

CPU_STEP, GPU_STEP = 8, 32  # pages
MOST_GPU_THREADS = 12  # They only decode and postprocess, which is partly Python.


class SharedModel:
    """Pages side by side keep every core busy, which one page split over the cores does not."""

    def __init__(self, choice: ModelChoice) -> None:
        self.choice, self.version = choice, choice.version()
        self.threads, self.pages_per_step = CORES, CPU_STEP
        self._loaded: tuple[ThreadPoolExecutor, PageAnalyser] | None = None
        self._loading = threading.Lock()

    def submit(self, task: Callable[[PageAnalyser], None]) -> Future[None]:
        with self._loading:  # An ingest of unchanged books never needs it.
            pool, analyser = self._loaded = self._loaded or self._load()
        return pool.submit(task, analyser)

    def _load(self) -> tuple[ThreadPoolExecutor, PageAnalyser]:
        from manuscripts.analysis.analyser import Analyser

        analyser = Analyser(self.choice, threads=1)
        if analyser.networks.device != "cpu":
            self.threads, self.pages_per_step = min(CORES, MOST_GPU_THREADS), GPU_STEP
        return ThreadPoolExecutor(self.threads, "model"), analyser
