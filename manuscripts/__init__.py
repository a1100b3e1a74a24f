"""Frontispiece for Python programs. `open_library` and what docs/python.md says of it are stable; the rest is not."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from manuscripts.domain.errors import FrontispieceError

if TYPE_CHECKING:
    from manuscripts.library.api import Library

__all__ = ["FrontispieceError", "open_library"]


def open_library(folder: str | os.PathLike[str], **settings: Any) -> "Library":
    """The library in `folder`, with any settings that are to override its own. `ingest` makes one if there is none."""
    from manuscripts.library.api import Library

    return Library(Path(folder), settings)
