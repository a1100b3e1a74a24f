"""The site and `rank` on a large library, beside one a tenth of its size."""

import json
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import requests

from benchmarks.figures import Figure, Run, command, run, serving
from benchmarks.large_library import PAGES_PER_BOOK, words

REQUESTS, READERS = 200, 50

Address = Callable[[random.Random], str]


def addresses(site: str) -> dict[str, Address]:
    """Each kind of request, spread over the whole library."""
    total = requests.get(f"{site}/api/books").json()["total"]
    pages = range(1, total // 100 + 1)
    books = [book for page in pages for book in requests.get(f"{site}/api/books?page={page}").json()["books"]]
    return {
        "shelf": lambda chance: (
            f"{site}/?sort={chance.choice(['title', 'newest', 'illustrated'])}&page={chance.randint(1, total // 40)}"
        ),
        "search": lambda chance: f"{site}/?q={'+'.join(words(chance, chance.randint(1, 2)))}",
        "book": lambda chance: chance.choice(books)["url"],
        "thumbnail": lambda chance: f"{chance.choice(books)['thumbnail_url']}?size=400",
        "wall": lambda chance: f"{site}/pictures?page={chance.randint(1, 20)}",
        "more like this": lambda chance: f"{chance.choice(books)['representative'][0]['url']}/similar",
    }


def timings(kinds: list[Address], seed: int = 0, pause: float = 0) -> Iterator[float | None]:
    """Milliseconds for request after request, or None for one that fails."""
    chance = random.Random(seed)
    with requests.Session() as session:
        while True:
            url, start = chance.choice(kinds)(chance), time.perf_counter()
            try:
                session.get(url, timeout=60).raise_for_status()
                yield 1000 * (time.perf_counter() - start)
            except requests.RequestException:
                yield None
            time.sleep(pause)


def summary(times: list[float | None]) -> str:
    errors = f", {times.count(None)} errors" if None in times else ""
    return f"{statistics.quantiles([one for one in times if one], n=20)[-1]:.0f} ms{errors}"


def read_during(line: list[str], kinds: list[Address], readers: int, pause: float) -> tuple[Run, str]:
    with ThreadPoolExecutor(readers + 1) as pool:
        job = pool.submit(run, line)

        def read(seed: int) -> list[float | None]:
            times = timings(kinds, seed, pause)
            return [next(times) for _ in iter(job.done, True)]

        times = [one for found in pool.map(read, range(readers)) for one in found]
    return job.result(), f"{times.count(None)} errors in {len(times):,}; {summary([one for one in times if one])}"


def _measure(library: Path, new_book: Path) -> dict[str, str]:
    found = {}
    with serving(library) as (site, _):
        kinds = addresses(site)
        for name, kind in kinds.items():
            found[f"{name}, 95th percentile"] = summary(list(islice(timings([kind]), 5, 5 + REQUESTS)))
        usual = list(kinds.values())[:4]
        for name, options in (
            ("`rank` with new options", ["--method", "contrast", "-k", 4]),
            ("`rank` with no change", []),
        ):
            ranked, read = read_during(command(library, "rank", *options), usual, 1, 0.1)
            found[name] = f"{ranked.seconds:.0f} s, at most {ranked.peak_gigabytes:.2f} GB"
            found.setdefault("a reader meanwhile", read)
        run(command(library, "rank", "--reset"))
        _, found[f"{READERS} readers during an ingest"] = read_during(
            command(library, "ingest", new_book), usual, READERS, 0
        )
    run(command(library, "remove", "--yes", new_book.resolve()))
    return found


def large_library_figures(large: Path, tenth: Path, new_book: Path) -> Iterator[Figure]:
    books = [json.loads(run(command(library, "status", "--json")).output)["books"] for library in (large, tenth)]
    yield Figure("**A large library**", *(f"**{count:,} books, {count * PAGES_PER_BOOK:,} pages**" for count in books))
    ours, smaller = _measure(large, new_book), _measure(tenth, new_book)
    yield from (Figure(name, ours[name], smaller[name]) for name in ours)


def start_up_figures() -> Iterator[Figure]:
    lines = [sys.executable, "-m", "app", "--help"], [sys.executable, "-c", ""]
    ours, python = (statistics.median(run(line).seconds for _ in range(9)) for line in lines)
    yield Figure("`--help`", f"{ours:.2f} s", f"Python alone: {python:.2f} s")
