"""The documented methods, in a process that has the library open."""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import manuscripts
from benchmarks.figures import timed
from benchmarks.large_library import Subjects


def python_times(folder: Path, subjects: Subjects, scans: Path, out: Path) -> Iterator[tuple[str, float]]:
    with manuscripts.open_library(folder) as library:
        book, picture, curator = library.book(subjects.book), library.picture(subjects.picture), library.curator()
        page = library.page(book, subjects.number)
        library.search("lion")  # It loads the model.
        calls: dict[str, Callable[[], object]] = {
            "ingest(scans)": lambda: library.ingest(scans),
            "books()": lambda: list(library.books()),
            "book(id)": lambda: library.book(book.id),
            "pages(book)": lambda: library.pages(book),
            "page(book, 1)": lambda: library.page(book, 1),
            "pictures()": lambda: list(library.pictures()),
            "pictures(book, hidden=True)": lambda: list(library.pictures(book, hidden=True)),
            "picture(id)": lambda: library.picture(picture.id),
            "representative(book)": lambda: library.representative(book),
            "image(picture)": lambda: library.image(picture),
            "search(words)": lambda: library.search(f"a ship among {folder.name}"),
            "similar(picture)": lambda: library.similar(picture),
            "export('csv')": lambda: deque(library.export("csv"), 0),
            "export_files('covers')": lambda: library.export_files("covers", out / "from-python"),
            "export_files('covers'), unchanged": lambda: library.export_files("covers", out / "from-python"),
            "rank(book, count=3)": lambda: library.rank(book, count=3),
            "undo_ranking(book)": lambda: library.undo_ranking(book),
            "curator().pin(page)": lambda: curator.pin(page),
            "curator().hide(picture)": lambda: curator.hide(picture),
            "curator().on_all('hide', 50 books)": lambda: curator.on_all("hide", list(library.books())[:50]),
            "decisions()": library.decisions,
        }
        for name, call in calls.items():
            yield f"`library.{name}`", timed(call)
