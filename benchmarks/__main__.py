"""Print the tables of docs/speed.md, measured on this machine."""

import platform
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import click

from benchmarks import ingesting, serving
from benchmarks.curators import curator_figures
from benchmarks.figures import Figure
from benchmarks.hosts import shelf_figures
from benchmarks.interfaces.table import file_command_figures, interface_figures
from benchmarks.large_library import generate
from benchmarks.masters import master_figures
from benchmarks.searching import search_figures
from benchmarks.workers import worker_figures
from manuscripts.domain.analysis import Kind
from manuscripts.lab.training.corpus import Corpus, read_books
from saliency.runtimes.interface import CORES

INGESTING = "start-up", "cpu", "memory", "masters", "host", "workers", "gpu"
PARTS = *INGESTING, "commands", "site", "python", "files", "library", "search", "taste"


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        details = Path("/proc/cpuinfo").read_text()
        vnni = "with" if "_vnni" in details else "without"
        processor = re.findall(r"model name\s*: (.*)", details)[0] + f" {vnni} VNNI"
    return f"{CORES} cores of {processor}, {platform.system()}, Python {platform.python_version()}"


def ingested(library: Path, corpus: Path) -> Path:
    if not library.exists():
        ingesting.ingest(library, corpus)
    return library


def measure(part: str, data: Path, work: Path, books: int, postgresql: str | None) -> Iterator[Figure]:
    corpus, training = data / "corpus/dev", data / "corpus/train"
    entries = [entry for book in read_books(corpus) for entry in book]

    def libraries() -> tuple[Path, Path, Path]:
        """A large one, one a tenth of its size, and a book to add to them."""
        for count in (books, books // 10):
            if not (work / f"{count}-books").exists():
                generate(work / f"{count}-books", count, ingested(work / "balanced", corpus))
        return (
            work / f"{books}-books",
            work / f"{books // 10}-books",
            ingesting.ordinary_book(work / "new-book", entries, 100),
        )

    def short_books() -> list[Path]:
        return [book[0].path.parent for book in read_books(training) if len(book) < 8 and Corpus(book).is_usable]

    parts: dict[str, Callable[[], Iterator[Figure]]] = {
        "start-up": lambda: ingesting.start_up_figures(entries, work),
        "cpu": lambda: ingesting.folder_figures(corpus, entries, work),
        "memory": lambda: ingesting.memory_figures(entries, work),
        "masters": lambda: master_figures(next(one.path for one in entries if one.kind == Kind.DECORATED), work),
        "host": lambda: shelf_figures(data, entries, work),
        "workers": lambda: worker_figures(postgresql, entries, work),
        "gpu": lambda: ingesting.gpu_figures(corpus, entries, work),
        "files": lambda: file_command_figures(short_books(), work),
        "library": lambda: serving.large_library_figures(*libraries()),
        "search": lambda: search_figures(work, ingested(work / "balanced", corpus), postgresql),
        "taste": lambda: curator_figures(ingested(work / "training", training)),
    }
    work.mkdir(parents=True, exist_ok=True)
    return parts[part]() if part in parts else interface_figures(part, *libraries(), postgresql)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Measure just these parts.")
@click.option("--books", type=click.IntRange(500), default=1000, show_default=True, help="In the large library.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep the generated libraries here.")
@click.option("--postgresql", metavar="URL", help="A server on which to make scratch databases, and measure those too.")
def main(data: Path, only: tuple[str, ...], books: int, work: Path | None, postgresql: str | None) -> None:
    click.echo(f"{hardware()}\n\n| | Frontispiece | Beside it |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for part in only or PARTS:
            for figure in measure(part, data, (work or Path(scratch)) / "frontispiece-benchmarks", books, postgresql):
                click.echo(f"| {' | '.join(figure)} |")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
