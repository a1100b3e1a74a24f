"""What a run has done so far."""

import threading
from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Tally:
    books: int = 0
    held_back: int = 0  # books hidden because their source restricts access
    to_score: int = 0
    scored: int = 0
    unchanged: int = 0
    no_image: int = 0
    failed_pages: int = 0
    failed_crops: int = 0
    failed_sources: int = 0
    causes: Counter[str] = field(default_factory=Counter)
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    def add(self, cause: str | None = None, **amounts: int) -> None:
        with self._lock:
            for name, amount in amounts.items():
                setattr(self, name, getattr(self, name) + amount)
            if cause:
                self.causes[cause] += 1
