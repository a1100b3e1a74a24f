"""The site and `rank` on a large library, beside one a tenth of its size."""

import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import requests

from benchmarks.figures import Figure, Run, command, run, serving
from benchmarks.large_library import Subjects, subjects_of, words

REQUESTS, READERS, FLOOD_SECONDS = 100, 50, 8

Address = Callable[[random.Random], str]


def addresses(site: str) -> dict[str, Address]:
    """Each kind of request, spread over the whole library."""
    total = requests.get(f"{site}/api/books").json()["total"]
    pages = range(1, (total + 99) // 100 + 1)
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


def _flood(urls: list[str], seconds: float) -> Counter[int]:
    """Statuses. It runs in a process of its own, so that the client which is timed does not wait for these."""

    def ask(seed: int) -> list[int]:
        chance, statuses = random.Random(seed), []
        with requests.Session() as session:
            while time.monotonic() < end:
                reply = session.get(chance.choice(urls), stream=True)
                reply.raw.read()
                statuses.append(reply.status_code)
        return statuses

    end = time.monotonic() + seconds
    with ThreadPoolExecutor(READERS) as pool:
        return Counter(status for statuses in pool.map(ask, range(READERS)) for status in statuses)


def _floods(site: str, subjects: Subjects, kinds: dict[str, Address]) -> dict[str, str]:
    chance, book, found = random.Random(0), f"/books/{subjects.book}", {}
    floods = {
        "manifests and collection.json": [f"{kinds['book'](chance)}/manifest.json" for _ in range(300)]
        + [f"{site}{book}/manifest.json", f"{site}/collection.json"] * 150,
        "similar pictures": [kinds["more like this"](chance) for _ in range(600)],
        "pictures by words": [f"{site}/api/pictures?q={'+'.join(words(chance, 2))}" for _ in range(600)],
    }
    floods["all of those, and the longest book"] = [url for urls in floods.values() for url in urls]
    floods["all of those, and the longest book"] += [
        f"{site}{book}",
        f"{site}/api{book}",
        f"{site}/sitemap.xml?page=1",
    ] * 100
    with ProcessPoolExecutor(1) as apart:
        for name, urls in floods.items():
            flood, shelf = apart.submit(_flood, urls, FLOOD_SECONDS), timings([kinds["shelf"]], pause=0.03)
            times, statuses = [next(shelf) for _ in iter(flood.done, True)], flood.result()
            served = f"{statuses[200]:,} served, {statuses.total() - statuses[200]:,} refused"
            found[f"shelf, while {READERS} clients ask for {name}"] = f"{summary(times)}; {served}"
    return found


def _measure(library: Path, new_book: Path) -> dict[str, str]:
    found = {}
    with serving(library) as (site, _):
        kinds = addresses(site)
        requests.get(f"{site}/pictures?q=ship")  # It waits for the model.
        for name, kind in kinds.items():
            found[f"{name}, 95th percentile"] = summary(list(islice(timings([kind]), 5, 5 + REQUESTS)))
        found |= _floods(site, subjects_of(library), kinds)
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
    yield Figure("**A large library**", *(subjects_of(library).heading for library in (large, tenth)))
    ours, smaller = _measure(large, new_book), _measure(tenth, new_book)
    yield from (Figure(name, ours[name], smaller[name]) for name in ours)
