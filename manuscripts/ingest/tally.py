"""What a run has done so far."""

import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from manuscripts.errors import ReadError
from manuscripts.text import counted

MOST_EXAMPLES = 10


@dataclass
class Tally:
    books: int = 0
    held_back: int = 0  # books hidden because their source restricts access
    to_review: int = 0  # books hidden until they are reviewed
    to_score: int = 0
    scored: int = 0
    unchanged: int = 0
    no_image: int = 0
    failed_pages: int = 0
    failed_crops: int = 0
    failed_sources: int = 0
    causes: Counter[str] = field(default_factory=Counter)
    examples: list[str] = field(default_factory=list)  # of failures
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    def add(self, **amounts: int) -> None:
        with self._lock:
            for name, amount in amounts.items():
                setattr(self, name, getattr(self, name) + amount)

    def add_failure(self, error: ReadError, where: str, **amounts: int) -> None:
        self.add(**amounts)
        with self._lock:
            self.causes[error.cause] += 1
            if len(self.examples) < MOST_EXAMPLES and (example := f"{where}: {error}") not in self.examples:
                self.examples.append(example)

    def failure_summary(self) -> str | None:
        failed = {"source": self.failed_sources, "page": self.failed_pages, "crop": self.failed_crops}
        counts = " and ".join(counted(count, noun) for noun, count in failed.items() if count)
        return "\n".join([f"{counts} failed.", *self.examples]) if counts else None


Watch = Callable[[Tally], None]
