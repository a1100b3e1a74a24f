"""Reading a labelled corpus: a folder per book, each with a book.json."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.domain.analysis import Kind
from manuscripts.domain.errors import FrontispieceError
from manuscripts.lab.training.labels import labelled_box, labelled_image, one_of

REGION_KINDS = ("illustration", "initial", "ornament", "text", "stamp")
BUSY_MARGIN = 17  # the spread of hues under a miniature, past which a painted border is there


@dataclass(frozen=True)
class LabelledPage:
    image: Image.Image
    kind: Kind
    pictures: tuple[Box, ...] = ()
    initials: tuple[Box, ...] = ()
    boxed: bool = True  # False where a picture or decoration is known to be there, but not where
    title_page: bool = False

    def moved(self, image: Image.Image, frame: Box) -> "LabelledPage":
        """The labels for `image`, in which this page lies at `frame`."""

        def move(boxes: tuple[Box, ...]) -> tuple[Box, ...]:
            return tuple(moved for box in boxes if (moved := box.placed_in(frame).intersection(WHOLE)).area)

        return replace(self, image=image, pictures=move(self.pictures), initials=move(self.initials))


@dataclass(frozen=True)
class Entry:
    path: Path
    family: str  # Books from one source share woodcuts and habits of scanning, so they count as one.
    kind: Kind | None  # None where the labeller was unsure
    pictures: tuple[Box, ...]
    initials: tuple[Box, ...]
    ornaments: tuple[Box, ...]
    stamps: tuple[Box, ...]
    best: bool
    title_page: bool

    def load(self, kind: Kind) -> LabelledPage:
        boxes = {Kind.PICTURE: self.pictures, Kind.DECORATED: self.initials + self.ornaments}
        return LabelledPage(labelled_image(self.path), kind, self.pictures, self.initials, bool(boxes.get(kind, True)))


def read_book(about: Path) -> list[Entry]:
    def boxes(page: dict[str, Any], kind: str) -> tuple[Box, ...]:
        regions = page.get("regions") or []
        return tuple(labelled_box(region["box"]) for region in regions if one_of(region["kind"], REGION_KINDS) == kind)

    try:
        book = json.loads(about.read_bytes())
        return [
            Entry(
                about.parent / page["file"],
                str(book.get("repo") or about.parent.name),
                None if (kind := one_of(page["kind"], [*Kind, "unsure"])) == "unsure" else Kind(kind),
                boxes(page, "illustration"),
                boxes(page, "initial"),
                boxes(page, "ornament"),
                boxes(page, "stamp"),
                page["file"] in book.get("best", []),
                bool(page.get("title_page")),
            )
            for page in book["pages"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise FrontispieceError(f"{about} is not in the corpus format: {error!r}") from error


def read_books(folder: Path) -> list[list[Entry]]:
    books = [read_book(about) for about in sorted(folder.glob("*/book.json"))]
    if not books:
        raise FrontispieceError(f"{folder} has no items.jsonl, and no folder in it has a book.json.")
    if missing := next((entry.path for book in books for entry in book if not entry.path.is_file()), None):
        raise FrontispieceError(f"{missing} is listed in its book.json, but is not there.")
    return books


def folds_of(entries: Sequence[Entry], count: int) -> dict[str, int]:
    """By family. They are dealt in turn, those with most pictures first."""
    pictures = Counter(entry.family for entry in entries if entry.kind == Kind.PICTURE)
    families = sorted({entry.family for entry in entries}, key=lambda family: (-pictures[family], family))
    return {family: place % count for place, family in enumerate(families)}


class Corpus:
    """Pages to compose from. An entry that is given several times is drawn that much more often."""

    def __init__(self, entries: Sequence[Entry], details: Path | None = None, diagrams: Path | None = None) -> None:
        self.entries = {kind: [entry for entry in entries if entry.kind == kind] for kind in Kind}
        self.details, self.diagrams = (sorted(folder.glob("*.jpg")) if folder else [] for folder in (details, diagrams))
        # One large family must not stand for its whole kind.
        counts = Counter((entry.family, entry.kind) for entry in set(entries))
        self.weights = {kind: [counts[entry.family, kind] ** -0.4 for entry in self.entries[kind]] for kind in Kind}

    @property
    def is_usable(self) -> bool:
        return bool(self.entries[Kind.TEXT]) and any(entry.pictures for entry in self.entries[Kind.PICTURE])

    @cached_property
    def bordered(self) -> list[Entry]:
        """Pages with one miniature inside a painted border."""

        def is_bordered(entry: Entry) -> bool:
            if len(entry.pictures) != 1 or not (entry.pictures[0].area < 0.4 and entry.pictures[0].y1 < 0.75):
                return False
            image = labelled_image(entry.path)
            margin = np.asarray(image.crop(Box(0.15, 0.75, 0.85, 0.88).pixels(image.size)), dtype=np.float32)
            return bool((margin[..., 0] - margin[..., 2]).std() > BUSY_MARGIN)

        return list(filter(is_bordered, dict.fromkeys(self.entries[Kind.PICTURE])))

    def page(self, kind: Kind, random: Random) -> LabelledPage:
        """A random page of `kind`, or of text if the corpus has none."""
        kind = kind if self.entries[kind] else Kind.TEXT
        return random.choices(self.entries[kind], self.weights[kind])[0].load(kind)

    def ornament(self, random: Random, initial: bool) -> Image.Image | None:
        """An initial, or else a headpiece, border or device, cut from its page."""
        entries = self.entries[Kind.DECORATED] + self.entries[Kind.PICTURE]
        found = [(entry, box) for entry in entries for box in (entry.initials if initial else entry.ornaments)]
        if not (found := [(entry, box) for entry, box in found if box.area > 0.008]):
            return None
        entry, box = random.choice(found)
        image = labelled_image(entry.path)
        return image.crop(box.pixels(image.size))

    def picture(self, random: Random, close_ups: float = 0.3) -> Image.Image:
        """A picture cut from a page, or the middle of a close-up."""
        if self.details and random.random() < close_ups:
            image = labelled_image(random.choice(self.details))
            middle = image.crop(Box(0.28, 0.2, 0.72, 0.78).pixels(image.size))
            # Some close-ups are of an initial beside its text, which shows as bare parchment.
            if sum(middle.convert("L").histogram()[165:]) < 0.3 * middle.width * middle.height:
                return middle
        while not (page := self.page(Kind.PICTURE, random)).pictures:
            pass
        return page.image.crop(max(page.pictures, key=lambda box: box.area).pixels(page.image.size))
