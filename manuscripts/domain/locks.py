"""Locks and timers that hold across all the processes that use a library."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

Rescheduling = Callable[[float], float | None]


class Locks(Protocol):
    def attempt(self, name: str) -> AbstractContextManager[bool]:
        """Whether the lock was free, and is now ours. A killed process's locks are freed."""

    def timer(self, name: str, reschedule: Rescheduling) -> float:
        """The seconds left on a timer. In the same step, `reschedule` may turn them into a new setting."""
