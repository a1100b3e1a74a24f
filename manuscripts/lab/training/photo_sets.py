"""Reading a set of photographs: an items.jsonl with crops or fixations."""

import json
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from cropping.boxes import Box
from manuscripts.domain.errors import FrontispieceError
from manuscripts.lab.training.labels import fractions, labelled_box, labelled_image, one_of

INDEX_FILE = "items.jsonl"


@dataclass(frozen=True)
class Photo:
    path: Path
    crops: list[Box]  # one for each annotator
    fixations: list[list[float]]

    def load(self) -> Image.Image:
        return labelled_image(self.path)


def is_photo_set(folder: Path) -> bool:
    return (folder / INDEX_FILE).is_file()


def read_photos(folder: Path, split: str) -> list[Photo]:
    photos = []
    for number, line in enumerate((folder / INDEX_FILE).read_bytes().splitlines(), 1):
        try:
            if line.strip() and one_of((row := json.loads(line))["split"], ("train", "test")) == split:
                fixations = [fractions([x, y]) for x, y in row.get("fixations") or []]
                crops = [labelled_box(crop) for crop in ([] if fixations else row["crops"])]
                if not (crops or fixations):
                    raise ValueError("it has neither crops nor fixations")
                photos.append(Photo(folder / row["image"], crops, fixations))
        except (ValueError, KeyError, TypeError) as error:
            raise FrontispieceError(
                f"{folder / INDEX_FILE}, line {number} is not in the photos format: {error!r}"
            ) from error
    if not photos:
        raise FrontispieceError(f"{folder / INDEX_FILE} has no rows whose split is {split!r}.")
    return photos
