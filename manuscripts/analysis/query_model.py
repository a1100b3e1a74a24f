"""The model behind queries in words and by image. It takes one at a time, and lets only a few wait."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from cachetools import LRUCache, cached
from PIL import Image

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.analysis import PICTURE_EMBEDDER, Embedding
from manuscripts.domain.errors import Busy, FrontispieceError, ModelMissing
from manuscripts.domain.side_process import side_process
from saliency.errors import ModelError

QUERIES_AT_ONCE = 4
PATIENCE_SECONDS = 100  # enough for the model to load
HURRY_SECONDS = 0.4  # for a page that can do without pictures
RETRY_SECONDS = 30
BUSY = "The picture search is busy. Please try again in a moment."
STARTING = "The picture search is starting, which takes a few seconds."
MISSING = (
    "Pictures cannot be searched by what they show: the files of the SigLIP 2 model are missing or damaged. "
    "`frontispiece fetch-model` fetches them, or says which."
)


def _encode(model: ModelChoice, query: str | Image.Image) -> Embedding:
    from manuscripts.analysis import query_encoders

    if isinstance(query, str):
        return query_encoders.encode_words(model, [query])[0]
    return query_encoders.encode_view(model, query)


class QueryModel:
    name = PICTURE_EMBEDDER
    encode: Callable[..., Embedding] = staticmethod(_encode)

    def __init__(self, choice: ModelChoice, own_process: bool = False) -> None:
        """A site wants `own_process`: in a thread, loading would hold up every page."""
        self.choice, self.own_process, self.is_loaded = choice, own_process, False
        self._executor: Executor | None = None
        self._lock = threading.Lock()
        self._failure: tuple[float, str] = (0, "")
        self._loading: Future[Embedding] | None = None
        # Each page of results asks again.
        self._words = cached(LRUCache(1000), lambda text, hurried: text, threading.Lock())(self._ask)
        self._asked: set[Future[Embedding]] = set()

    def load(self) -> None:
        """In the background."""
        with suppress(FrontispieceError):
            if not (self.is_loaded or (self._loading and not self._loading.done())):
                self._loading = self._submit("picture")

    def words(self, text: str, if_ready: bool = False) -> Embedding:
        if if_ready and not self.is_loaded:
            self._check()
            self.load()
            raise Busy(STARTING)
        return self._words(text, if_ready)

    def image(self, view: Image.Image) -> Embedding:
        return self._ask(view)

    def _check(self) -> None:
        if time.monotonic() < self._failure[0]:
            raise ModelMissing(MISSING, self._failure[1])

    def _submit(self, query: str | Image.Image, hurried: bool = False) -> Future[Embedding]:
        self._check()
        with self._lock:
            self._asked = {one for one in self._asked if not one.done()}
            if len(self._asked) >= (QUERIES_AT_ONCE // 2 if hurried else QUERIES_AT_ONCE):
                raise Busy(BUSY)
            try:
                self._executor = self._executor or self._new_executor()
                future = self._executor.submit(self.encode, self.choice, query)
            except BrokenExecutor:  # Its process was killed.
                self._executor, self.is_loaded = self._new_executor(), False
                future = self._executor.submit(self.encode, self.choice, query)
            self._asked.add(future)
        future.add_done_callback(lambda done: self._finished(done, isinstance(query, str)))
        return future

    def _new_executor(self) -> Executor:
        return side_process() if self.own_process else ThreadPoolExecutor(1, "query model")

    def _finished(self, future: Future[Any], was_words: bool) -> None:
        error = None if future.cancelled() else future.exception()
        self.is_loaded |= was_words and not error
        if isinstance(error, ModelError):
            self._failure = time.monotonic() + RETRY_SECONDS, str(error)
            if self.own_process:
                logging.getLogger(__name__).warning("Pictures cannot be searched by what they show. %s", error)

    def _ask(self, query: str | Image.Image, hurried: bool = False) -> Embedding:
        try:
            return self._submit(query, hurried).result(HURRY_SECONDS if hurried else PATIENCE_SECONDS)
        except ModelError as error:
            raise ModelMissing(MISSING, str(error)) from error
        except (TimeoutError, BrokenExecutor) as error:
            raise Busy(BUSY) from error

    def close(self) -> None:
        with self._lock:
            if self._executor:
                self._executor.shutdown(wait=False, cancel_futures=True)
            self._executor, self.is_loaded = None, False
