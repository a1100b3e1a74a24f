"""The speed, memory and disk space of `ingest`."""

import json
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from benchmarks.figures import Figure, Run, command, run
from benchmarks.other_croppers import smartcrop
from manuscripts.domain.analysis import Kind
from manuscripts.lab.training.corpus import Entry

DELAY, CONNECTIONS = 0.2, 2
# A guess at an ordinary manuscript. The corpus is chosen for its pictures, and has five times as many.
ORDINARY_BOOK = {Kind.PICTURE: 5, Kind.DECORATED: 7, Kind.TEXT: 83, Kind.BLANK: 3, Kind.BINDING: 2}


def ordinary_book(folder: Path, entries: list[Entry], pages: int) -> Path:
    chance = random.Random(0)
    by_kind = {kind: [entry.path for entry in entries if entry.kind == kind] for kind in ORDINARY_BOOK}
    folder.mkdir(parents=True, exist_ok=True)
    for number, kind in enumerate(chance.choices(list(ORDINARY_BOOK), list(ORDINARY_BOOK.values()), k=pages)):
        shutil.copyfile(chance.choice(by_kind[kind]), folder / f"{number}.jpg")
    return folder


def ingest(library: Path, source: object, *options: object) -> Run:
    shutil.rmtree(library, ignore_errors=True)
    return run(command(library, "ingest", source, *options))


def smartcrop_speed(paths: list[Path]) -> float:
    start = time.perf_counter()
    for path in paths:
        smartcrop(path)
    return len(paths) / (time.perf_counter() - start)


def speed_figure(name: str, pages: int, seconds: float, baseline: float) -> Figure:
    return Figure(
        name, f"{pages / seconds:.1f} pages/s ({pages / seconds / baseline:.2f}x)", f"smartcrop.py: {baseline:.0f}"
    )


def folder_figures(corpus: Path, entries: list[Entry], work: Path) -> Iterator[Figure]:
    """It leaves the corpus's library in work/balanced."""
    one_page = ordinary_book(work / "1-page", entries, 1)
    start_up = min(ingest(work / "scratch", one_page, "--device", "cpu").seconds for _ in range(2))
    yield Figure("Start-up: an ingest of one page", f"{start_up:.1f} s")
    for pace, runs in (("balanced", 3), ("thorough", 1)):
        baselines, times = [], []
        for _ in range(runs):  # in turn, so that a slow spell of the machine falls on both
            baselines.append(smartcrop_speed([entry.path for entry in entries]))
            times.append(ingest(work / pace, corpus, "--pace", pace, "--device", "cpu").seconds - start_up)
        name = f"The corpus's {len(entries)} pages, pace `{pace}`"
        yield speed_figure(name, len(entries), statistics.median(times), statistics.median(baselines))
    size = sum(path.stat().st_size for path in (work / "balanced").glob("catalogue*"))
    yield Figure("Disk for each page, with crops", f"{size / len(entries) / 1000:.0f} kB")
    books = {pages: ordinary_book(work / f"{pages}-pages", entries, pages) for pages in (500, 5000)}
    short, long = (ingest(work / "scratch", book, "--device", "cpu") for book in books.values())
    baseline = smartcrop_speed(list(books[500].iterdir()))
    yield speed_figure("5,000 pages with 5% pictures, pace `balanced`", 5000, long.seconds - start_up, baseline)
    yield Figure("Peak memory for those", f"{long.peak_gigabytes:.2f} GB", f"500 pages: {short.peak_gigabytes:.2f} GB")


def latency_figures(data: Path, longest_book: list[Entry], work: Path) -> Iterator[Figure]:
    book = longest_book[0].path.parent
    line = [
        sys.executable,
        str(data / "tools/serve_corpus.py"),
        str(book.parent),
        "--port",
        "0",
        "--latency",
        str(DELAY),
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server, ThreadPoolExecutor() as pool:
        try:
            root = next(iter(server.stdout or ())).strip().removesuffix("/collection.json")
            job = pool.submit(
                ingest, work / "scratch", f"{root}/{book.name}/manifest.json", "--connections", CONNECTIONS
            )
            counts = []
            while not job.done():
                counts.append((requests.get(f"{root}/stats").json().get("images", 0), time.perf_counter()))
                time.sleep(0.5)
        finally:
            server.kill()
    (first, start), *_, (last, end) = [entry for entry in counts if 0 < entry[0] < len(longest_book)]
    limit, speeds = CONNECTIONS / DELAY, ((last - first) / (end - start), len(longest_book) / job.result().seconds)
    names = (
        f"Over IIIF with {DELAY * 1000:.0f} ms of latency",
        f"The same {len(longest_book)} pages, with start-up and crops",
    )
    for name, speed in zip(names, speeds, strict=True):
        yield Figure(name, f"{speed:.1f} pages/s ({speed / limit:.0%})", f"{CONNECTIONS} connections allow {limit:.0f}")


def gpu_figures(corpus: Path, entries: list[Entry], work: Path) -> Iterator[Figure]:
    ask = "import torch; print(torch.cuda.get_device_name() if torch.cuda.is_available() else '')"
    if not (name := subprocess.check_output([sys.executable, "-c", ask], text=True).strip()):
        yield Figure("GPU", "not measured: there is none")
        return
    one, many = (
        ingest(work / "scratch", ordinary_book(work / f"{pages}-pages", entries, pages), "--device", "cuda").seconds
        for pages in (1, 5000)
    )
    yield Figure(f"5,000 pages with 5% pictures on {name}", f"{5000 / (many - one):.0f} pages/s")
    covers = []
    for device in ("cuda", "cpu"):
        ingest(work / "scratch", corpus, "--device", device)
        covers.append([book["cover"] for book in json.loads(run(command(work / "scratch", "list", "--json")).output)])
    same = sum(ours == other for ours, other in zip(*covers, strict=True))
    yield Figure("Covers that are the same as on the CPU", f"{same} of {len(covers[0])}")
