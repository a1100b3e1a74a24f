"""Locks and timers that hold across all the processes that use a library."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

Rescheduling = Callable[[float], float | None]


class Locks(Protocol):
    def attempt(self, name: str) -> AbstractContextManager[bool]:
        """Whether the lock was free, and is now ours. A killed process's locks are freed."""

    def timer(self, name: str, reschedule: Rescheduling) -> float:
        """The seconds left on a timer. In the same step, `reschedule` may turn them into a new setting."""


class FileLocks:
    """For the processes of one machine."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, name: str, suffix: str) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{sha256(name.encode()).hexdigest()[:16]}.{suffix}"

    @contextmanager
    def attempt(self, name: str) -> Iterator[bool]:
        lock = FileLock(self._path(name, "lock"), blocking=False)
        with suppress(Timeout):
            lock.acquire()
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def timer(self, name: str, reschedule: Rescheduling) -> float:
        path, moment = self._path(name, "timer"), 0.0
        with FileLock(self._path(name, "timer.lock")).acquire(poll_interval=0.002):
            with suppress(FileNotFoundError, ValueError):
                moment = float(path.read_text())
            now = time.time()
            if seconds := reschedule(moment - now):
                path.write_text(repr(now + seconds))
            return moment - now
