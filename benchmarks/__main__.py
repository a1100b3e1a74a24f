"""Print the table of docs/speed.md, measured on this machine."""

import platform
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from benchmarks import ingesting, serving
from benchmarks.curators import curator_figures
from benchmarks.figures import Figure
from benchmarks.large_library import generate
from benchmarks.searching import search_figures
from manuscripts.analysis.shared_model import CORES
from manuscripts.lab.training.corpus import read_books

PARTS = ("cpu", "latency", "gpu", "start-up", "library", "search", "taste")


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
    corpus = data / "corpus/dev"
    labelled = read_books(corpus)
    entries = [entry for book in labelled for entry in book]
    if part == "cpu":
        yield from ingesting.folder_figures(corpus, entries, work)
    elif part == "latency":
        yield from ingesting.latency_figures(data, max(labelled, key=len), work)
    elif part == "gpu":
        yield from ingesting.gpu_figures(corpus, entries, work)
    elif part == "start-up":
        yield from serving.start_up_figures()
    elif part == "taste":
        yield from curator_figures(ingested(work / "training", data / "corpus/train"))
    elif part == "search":
        yield from search_figures(work, ingested(work / "balanced", corpus), postgresql)
    else:
        ingested(work / "balanced", corpus)
        large, tenth = (work / f"{count}-books" for count in (books, books // 10))
        for folder, count in ((large, books), (tenth, books // 10)):
            if not folder.exists():
                generate(folder, count, work / "balanced")
        yield from serving.large_library_figures(large, tenth, ingesting.ordinary_book(work / "new-book", entries, 100))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Measure just these parts.")
@click.option("--books", type=click.IntRange(1000), default=5000, show_default=True, help="In the large library.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Keep the generated libraries here.")
@click.option("--postgresql", metavar="URL", help="An empty database, to measure searching there too.")
def main(data: Path, only: tuple[str, ...], books: int, work: Path | None, postgresql: str | None) -> None:
    click.echo(f"{hardware()}\n\n| | Frontispiece | Beside it |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for part in only or PARTS:
            for figure in measure(part, data, (work or Path(scratch)) / "frontispiece-benchmarks", books, postgresql):
                click.echo(f"| {' | '.join(figure)} |")


main(prog_name="python -m benchmarks")
