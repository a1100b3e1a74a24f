"""A queue and a few threads for each host, so that a slow host holds up only itself."""

import heapq
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from enum import IntEnum
from itertools import count

from manuscripts.domain.errors import Cancelled

Task = Callable[[], None]


class Urgency(IntEnum):
    """Every book gets a provisional cover first. A finished book's chosen crops come before the next book's pages."""

    SPREAD = 0
    SOURCE = 1
    CROP = 2
    PAGE = 3
    PICTURE = 4
    FAILED_BEFORE = 5


class HostQueues:
    def __init__(self, width: Callable[[str], int]) -> None:
        self.width = width
        self.waiting: defaultdict[str, list[tuple[Urgency, int, int, Task]]] = defaultdict(list)
        self.threads: Counter[str] = Counter()
        self.hopeful: Counter[str] = Counter()  # running tasks that have not failed before
        self.tickets = count()
        self.lock = threading.Lock()
        self.closed = False
        self.error: BaseException | None = None

    def submit(self, queue_key: str, urgency: Urgency, task: Task, order: int = 0) -> None:
        with self.lock:
            heapq.heappush(self.waiting[queue_key], (urgency, order, next(self.tickets), task))
            if self.threads[queue_key] < self.width(queue_key):
                self.threads[queue_key] += 1
                # Daemons: Ctrl-C must not wait for a server. What they have finished is already stored.
                threading.Thread(target=self._work, args=(queue_key,), daemon=True).start()

    def busy(self) -> bool:
        """Whether any task is left. Raises what a task has raised."""
        with self.lock:
            if self.error:
                raise self.error
            return self.threads.total() > 0

    def wait(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        while self.busy():
            meanwhile()
            time.sleep(0.02)

    def close(self) -> None:
        self.closed = True

    def _work(self, queue_key: str) -> None:
        while True:
            with self.lock:
                if self.closed or self.error or not self._has_work(queue_key):
                    self.threads[queue_key] -= 1
                    return
                urgency, *_, task = heapq.heappop(self.waiting[queue_key])
                self.hopeful[queue_key] += urgency != Urgency.FAILED_BEFORE
            try:
                task()
            except Cancelled:
                pass
            except BaseException as error:
                self.error = self.error or error
            with self.lock:
                self.hopeful[queue_key] -= urgency != Urgency.FAILED_BEFORE

    def _has_work(self, queue_key: str) -> bool:
        """What failed before may get us shut out, so it waits even for a manifest that is still on its way."""
        waiting = self.waiting[queue_key]
        return bool(waiting) and not (waiting[0][0] == Urgency.FAILED_BEFORE and self.hopeful[queue_key])
