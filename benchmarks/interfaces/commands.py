"""Each command as a process, start-up and all. In this order, none has anything to ask of a generated book's host."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import command, run, scratch_database, started, timed
from benchmarks.large_library import Subjects

PASSWORD = "a password for benchmarks"
ON_A_LIBRARY = """
ingest {scans}
inspect {scans} --json
retry {scans}
rescore {scans}
relink {scans} {scans}
remove --yes {scans}
status
list
list --collections
review
show {book} --pages
pictures {book}
search a ship
search --like {picture}
search --image {image}
export --format json
export --format csv
export --format covers --out {out}/covers
export --format iiif --out {out}/iiif --base-url https://example.org
export --format pictures --out {out}/pictures
export --format manifests --out {out}/manifests --base-url https://example.org
backup {out}/backup
pin {book} {number}
unpin {book}
undo 2
reorder {book} {number}
exclude {book} 1
include {book} 1
redraw {book} picture:{picture} 0.1,0.1,0.9,0.6
turn {book} picture:{picture} 90
alt-text {book} picture:{picture} Lions
set-kind {book} picture:{picture} map
reject {book} picture:{picture}
restore {book} picture:{picture}
add-picture {book} 2 0.1,0.1,0.5,0.5
uncrop {book}
hide {book} 3
release {book} 3
edit {book} --record-id 1
log
export --format labels --out {out}/labels
add-collection Herbals {book}
edit-collection Herbals --name Plants
remove-collection Plants --yes
rank -k 3
add-account guest --password-stdin
set-password guest --password-stdin
accounts
remove-account guest
remove --yes {book}
"""
ON_FILES = """
crop {images}
crop --subject photo {images}
saliency {images} --out {out}/maps
evaluate {books}
train {books} --fine-tune --epochs 1 --pages {pages} --out {out}/model
sample {out}/samples
fetch-model
"""
APART = "serve", "worker", "copy-to-postgresql"
ELSEWHERE = "sync"  # with the memory of an ingest, since it would ask the generated books' hosts


def _times(lines: str, library: Path, **values: object) -> Iterator[tuple[str, float]]:
    for line in lines.strip().splitlines():
        name, arguments = f"`{line.replace('{', '').replace('}', '')}`", shlex.split(line.format(**values))
        yield name, run(command(library, *arguments), PASSWORD).seconds
        if "--out" in line and line.startswith("export"):
            yield f"{name}, unchanged", run(command(library, *arguments)).seconds


def _until_ready(line: list[str]) -> None:
    with started(line):
        pass


def command_times(
    library: Path, subjects: Subjects, scans: Path, out: Path, postgresql: str | None
) -> Iterator[tuple[str, float]]:
    yield (
        "`serve`, until it listens",
        timed(lambda: _until_ready(command(library, "serve", "--port", 0, "--no-worker"))),
    )
    yield "`worker`, until it works", timed(lambda: _until_ready(command(library, "worker")))
    if postgresql:
        with scratch_database(postgresql) as url:
            yield "`copy-to-postgresql`", run(command(library, "copy-to-postgresql", url)).seconds
    paths = {"scans": scans.resolve(), "image": min(scans.iterdir()), "out": out}
    yield from _times(
        ON_A_LIBRARY, library, **subjects._asdict(), **{name: shlex.quote(str(path)) for name, path in paths.items()}
    )


def file_command_times(books: Path, images: int, out: Path) -> Iterator[tuple[str, float]]:
    """`books` are labelled."""
    files = shlex.join(map(str, list({path.stem: path for path in sorted(books.rglob("*.jpg"))}.values())[:images]))
    yield from _times(
        ON_FILES, out, images=files, books=shlex.quote(str(books)), pages=4 * images, out=shlex.quote(str(out))
    )
