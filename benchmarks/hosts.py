"""Ingesting over IIIF, from a server on this machine that is slow to answer."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import requests

import manuscripts
from benchmarks.figures import Figure, iiif_server
from benchmarks.ingesting import ingest, ordinary_book
from manuscripts.lab.training.corpus import Entry

BOOKS, PAGES, LATENCY, CONNECTIONS = 50, 200, 0.05, 2


def _covers(library: Path) -> int:
    with suppress(manuscripts.FrontispieceError), manuscripts.open_library(library) as opened:
        return sum(bool(book.cover_kind) for book in opened.books())
    return 0


def shelf_figures(data: Path, entries: list[Entry], work: Path) -> Iterator[Figure]:
    for number in range(BOOKS):
        ordinary_book(work / "shelf" / f"book-{number}", entries, PAGES)
    library = work / f"shelf-{time.time_ns()}"
    with iiif_server(data, work / "shelf", LATENCY) as root, ThreadPoolExecutor() as pool:
        start, job = (
            time.perf_counter(),
            pool.submit(ingest, library, f"{root}/collection.json", "--connections", CONNECTIONS),
        )
        while not job.done() and (not (library / "locks").exists() or _covers(library) < BOOKS):
            time.sleep(1)
        covered, whole = time.perf_counter() - start, job.result()
        asked = requests.get(f"{root}/stats").json()
    name = f"{BOOKS} books of {PAGES} pages over IIIF: every book has a cover after"
    yield Figure(name, f"{covered:.0f} s ({covered / whole.seconds:.0%})", f"the whole ingest: {whole.seconds:.0f} s")
    speed, allowed = BOOKS * PAGES / whole.seconds, CONNECTIONS / LATENCY
    yield Figure(
        "Its pace", f"{speed:.1f} pages/s", f"{CONNECTIONS} connections at {1000 * LATENCY:.0f} ms allow {allowed:.0f}"
    )
    yield Figure("Its requests for images", f"{asked['images']:,}", f"pages: {BOOKS * PAGES:,}")
    yield Figure("Its peak memory", f"{whole.peak_gigabytes:.2f} GB")
