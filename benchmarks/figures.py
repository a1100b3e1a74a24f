"""Running the command under measurement, and printing what was measured."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psycopg
from sqlalchemy import make_url


class Figure(NamedTuple):
    name: str
    ours: str
    baseline: str = ""


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_gigabytes: float
    output: str


# A benchmark must never reach the catalogue or the queue that this shell is set up for.
for name in [name for name in os.environ if name.startswith("FRONTISPIECE_") and name != "FRONTISPIECE_TRUNK_DIR"]:
    del os.environ[name]


def command(library: Path, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "app", "--library", str(library), *map(str, arguments)]


# A process's peak memory starts from its parent's, so the parent that measures it must be a small one.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stderr=subprocess.STDOUT)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


def run(line: Sequence[object], typed: str = "") -> Run:
    words = list(map(str, line))
    done = subprocess.run([sys.executable, "-c", MEASURE, *words], input=typed, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}")
    seconds, processor_seconds, peak = map(float, done.stderr.split())
    return Run(seconds, processor_seconds, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024), done.stdout)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


@contextmanager
def started(line: Sequence[object]) -> Iterator[tuple[str, int]]:
    """A program that goes on until it is stopped: its first line, and its process id."""
    with subprocess.Popen(
        list(map(str, line)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield next(iter(process.stdout or ())), process.pid
        finally:
            process.kill()


@contextmanager
def serving(library: Path) -> Iterator[tuple[str, int]]:
    """The site's address, and its process id."""
    with started(command(library, "serve", "--port", 0, "--no-worker")) as (line, process):
        yield next(word for word in line.split() if word.startswith("http")).rstrip("/"), process


@contextmanager
def iiif_server(data: Path, books: Path, latency: float) -> Iterator[str]:
    with started([sys.executable, data / "tools/serve_corpus.py", books, "--port", 0, "--latency", latency]) as (
        line,
        _,
    ):
        yield line.strip().removesuffix("/collection.json")


@contextmanager
def scratch_database(postgresql: str) -> Iterator[str]:
    """The URL of a new database on that server."""
    name = f"frontispiece_benchmark_{secrets.token_hex(6)}"
    with psycopg.connect(postgresql, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
        try:
            yield make_url(postgresql).set(database=name).render_as_string(hide_password=False)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
