"""Per-host limits on connections and rate, kept in lock files so that they hold across processes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from manuscripts.errors import Cause, ReadError
from manuscripts.network.manners import HostLimits

LONGEST_WAIT = 3600
NOTICEABLE_WAIT = 10
POLL_SECONDS = 0.02


class Cancelled(Exception):
    """The run is being stopped; whatever was waiting gives up."""


class Gate:
    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self.folder, self.notify = folder, notify
        self.announced: dict[str, float] = {}
        self.cancelled = threading.Event()

    def sleep(self, seconds: float) -> None:
        if self.cancelled.wait(seconds):
            raise Cancelled

    @contextmanager
    def turn(self, host: str, limits: HostLimits) -> Iterator[None]:
        """Wait for a free connection and for the host's next allowed moment."""
        with self._connection(host, limits.connections):
            while (wait := self._claim_moment(host, limits.interval)) > 0:
                if wait > LONGEST_WAIT:
                    until = time.strftime("%Y-%m-%d %H:%M", time.localtime(time.time() + wait))
                    raise ReadError(Cause.HOST_REFUSED, f"{host} asked us to stay away until {until}")
                if wait > NOTICEABLE_WAIT + limits.interval and time.time() > self.announced.get(host, 0):
                    self.announced[host] = time.time() + wait
                    self.notify(f"{host} has asked us to slow down: waiting {wait:.0f} seconds.")
                self.sleep(wait)
            yield

    def pause(self, host: str, seconds: float) -> None:
        with self._next_moment(host) as (path, moment):
            path.write_text(repr(max(moment, time.time() + seconds)))

    def _path(self, host: str, suffix: str) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{sha256(host.encode()).hexdigest()[:16]}.{suffix}"

    @contextmanager
    def _connection(self, host: str, connections: int) -> Iterator[None]:
        """The system frees a killed process's locks, so no connection is ever lost."""
        self.sleep(0)
        while True:
            for number in range(connections):
                lock = FileLock(self._path(host, f"{number}.lock"), blocking=False)
                try:
                    lock.acquire()
                except Timeout:
                    continue
                try:
                    yield
                    return
                finally:
                    lock.release()
            self.sleep(POLL_SECONDS)

    @contextmanager
    def _next_moment(self, host: str) -> Iterator[tuple[Path, float]]:
        path, moment = self._path(host, "next"), 0.0
        with FileLock(self._path(host, "lock")).acquire(poll_interval=0.002):
            with suppress(FileNotFoundError, ValueError):
                moment = float(path.read_text())
            yield path, moment

    def _claim_moment(self, host: str, interval: float) -> float:
        """Seconds still to wait, or none if the moment is ours."""
        with self._next_moment(host) as (path, moment):
            now = time.time()
            if moment <= now and interval:
                path.write_text(repr(now + interval))
            return moment - now
