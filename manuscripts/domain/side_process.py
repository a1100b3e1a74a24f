"""A process beside the site's, for work that would hold up every page if it ran in a thread."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress


def _yield_to_parent() -> None:
    """Browsing gets the processor first, and a site that is killed leaves nothing behind."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(AttributeError, OSError):
        os.nice(5)
    threading.Thread(target=end_with_parent, daemon=True).start()


def side_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _yield_to_parent)
