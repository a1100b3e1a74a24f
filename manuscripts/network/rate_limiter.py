"""Per-host limits on connections and rate, which hold across processes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from manuscripts.domain.errors import Cancelled, Cause, ReadError
from manuscripts.domain.locks import Locks
from manuscripts.network.policy import HostLimits

LONGEST_WAIT = 3600
NOTICEABLE_WAIT = 10
POLL_SECONDS = 0.02


class RateLimiter:
    def __init__(self, locks: Locks, notify: Callable[[str], None]) -> None:
        self.locks, self.notify = locks, notify
        self.paused_until: dict[str, float] = {}  # by host, for the pauses that are long enough to explain
        self.cancelled = threading.Event()

    def sleep(self, seconds: float) -> None:
        if self.cancelled.wait(seconds):
            raise Cancelled

    @contextmanager
    def turn(self, host: str, limits: HostLimits) -> Iterator[None]:
        """Wait for a free connection and for the host's next allowed moment."""
        with self._connection(host, limits.connections):
            while (wait := self.locks.timer(host, lambda left: None if left > 0 else limits.interval)) > 0:
                if wait > LONGEST_WAIT:
                    until = time.strftime("%Y-%m-%d %H:%M", time.localtime(time.time() + wait))
                    raise ReadError(Cause.HOST_REFUSED, f"{host} asked us to stay away until {until}")
                if wait > NOTICEABLE_WAIT + limits.interval and time.time() > self.paused_until.get(host, 0):
                    self.paused_until[host] = time.time() + wait
                    self.notify(f"{host} has asked us to slow down: waiting {wait:.0f} seconds.")
                self.sleep(wait)
            yield

    def pause(self, host: str, seconds: float) -> None:
        self.locks.timer(host, lambda left: max(left, seconds))

    @contextmanager
    def _connection(self, host: str, connections: int) -> Iterator[None]:
        self.sleep(0)
        while True:
            for number in range(connections):
                with self.locks.attempt(f"connection {number} to {host}") as ours:
                    if ours:
                        yield
                        return
            self.sleep(POLL_SECONDS)
