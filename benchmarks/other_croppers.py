"""Measure smartcrop.py and libvips on a labelled corpus. Needs the `vips` program.

python benchmarks/other_croppers.py CORPUS
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from smartcrop import SmartCrop

from cropping.boxes import WHOLE, Box
from manuscripts.lab.evaluation.figures import Figures, Verdicts
from manuscripts.lab.training.corpus import read_books


def fractions(x: float, y: float, width: float, height: float, size: tuple[int, int]) -> Box:
    return Box(x / size[0], y / size[1], (x + width) / size[0], (y + height) / size[1])


def smartcrop(path: Path) -> Box:
    with Image.open(path) as image:
        best = SmartCrop().crop(image.convert("RGB"), 100, 100, min_scale=0.5)["top_crop"]
        return fractions(best["x"], best["y"], best["width"], best["height"], image.size)


def libvips(path: Path) -> Box:
    with Image.open(path) as image, tempfile.TemporaryDirectory() as folder:
        side, out = round(0.7 * min(image.size)), f"{folder}/crop.v"
        subprocess.run(["vips", "smartcrop", path, out, str(side), str(side), "--interesting", "attention"], check=True)
        x, y = (-int(subprocess.check_output(["vipsheader", "-f", field, out])) for field in ("xoffset", "yoffset"))
        return fractions(x, y, side, side, image.size)


if __name__ == "__main__":
    books = read_books(Path(sys.argv[1]))
    for cropper in (smartcrop, libvips):
        figures = Figures()
        for entries in books:
            figures.add_book(entries, Verdicts(crops=[cropper(one.path) if one.pictures else WHOLE for one in entries]))
        print(cropper.__name__, *(f"{name} {value:.3f}" for name, value in figures.means().items()), sep="  ")
