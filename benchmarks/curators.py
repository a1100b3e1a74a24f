"""Simulated curators, each of whom likes one thing, and how many covers they must still correct after some picks.

Few real books offer an animal or a diagram among other pictures, so the training pages are dealt into volumes. Each has
one page that the curator likes and seven pictures that they do not. No page is in two volumes.
"""

import random
import statistics
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from benchmarks.figures import Figure
from manuscripts import open_library
from manuscripts.curation.shown import curated_pages
from manuscripts.domain.analysis import Kind
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.selection import LEARNED, SelectionOptions
from manuscripts.lab.training.model_labels import LABELS
from manuscripts.selection.choose import choose_pages
from manuscripts.selection.curated import CuratedPage
from manuscripts.selection.taste.learning import learn
from manuscripts.selection.taste.lessons import lesson_of
from manuscripts.selection.taste.steering import Taste, steered
from manuscripts.store.pages import pages_of

PICKS, OTHERS, DEALS = 20, 7, 10
LISTED = tomllib.loads(Path(__file__).with_name("liked_pages.toml").read_text("utf-8"))
LIKED = {
    **{taste: {(book, page) for book in books for page in books[book].split()} for taste, books in LISTED.items()},
    "title pages": {(book, Path(file).stem) for book, files in LABELS["title_pages"].items() for file in files},
}

Pages = dict[tuple[str, str], CuratedPage]


def labelled_pages(folder: Path) -> Pages:
    found = {}
    with open_library(folder) as library, library.catalogue().reading() as connection:
        for book in library.books():
            scored = curated_pages(connection, book.id, Decisions([], frozenset()))
            if (
                sum(page.analysis.kind == Kind.PICTURE for page in scored.values()) > 1
                or book.label in LABELS["title_pages"]
            ):
                found |= {(book.label, str(page.label)): scored[page.id] for page in pages_of(connection, book.id)}
    return found


def _cover(volume: list[CuratedPage], taste: Taste) -> int:
    steering = steered(volume, taste)
    return steering.title_page or choose_pages(volume, taste.options, scores=steering.scores)[0]


def corrections(pages: Pages, liked: set[tuple[str, str]], seed: int) -> tuple[float, float, int]:
    """The share of the other volumes whose cover is wrong, by default and after the picks; and how many they are."""
    chance = random.Random(seed)
    wanted = [page for name, page in pages.items() if name in liked]
    unknown = LABELS["titles_unknown"] if liked is LIKED["title pages"] else []
    others = [
        page
        for name, page in pages.items()
        if name not in liked
        and page.analysis.kind == Kind.PICTURE
        and not any(fnmatch(name[0], one) for one in unknown)
    ]
    wanted = wanted[: len(others) // OTHERS]
    for pile in (wanted, others):
        chance.shuffle(pile)
    volumes = [[page, *others[place * OTHERS : (place + 1) * OTHERS]] for place, page in enumerate(wanted)]
    lessons = []
    for volume in volumes[:PICKS]:
        pinned = Decisions([], frozenset())
        pinned.pinned = volume[0].page_id
        lessons += filter(None, [lesson_of(volume, pinned, {})])
    learned = Taste(SelectionOptions(1, method=LEARNED, learned="weights"), {"weights": learn(lessons)[0]})
    before, after = (
        statistics.mean(_cover(volume, taste) != volume[0].page_id for volume in volumes[PICKS:])
        for taste in (Taste(SelectionOptions(1), {}), learned)
    )
    return before, after, len(volumes) - PICKS


def curator_figures(training_library: Path) -> Iterator[Figure]:
    pages = labelled_pages(training_library)
    for name, liked in LIKED.items():
        before, after, volumes = map(
            statistics.mean, zip(*(corrections(pages, liked, seed) for seed in range(DEALS)), strict=True)
        )
        yield Figure(
            f"Covers corrected for {name}, of {volumes} volumes", f"learned: {after:.0%}", f"default: {before:.0%}"
        )
