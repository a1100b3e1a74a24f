"""Results go to standard output, progress and notices to standard error. Text from manifests is never markup."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

    from manuscripts.domain.tally import Tally

LOG_EVERY_SECONDS = 10

_bars: list["Progress"] = []


def notify(message: str) -> None:
    from manuscripts.domain.provenance.credentials import masked
    from manuscripts.domain.text import storable

    # While a bar is showing, sys.stderr is Rich's stand-in, which prints above it.
    sys.stderr.write(masked(storable(message)) + "\n")


def emit(pieces: Iterable[str]) -> None:
    """Data for other programs: UTF-8, whatever the terminal's encoding."""
    stream = sys.stdout.buffer
    for piece in pieces:
        stream.write(piece.encode("utf-8", "replace"))
    stream.flush()


def emit_json(value: object) -> None:
    emit([json.dumps(value, ensure_ascii=False), "\n"])


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    # The first column holds ids, which must stay whole to be copied.
    columns = [Column(heading, overflow="fold", no_wrap=number == 0) for number, heading in enumerate(headings)]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else " ".join(str(cell).split())) for cell in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def print_rows(rows: Sequence[Mapping[str, object]], as_json: bool, if_none: str) -> None:
    """A table leaves out the columns that are empty in every row."""
    if as_json:
        emit_json(rows)
    elif rows:
        used = [name for name in rows[0] if any(row[name] not in (None, "") for row in rows)]
        print_table(used, [[row[name] for name in used] for row in rows])
    else:
        notify(if_none)


@contextmanager
def progress() -> Iterator[Callable[["Tally"], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    from manuscripts.domain.text import counted
    from manuscripts.domain.time_left import TimeLeft, in_words

    console, logged, time_left = Console(stderr=True), time.monotonic(), TimeLeft()
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), "pages{task.fields[left]}"
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=None, left="")

        def watch(tally: "Tally") -> None:
            nonlocal logged
            done, books = tally.scored + tally.failed_pages, counted(tally.books, "book")
            books += f", {counted(tally.to_judge - tally.judged, 'page')} with the judge" * (
                tally.to_judge > tally.judged
            )
            left = "" if (seconds := time_left.of(tally)) is None else f"; {in_words(seconds)}"
            bar.update(task, description=books, completed=done, total=tally.to_score or None, left=left)
            if not console.is_terminal and time.monotonic() - logged > LOG_EVERY_SECONDS:
                logged = time.monotonic()
                notify(f"{done:,} of {tally.to_score:,} pages so far, in {books}{left}")

        _bars[:] = [bar] if console.is_terminal else []
        try:
            yield watch
        finally:
            _bars.clear()


@contextmanager
def without_progress() -> Iterator[None]:
    """For a question, which the bar would draw over."""
    for bar in _bars:
        bar.stop()
    try:
        yield
    finally:
        for bar in _bars:
            bar.start()
