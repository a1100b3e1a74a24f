"""How long an ingest will still take, by its pace so far."""

import time

from manuscripts.domain.tally import Tally

SECONDS_TO_TELL = 3


class TimeLeft:
    def __init__(self) -> None:
        self._start: tuple[float, int] | None = None

    def seconds(self, done: int, left: int) -> float | None:
        """None until it has watched some pages come in."""
        if not (done and left):
            return None if left else 0
        began, done_then = self._start = self._start or (time.monotonic(), done)
        watched = time.monotonic() - began
        return left * watched / (done - done_then) if done > done_then and watched > SECONDS_TO_TELL else None

    def of(self, tally: Tally) -> float | None:
        """A crop counts as a page. Pages that wait for the judge pile up as they have so far."""
        pages = tally.scored + tally.failed_pages
        seconds = self.seconds(pages + tally.cropped, max(0, tally.to_score - pages) + tally.to_crop - tally.cropped)
        if seconds is None or not pages:
            return None
        waiting = max(0, tally.to_judge - tally.judged) * max(1, tally.to_score / pages)
        return seconds + waiting * tally.judging_seconds / max(1, tally.judged) / tally.threads


def in_words(seconds: float) -> str:
    for units, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"about {round(seconds / length):,} {units} left"
    return "about a minute left" if seconds >= 45 else "under a minute left"
