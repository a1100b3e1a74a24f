"""Locks and timers for the processes of one machine."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from manuscripts.domain.locks import Rescheduling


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
