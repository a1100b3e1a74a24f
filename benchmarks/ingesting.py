"""The speed, memory and disk space of `ingest`, from folders."""

import json
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, Run, command, run, timed
from benchmarks.other_croppers import smartcrop
from manuscripts.domain.analysis import Kind
from manuscripts.lab.training.corpus import Entry

# In per cent. The corpus is chosen for its pictures, and has five times as many.
PLAIN_BOOK = {Kind.PICTURE: 5, Kind.TEXT: 91, Kind.BLANK: 3, Kind.BINDING: 1}
DECORATED_BOOK = PLAIN_BOOK | {Kind.DECORATED: 7, Kind.TEXT: 84}
EMBED = """
import time, numpy
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.networks.loading import Networks
embed, views = Networks(ModelChoice(device="cuda"), 1).embed, numpy.zeros((2048, 3, 224, 224), "uint8")
embed(views[:32])
start = time.perf_counter()
embed(views)
print(round(len(views) / (time.perf_counter() - start)))
"""


def ordinary_book(folder: Path, entries: list[Entry], pages: int, mix: dict[Kind, int] = PLAIN_BOOK) -> Path:
    chance = random.Random(folder.name)
    by_kind = {kind: [entry.path for entry in entries if entry.kind == kind] for kind in mix}
    kinds = [kind for kind, share in mix.items() for _ in range(round(pages * share / 100))]
    chance.shuffle(kinds)
    folder.mkdir(parents=True, exist_ok=True)
    for number, kind in enumerate(kinds):
        shutil.copyfile(chance.choice(by_kind[kind]), folder / f"{number:05}.jpg")
    return folder


def ingest(library: Path, source: object, *options: object) -> Run:
    shutil.rmtree(library, ignore_errors=True)
    return run(command(library, "ingest", source, *options))


def _one_page(work: Path, entries: list[Entry], kind: Kind, device: str = "cpu") -> float:
    book = ordinary_book(work / f"one-{kind}", entries, 1, {kind: 100})
    return min(ingest(work / "scratch", book, "--device", device).seconds for _ in range(3))


def start_up_figures(entries: list[Entry], work: Path) -> Iterator[Figure]:
    torch, python = (min(run([sys.executable, "-c", code]).seconds for _ in range(3)) for code in ("import torch", ""))
    for kind in (Kind.TEXT, Kind.PICTURE):
        seconds = _one_page(work, entries, kind, "auto")
        yield Figure(
            f"An ingest of one {kind} page", f"{seconds:.1f} s ({seconds / torch:.1f}x)", f"import torch: {torch:.1f} s"
        )
    seconds = min(run(command(work, "--help")).seconds for _ in range(3))
    yield Figure("`--help`", f"{seconds:.2f} s", f"Python alone: {python:.2f} s")


def folder_figures(corpus: Path, entries: list[Entry], work: Path) -> Iterator[Figure]:
    """It leaves the corpus's library in work/balanced."""
    start_up = _one_page(work, entries, Kind.TEXT)
    for name, mix in (("plain", PLAIN_BOOK), ("decorated", DECORATED_BOOK)):
        for number in range(2):
            ordinary_book(work / name / f"{name}-{number}", entries, 300, mix)
    for name, source, library in (
        ("Books of 300 pages, 5% with pictures", work / "plain", "scratch"),
        ("The same, and 7% decorated", work / "decorated", "scratch"),
        (f"The corpus's {len(entries)} pages", corpus, "balanced"),
    ):
        files = list(source.rglob("*.jpg"))
        baseline = len(files) / timed(lambda files=files: list(map(smartcrop, files)))
        speed = len(files) / (ingest(work / library, source, "--device", "cpu").seconds - start_up)
        yield Figure(name, f"{speed:.1f} pages/s ({speed / baseline:.2f}x)", f"smartcrop.py: {baseline:.0f}")
        size = sum(path.stat().st_size for path in (work / library).glob("catalogue*"))
        yield Figure("Disk for each of those pages, with crops", f"{size / len(files) / 1000:.0f} kB")


def memory_figures(entries: list[Entry], work: Path) -> Iterator[Figure]:
    ingests, syncs = [], []
    for pages in (5000, 500):
        ingests.append(
            ingest(work / "scratch", ordinary_book(work / f"{pages}-pages", entries, pages), "--device", "cpu")
        )
        syncs.append(run(command(work / "scratch", "sync")))
    yield Figure("**One book**", "**5,000 pages**", "**500 pages**")
    yield Figure("`ingest`", *(f"{one.seconds:.0f} s, at most {one.peak_gigabytes:.2f} GB" for one in ingests))
    yield Figure("`sync`, with no change", *(f"{one.seconds:.1f} s" for one in syncs))


def gpu_figures(corpus: Path, entries: list[Entry], work: Path) -> Iterator[Figure]:
    ask = "import torch; print(torch.cuda.get_device_name() if torch.cuda.is_available() else '')"
    if not (name := subprocess.check_output([sys.executable, "-c", ask], text=True).strip()):
        yield Figure("GPU", "not measured: there is none")
        return
    book = ordinary_book(work / "5000-pages", entries, 5000)
    seconds = ingest(work / "scratch", book, "--device", "cuda").seconds - _one_page(
        work, entries, Kind.PICTURE, "cuda"
    )
    yield Figure(f"5,000 pages with 5% pictures on {name}", f"{5000 / seconds:.0f} pages/s")
    yield Figure("Pictures embedded a second, in full batches", run([sys.executable, "-c", EMBED]).output.split()[-1])
    covers = []
    for device in ("cuda", "cpu"):
        ingest(work / "scratch", corpus, "--device", device)
        covers.append([book["cover"] for book in json.loads(run(command(work / "scratch", "list", "--json")).output)])
    same = sum(ours == other for ours, other in zip(*covers, strict=True))
    yield Figure("Covers that are the same as on the CPU", f"{same} of {len(covers[0])}")
