"""One copy of the page model for all of a process's threads."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from PIL import Image

from manuscripts.analysis.model_files import ModelChoice

if TYPE_CHECKING:
    from manuscripts.analysis.analyser import AnalysedPage, Analyser


class SharedModel:
    def __init__(self, choice: ModelChoice) -> None:
        self.choice, self.version = choice, choice.version()
        self.lock = threading.Lock()

    @cached_property
    def analyser(self) -> "Analyser":
        # Loading takes seconds, and a run over unchanged books never needs it.
        from manuscripts.analysis.analyser import Analyser

        return Analyser(self.choice)

    def analyse(self, images: Sequence[Image.Image]) -> list["AnalysedPage"]:
        with self.lock:
            return self.analyser.analyse(images)
