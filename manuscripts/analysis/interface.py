"""All that ingest asks of a model."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, Protocol

from PIL import Image

from manuscripts.domain.analysis import Analysis, Embedding
from manuscripts.domain.pictures import Finding


class AnalysedPage(NamedTuple):
    analysis: Analysis
    map: Image.Image


class JudgedPage(NamedTuple):
    analysis: Analysis
    pictures: Sequence[Finding]  # the main one first


class PageAnalyser(Protocol):
    """Each step is a function of the pixels alone. Judging is the costliest, and most pages need none."""

    def analyse(self, images: Sequence[Image.Image]) -> list[AnalysedPage]: ...

    def judge(self, image: Image.Image, analysis: Analysis) -> JudgedPage: ...

    def embed(self, view: Image.Image) -> Embedding: ...


class PageModel(Protocol):
    """An analyser with the threads that run it."""

    version: str
    threads: int
    pages_per_step: int

    def submit(self, task: Callable[[PageAnalyser], None]) -> Future[None]: ...
