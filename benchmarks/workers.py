"""How workers scale on PostgreSQL, with a stand-in for the model that only sleeps. Run as a module, it is one."""

import secrets
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psycopg
from PIL import Image

from app.cli import main
from benchmarks.figures import Figure, command, run, scratch_database, started
from benchmarks.ingesting import ordinary_book
from cropping.boxes import WHOLE
from manuscripts.analysis.interface import AnalysedPage
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.analysis import Analysis, Embedding, Kind, Parts
from manuscripts.lab.training.corpus import Entry
from manuscripts.library import ingesting

SECONDS_A_PAGE, PAGES, BOOKS_A_WORKER = 0.25, 60, 2


class SleepingModel:
    threads, pages_per_step = 1, 8

    def __init__(self, choice: ModelChoice) -> None:
        self.version, self.pool = choice.version(), ThreadPoolExecutor(1)

    def submit(self, task: Callable[["SleepingModel"], None]) -> Future[None]:
        return self.pool.submit(task, self)

    def analyse(self, images: Sequence[Image.Image]) -> list[AnalysedPage]:
        time.sleep(SECONDS_A_PAGE * len(images))
        analysis = Analysis(
            self.version, Kind.TEXT, WHOLE, (), Parts(*[0.1] * 12), Embedding(self.version, b"\0<" * 384)
        )
        return [AnalysedPage(analysis, Image.new("L", (1, 1)))] * len(images)


def _speed(workers: int, url: str, entries: list[Entry], work: Path) -> float:
    library, books = work / f"{workers}-workers", work / f"books-for-{workers}"
    library.mkdir(parents=True, exist_ok=True)
    (library / "settings.toml").write_text(f'catalogue_url = "{url}"')
    for number in range(workers * BOOKS_A_WORKER):
        ordinary_book(books / str(number), entries, PAGES, {Kind.TEXT: 100})
    run(command(library, "add-account", "benchmark", "--password-stdin"), secrets.token_hex())  # It makes the tables.
    with ExitStack() as running, psycopg.connect(url, autocommit=True) as server, ThreadPoolExecutor() as pool:
        for _ in range(workers):
            running.enter_context(started([sys.executable, "-m", __name__, "--library", library, "worker"]))
        queued = pool.submit(run, command(library, "ingest", "--queue", books))
        while not server.execute("SELECT 1 FROM jobs").fetchone():
            time.sleep(0.05)
        start = time.perf_counter()
        queued.result()
        while server.execute("SELECT 1 FROM jobs WHERE state IN ('waiting', 'running')").fetchone():
            time.sleep(0.1)
        [[scored]] = server.execute("SELECT count(*) FROM analyses").fetchall()
        return scored / (time.perf_counter() - start)


def worker_figures(postgresql: str | None, entries: list[Entry], work: Path) -> Iterator[Figure]:
    if not postgresql:
        yield Figure("Eight workers", "not measured: give --postgresql")
        return
    speeds = []
    for workers in (8, 1):
        with scratch_database(postgresql) as url:
            speeds.append(_speed(workers, url, entries, work))
    name = f"Eight workers on PostgreSQL, with a model that sleeps {SECONDS_A_PAGE} s a page"
    yield Figure(name, f"{speeds[0]:.1f} pages/s ({speeds[0] / speeds[1]:.1f}x)", f"one: {speeds[1]:.1f}")


if __name__ == "__main__":
    ingesting.load_model = SleepingModel
    main()
