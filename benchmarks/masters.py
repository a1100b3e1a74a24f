"""Decoding large masters, beside vipsthumbnail. It needs libvips's programs, with JPEG 2000."""

import sys
from collections.abc import Iterator
from pathlib import Path

import pyvips
from PIL import Image

from benchmarks.figures import Figure, duration, run

SIZE, HUGE = (7009, 9920), (15000, 20000)
PYRAMID = "[tile,pyramid,compression=jpeg,Q=90]"
SAVED_BY_VIPS = {"pyramid.tif": PYRAMID, "flat.tif": "", "page.jpg": "[Q=90]", "tiles.jp2": "[Q=40]"}
DECODE = """
import pathlib, sys, time
from cropping.boxes import WHOLE, Box
from manuscripts.imaging.decoding import decode_with_size
def seconds(side, part):
    start = time.process_time()
    decode_with_size(pathlib.Path(sys.argv[1]), side, part=part)
    return time.process_time() - start
print(*(min(seconds(*asked) for _ in range(3)) for asked in ((512, WHOLE), (1000, Box(0.7, 0.8, 0.8, 0.88)))))
"""


def _make(page: Path, folder: Path) -> None:
    """With noise, as a scan has: an enlarged page alone would compress too well."""
    folder.mkdir(parents=True)
    large, huge = (pyvips.Image.thumbnail(page, width, height=height, size="force") for width, height in (SIZE, HUGE))
    large = (large + pyvips.Image.gaussnoise(*SIZE, sigma=5, mean=0)).cast("uchar").copy_memory()
    large.write_to_file(folder / "page.v")
    for name, options in SAVED_BY_VIPS.items():
        run(["vips", "copy", folder / "page.v", f"{folder / name}{options}"])
    Image.fromarray(large.numpy()).save(folder / "one-tile.jp2", irreversible=True, quality_layers=[20])
    huge.write_to_file(f"{folder}/300-megapixel-pyramid.tif{PYRAMID}")
    pyvips.Image.new_from_file(page).write_to_file(f"{folder}/small-page.tif{PYRAMID}")
    (folder / "page.v").unlink()


def master_figures(page: Path, work: Path) -> Iterator[Figure]:
    if not (folder := work / "masters").exists():
        _make(page, folder)
    yield Figure("**Processor time for a page; for a small crop; memory**", "**Frontispiece**", "**vipsthumbnail**")
    for path in sorted(folder.iterdir()):
        line = ["vipsthumbnail", path, "--size", 512, "-o", work / "thumbnail.v"]
        theirs, ours = min(run(line).processor_seconds for _ in range(3)), run([sys.executable, "-c", DECODE, path])
        whole, part = map(float, ours.output.split())
        figures = f"{duration(whole)} ({whole / theirs:.2f}x); {duration(part)}; {ours.peak_gigabytes:.2f} GB"
        yield Figure(path.name, figures, duration(theirs))
