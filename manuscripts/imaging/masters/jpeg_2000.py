"""JPEG 2000, for which the libvips wheel has no loader. Pillow reads a whole level, and GDAL a part of one."""

import io
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyvips
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from cropping.boxes import Box
from manuscripts.imaging.masters.master import Master, Pixels, part_of

HEADER_BYTES = 4_000_000
PROFILE = re.compile(rb"(.{4})colr[\x02\x03]..", re.DOTALL)  # the box's length, its name, and a method with a profile
COLOURS_TO_CONVERT = re.compile(rb"pclr|colr\x01..\0\0\0[^\x10\x11]", re.DOTALL)  # all but plain sRGB or grey
MOST_LEVELS = 8
PIXELS_WORTH_SKIPPING = 4_000_000  # GDAL takes about as long to load as these take to decode.

warnings.filterwarnings("ignore", "Dataset has no geotransform")


def _file(source: Path | bytes) -> IO[bytes]:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


@contextmanager
def _opened(source: Path | bytes) -> Iterator[Jpeg2KImageFile]:
    """Without `Image.open`, whose limit on pixels is lower than ours and can be raised only for the whole process."""
    with _file(source) as file, Jpeg2KImageFile(file) as image:
        yield image


def _level(source: Path | bytes, level: int) -> Pixels:
    with _opened(source) as image:
        image.reduce = level
        # Pillow rounds a level's size to the nearest pixel, and then fails because the decoder rounds up.
        image._size = math.ceil(image.width / 2**level) << level, math.ceil(image.height / 2**level) << level
        image.load()
        samples = np.asarray(image.convert("RGBA") if image.mode in ("P", "PA") else image)
        return pyvips.Image.new_from_array(samples, interpretation="cmyk" if image.mode == "CMYK" else "auto")


def _region(source: Path | bytes, box: Box, level: int) -> Iterator[Pixels]:
    """Nothing if GDAL would decode more than the whole level: it finds no levels in a file with odd tiles."""
    import rasterio

    def only_this_file(name: str, mode: str = "rb") -> IO[bytes]:
        if name != "page.jp2":  # It looks for others beside it.
            raise FileNotFoundError(name)
        return _file(source)

    def opened(**options: int) -> Any:
        return rasterio.open("page.jp2", driver="JP2OpenJPEG", opener=only_this_file, GEOREF_SOURCES="NONE", **options)

    with rasterio.Env(GDAL_NUM_THREADS=1, GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR"):
        with opened() as file:
            found = min(level, len(file.overviews(1)))
            bits = int(file.tags(1, "IMAGE_STRUCTURE").get("NBITS", 0))
            is_plain = file.count in (1, 3) and set(file.dtypes) in ({"uint8"}, {"uint16"})
            if not is_plain or box.area * 4 ** (level - found) > 1:
                return
        with opened(**{"overview_level": found - 1} if found else {}) as file:
            left, top, right, bottom = box.pixels((file.width, file.height))
            samples = np.moveaxis(file.read(window=((top, bottom), (left, right))), 0, -1)
    yield pyvips.Image.new_from_array(samples << (8 * samples.itemsize - bits if bits else 0))


def open_jpeg_2000(source: Path | bytes) -> Master:
    def readings(box: Box, shrink: float) -> Iterator[Pixels]:
        wanted = min(MOST_LEVELS, int(math.log2(shrink)))
        skipped = (1 - box.area) * image.width * image.height / 4**wanted
        if skipped > PIXELS_WORTH_SKIPPING and not COLOURS_TO_CONVERT.search(header):
            with suppress(OSError):  # Pillow will say what is wrong.
                yield from _region(source, box, wanted)
        for level in range(wanted, 0, -1):
            with suppress(OSError):  # A file may hold fewer levels.
                yield part_of(_level(source, level), box)
        yield part_of(_level(source, 0), box)

    with _opened(source) as image:
        assert image.fp
        image.fp.seek(0)
        header = image.fp.read(HEADER_BYTES).partition(b"jp2c\xff\x4f")[0]
        found = PROFILE.search(header)
        profile = header[found.end() : found.start() + int.from_bytes(found[1])] if found else None
        return Master(image.size, readings, image.info.get("dpi", (1, 1)), profile=profile, is_decoded_whole=True)
