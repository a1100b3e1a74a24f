"""All that ingest asks of a model."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from typing import NamedTuple, Protocol

from PIL import Image

from manuscripts.domain.analysis import Analysis
from manuscripts.domain.pictures import Finding


class AnalysedPage(NamedTuple):
    analysis: Analysis
    map: Image.Image
    pictures: Sequence[Finding]  # the main one first


class PageAnalyser(Protocol):
    def analyse(self, images: Sequence[Image.Image], from_hosts: Collection[int] = ()) -> list[AnalysedPage]: ...


class PageModel(Protocol):
    """An analyser with the threads that run it."""

    version: str
    threads: int
    pages_per_step: int

    def submit(self, task: Callable[[PageAnalyser], None]) -> Future[None]: ...
