"""Each kind of request waits in a line of its own, so that a flood of one kind cannot starve the others.

Python runs one thread at a time, so serving more of a kind at once would only slow the rest down.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from flask import Flask, Response, current_app, g, request

from app.web.current import current_library
from app.web.second_site import answer_apart
from manuscripts.domain.errors import Busy
from manuscripts.library.patrons.books import length_of_book

WIDTHS = {"shelf": 2, "searches": 3, "images": 3, "pages": 2, "lists": 1, "documents": 1, "model": 1, "scans": 2}
COSTLY = "lists", "documents", "model", "scans"
MOST_WAITING, PATIENCE_SECONDS = 64, 30  # in the costly lines together
THREADS = 200  # Those that wait cost nothing.
BUSY = "The site is busy. Please try again in a moment."

# By endpoint, or else by blueprint. None is for a view that needs no line, or that chooses its own.
LINES = {
    "static": None,
    "staff": None,
    "sign_in": None,
    "feeds.iiif": None,
    "records.site_map": None,
    "shelf": "shelf",
    "images": "images",
    "records.record": "images",
    "images.scan": "scans",
    "finding": "lists",
    "feeds.api": "lists",
    "feeds.api.book": "documents",
    "finding.by_image": "model",
    "finding.by_region": "model",
    "feeds.api.by_image": "model",
}
ASK_THE_MODEL_FOR_WORDS = "finding.wall", "feeds.api.pictures"
READ_A_WHOLE_BOOK, LONG_BOOK = ("books.book", "pages.page", "pictures.picture"), 500  # pages


class Line:
    """First come, first served."""

    def __init__(self, width: int, places: threading.Semaphore | None) -> None:
        self.free, self.places = width, places
        self.waiting: deque[threading.Event] = deque()
        self.lock = threading.Lock()

    def _wait(self) -> None:
        with self.lock:
            if self.free:
                self.free -= 1
                return
            if self.places and not self.places.acquire(blocking=False):
                raise Busy(BUSY)
            self.waiting.append(called := threading.Event())
        called.wait(PATIENCE_SECONDS)
        with self.lock:
            if self.places:
                self.places.release()
            if not called.is_set():
                self.waiting.remove(called)
                raise Busy(BUSY)

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._wait()
        try:
            yield
        finally:
            with self.lock:
                if self.waiting:
                    self.waiting.popleft().set()
                else:
                    self.free += 1


def line(name: str) -> Line:
    found: Line = current_app.extensions["lines"][name]
    return found


def _line_of_request() -> str | None:
    words = request.args.get("q", "").strip()
    if words and request.endpoint in ASK_THE_MODEL_FOR_WORDS:
        return "model"
    if words and request.endpoint == "shelf.shelf":
        return "searches"
    if request.endpoint in READ_A_WHOLE_BOOK:
        named = request.view_args or {}
        with line("pages").turn():
            if length_of_book(current_library(), named.get("book_id"), named.get("picture_id")) > LONG_BOOK:
                return "documents"
    return next((LINES[name] for name in (request.endpoint, *request.blueprints) if name in LINES), "pages")


def _join() -> Response | None:
    if name := _line_of_request():
        g.turn = ExitStack()
        g.turn.enter_context(line(name).turn())
    return answer_apart() if name == "documents" else None


def _leave(error: BaseException | None) -> None:
    if turn := g.pop("turn", None):
        turn.close()


def add_lines(site: Flask) -> None:
    places = threading.Semaphore(MOST_WAITING)
    site.extensions["lines"] = {name: Line(width, places if name in COSTLY else None) for name, width in WIDTHS.items()}
    site.before_request(_join)
    site.teardown_request(_leave)
