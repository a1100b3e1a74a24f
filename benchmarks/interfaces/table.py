"""The times of both sizes, side by side."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.figures import Figure, duration
from benchmarks.interfaces.commands import command_times, file_command_times
from benchmarks.interfaces.python_api import python_times
from benchmarks.interfaces.site import site_times
from benchmarks.large_library import subjects_of

Times = Iterator[tuple[str, float]]


def _compared(large: Times, small: Times) -> Iterator[Figure]:
    """By turns, so that both meet the machine in the same state."""
    for (name, seconds), (_, smaller) in zip(large, small, strict=True):
        yield Figure(name, f"{duration(seconds)} ({seconds / smaller:.1f}x)", duration(smaller))


def _on_a_copy(library: Path, measure: Callable[[Path, Path], Times]) -> Times:
    with tempfile.TemporaryDirectory(dir=library.parent) as out:
        yield from measure(shutil.copytree(library, Path(out, library.name)), Path(out))


def interface_figures(kind: str, large: Path, tenth: Path, scans: Path, postgresql: str | None) -> Iterator[Figure]:
    measure: Callable[[Path, Path], Times] = {
        "commands": lambda copy, out: command_times(copy, subjects_of(copy), scans, out, postgresql),
        "site": lambda copy, out: site_times(copy, subjects_of(copy), min(scans.iterdir())),
        "python": lambda copy, out: python_times(copy, subjects_of(copy), scans, out),
    }[kind]
    yield Figure(f"**{kind.capitalize()}**", subjects_of(large).heading, subjects_of(tenth).heading)
    yield from _compared(_on_a_copy(large, measure), _on_a_copy(tenth, measure))


def file_command_figures(labelled_books: list[Path], work: Path) -> Iterator[Figure]:
    def times(count: int) -> Times:
        with tempfile.TemporaryDirectory(dir=work) as out:
            for book in labelled_books[:count]:
                shutil.copytree(book, Path(out, "books", book.name))
            yield from file_command_times(Path(out, "books"), 3 * count, Path(out))

    yield Figure("**Commands on files**", "**10 books, 30 images**", "**1 book, 3 images**")
    yield from _compared(times(10), times(1))
