"""Reading a set of photographs: an items.jsonl with crops or fixations."""

import json
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from cropping.boxes import Box
from manuscripts.errors import FrontispieceError
from manuscripts.images import WORKING_SIDE, decode

INDEX_FILE = "items.jsonl"


@dataclass(frozen=True)
class Photo:
    path: Path
    crops: list[Box]  # one for each annotator
    fixations: list[list[float]]

    def load(self) -> Image.Image:
        return decode(self.path, WORKING_SIDE)


def is_photo_set(folder: Path) -> bool:
    return (folder / INDEX_FILE).is_file()


def read_photos(folder: Path, split: str) -> list[Photo]:
    photos = []
    for number, line in enumerate((folder / INDEX_FILE).read_bytes().splitlines(), 1):
        try:
            if line.strip() and (row := json.loads(line))["split"] == split:
                fixations = [[float(x), float(y)] for x, y in row.get("fixations") or []]
                crops = [Box(*map(float, crop)) for crop in ([] if fixations else row["crops"])]
                photos.append(Photo(folder / row["image"], crops, fixations))
        except (ValueError, KeyError, TypeError) as error:
            raise FrontispieceError(
                f"{folder / INDEX_FILE}, line {number} is not in the photos format: {error!r}"
            ) from error
    if not photos:
        raise FrontispieceError(f"{folder / INDEX_FILE} has no rows whose split is {split!r}.")
    return photos
