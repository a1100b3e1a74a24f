"""Searching 200,000 pictures, on SQLite and on PostgreSQL, beside a plain scan in 32-bit floats."""

import random
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import requests

from benchmarks.figures import Figure, command, run, scratch_database, serving
from benchmarks.large_library import PLATES_PER_BOOK, generate
from benchmarks.serving import summary, timings
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.query_encoders import encode_words
from manuscripts.selection.likeness import vectors_of
from manuscripts.selection.taste.meaning import distinctive, vocabulary
from manuscripts.store.database.sqlite import CATALOGUE_FILE

PICTURES, REQUESTS, COMPARED = 200_000, 100, 20
WORDS = vocabulary().names


class PlainScan:
    def __init__(self, library: Path) -> None:
        with closing(sqlite3.connect(library / CATALOGUE_FILE)) as catalogue:
            rows = catalogue.execute("SELECT id, embedding FROM pictures WHERE type != 'initial'").fetchall()
        self.ids = np.array([row[0] for row in rows])
        self.vectors = np.frombuffer(b"".join(row[1] for row in rows), "<f2").reshape(len(rows), -1).astype(np.float32)
        self.words = distinctive(vectors_of(encode_words(ModelChoice(), WORDS[:COMPARED])))

    def recall(self, site: str) -> str:
        """Of as many of the scan's best as the site gives."""
        rows = random.Random(1).sample(range(len(self.ids)), COMPARED)
        by_words = [(f"?q={words}", vector, 0) for words, vector in zip(WORDS, self.words, strict=False)]
        shares = []
        for queries in (by_words, [(f"/{self.ids[row]}/similar", self.vectors[row], 1) for row in rows]):
            found = wanted = 0
            for path, vector, skipped in queries:
                given = {one["id"] for one in requests.get(f"{site}/api/pictures{path}").json()["pictures"]}
                best = self.ids[np.argsort(-(self.vectors @ vector))[skipped : skipped + len(given)]]
                found, wanted = found + len(given.intersection(best.tolist())), wanted + len(best)
            shares.append(f"{found / wanted:.3f}")
        return ", ".join(shares)


def _gigabytes(*selection: object) -> str:
    lines = subprocess.run(["ps", "-o", "rss=", *map(str, selection)], capture_output=True, text=True).stdout
    return f"{sum(map(int, lines.split())) * 1024 / 1e9:.2f} GB"


def _measure(library: Path, scan: PlainScan) -> dict[str, str]:
    def new_words(chance: random.Random) -> str:
        return " and ".join(chance.sample(WORDS, 2))  # The site remembers the words that it has been asked.

    with serving(library) as (site, process):
        start, shelf, times = time.perf_counter(), timings([lambda chance: f"{site}/"], pause=0.05), []
        while "is starting" in (page := requests.get(f"{site}/?q=ship").text) or "is busy" in page:
            times += islice(shelf, 5)
        found = {"search is ready after": f"{time.perf_counter() - start:.0f} s", "the shelf meanwhile": summary(times)}
        kinds: dict[str, Callable[[random.Random], str]] = {
            "words": lambda chance: f"/pictures?q={new_words(chance)}",
            "words, by the API": lambda chance: f"/api/pictures?q={new_words(chance)}",
            "words, in one collection": lambda chance: f"/pictures?q={new_words(chance)}&collection=3",
            "more like this": lambda chance: f"/pictures/{chance.choice(scan.ids)}/similar",
            "more like this, by the API": lambda chance: f"/api/pictures/{chance.choice(scan.ids)}/similar",
            "subjects": lambda chance: "/subjects",
            "one type": lambda chance: f"/pictures?type={chance.choice(['map', 'print', 'heraldry'])}",
        }
        for seed, (name, path) in enumerate(kinds.items()):
            asked = timings([lambda chance, path=path: site + path(chance)], seed)
            found[f"{name}, 95th percentile"] = summary(list(islice(asked, 2, 2 + REQUESTS)))
        found["recall: words, more like this"] = scan.recall(site)
        found["memory of the site, and of its other processes"] = (
            f"{_gigabytes('-p', process)}, {_gigabytes('--ppid', process)}"
        )
    return found


def search_figures(work: Path, real: Path, postgresql: str | None) -> Iterator[Figure]:
    library, on_server = work / "plates", work / "plates-on-postgresql"
    if not library.exists():
        generate(library, PICTURES // PLATES_PER_BOOK, real, plates=True)
    scan = PlainScan(library)
    ours, other = _measure(library, scan), {}
    if postgresql:
        with scratch_database(postgresql) as url:
            run(command(library, "copy-to-postgresql", url))
            on_server.mkdir(exist_ok=True)
            (on_server / "settings.toml").write_text(f'catalogue_url = "{url}"')
            other = _measure(on_server, scan)
    yield Figure(f"**{len(scan.ids):,} pictures**", "**SQLite**", "**PostgreSQL**")
    yield from (Figure(name, ours[name], other.get(name, "")) for name in ours)
