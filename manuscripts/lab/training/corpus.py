"""Reading a labelled corpus: a folder per book, each with a book.json."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.domain.analysis import Kind
from manuscripts.domain.errors import FrontispieceError
from manuscripts.lab.training.labels import labelled_box, labelled_image, one_of

REGION_KINDS = ("illustration", "initial", "ornament", "text", "stamp")


@dataclass(frozen=True)
class LabelledPage:
    image: Image.Image
    kind: Kind
    pictures: tuple[Box, ...] = ()
    ornaments: tuple[Box, ...] = ()
    boxed: bool = True  # False where a picture or decoration is known to be there, but not where

    def moved(self, image: Image.Image, frame: Box) -> "LabelledPage":
        """The labels for `image`, in which this page lies at `frame`."""

        def move(boxes: tuple[Box, ...]) -> tuple[Box, ...]:
            return tuple(moved for box in boxes if (moved := box.placed_in(frame).intersection(WHOLE)).area)

        return replace(self, image=image, pictures=move(self.pictures), ornaments=move(self.ornaments))


@dataclass(frozen=True)
class Entry:
    path: Path
    kind: Kind | None  # None where the labeller was unsure
    pictures: tuple[Box, ...]
    ornaments: tuple[Box, ...]
    best: bool

    def load(self, kind: Kind) -> LabelledPage:
        unboxed = {Kind.PICTURE: not self.pictures, Kind.DECORATED: not self.ornaments}.get(kind, False)
        return LabelledPage(labelled_image(self.path), kind, self.pictures, self.ornaments, not unboxed)


def read_book(about: Path) -> list[Entry]:
    def boxes(page: dict[str, Any], *kinds: str) -> tuple[Box, ...]:
        regions = page.get("regions") or []
        return tuple(labelled_box(region["box"]) for region in regions if one_of(region["kind"], REGION_KINDS) in kinds)

    try:
        book = json.loads(about.read_bytes())
        return [
            Entry(
                about.parent / page["file"],
                None if (kind := one_of(page["kind"], [*Kind, "unsure"])) == "unsure" else Kind(kind),
                boxes(page, "illustration"),
                boxes(page, "initial", "ornament"),
                page["file"] in book.get("best", []),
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


class Corpus:
    def __init__(self, folder: Path, details: Path | None = None) -> None:
        entries = [entry for book in read_books(folder) for entry in book]
        self.entries = {kind: [entry for entry in entries if entry.kind == kind] for kind in Kind}
        self.details = sorted(details.glob("*.jpg")) if details else []
        if not self.entries[Kind.TEXT] or not any(entry.pictures for entry in self.entries[Kind.PICTURE]):
            raise FrontispieceError(f"{folder} needs both text pages and boxed picture pages.")
        # One long book must not stand for its whole kind.
        counts = Counter((entry.path.parent, entry.kind) for entry in entries)
        self.weights = {
            kind: [counts[entry.path.parent, kind] ** -0.4 for entry in self.entries[kind]] for kind in Kind
        }

    def page(self, kind: Kind, random: Random) -> LabelledPage:
        """A random page of `kind`, or of text if the corpus has none."""
        kind = kind if self.entries[kind] else Kind.TEXT
        return random.choices(self.entries[kind], self.weights[kind])[0].load(kind)

    def picture(self, random: Random) -> Image.Image:
        """A picture cut from a page, or the middle of a close-up."""
        if self.details and random.random() < 0.3:
            image = labelled_image(random.choice(self.details))
            middle = image.crop(Box(0.28, 0.2, 0.72, 0.78).pixels(image.size))
            # Some close-ups are of an initial beside its text, which shows as bare parchment.
            if sum(middle.convert("L").histogram()[165:]) < 0.3 * middle.width * middle.height:
                return middle
        while not (page := self.page(Kind.PICTURE, random)).pictures:
            pass
        return page.image.crop(max(page.pictures, key=lambda box: box.area).pixels(page.image.size))
