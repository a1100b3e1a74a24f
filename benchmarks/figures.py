"""Running the command under measurement, and printing what was measured."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    ours: str
    baseline: str = ""


class Run(NamedTuple):
    seconds: float
    peak_gigabytes: float
    output: str


# A benchmark must never reach the catalogue or the queue that this shell is set up for.
for name in [name for name in os.environ if name.startswith("FRONTISPIECE_") and name != "FRONTISPIECE_TRUNK_DIR"]:
    del os.environ[name]


def command(library: Path, *arguments: object) -> list[str]:
    return [sys.executable, "-m", "app", "--library", str(library), *map(str, arguments)]


def run(line: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(line)} failed:\n{output[-2000:]}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024), output)


@contextmanager
def serving(library: Path) -> Iterator[tuple[str, int]]:
    """The site's address, and its process id."""
    with subprocess.Popen(
        command(library, "serve", "--port", 0, "--no-worker"), stdout=subprocess.PIPE, text=True
    ) as site:
        try:
            words = next(iter(site.stdout or ())).split()
            yield next(word for word in words if word.startswith("http")).rstrip("/"), site.pid
        finally:
            site.kill()
