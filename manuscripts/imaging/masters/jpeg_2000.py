"""JPEG 2000, by Pillow: the libvips wheel has no loader for it."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pyvips
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from manuscripts.imaging.masters.master import Master, Pixels

HEADER_BYTES = 4_000_000
PROFILE = re.compile(rb"(.{4})colr[\x02\x03]..", re.DOTALL)  # the box's length, its name, and a method with a profile
MOST_LEVELS = 8


@contextmanager
def _opened(source: Path | bytes) -> Iterator[Jpeg2KImageFile]:
    """Without `Image.open`, whose limit on pixels is lower than ours and can be raised only for the whole process."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file, Jpeg2KImageFile(file) as image:
        yield image


def _level(source: Path | bytes, level: int) -> Pixels:
    with _opened(source) as image:
        image.reduce = level
        # Pillow rounds a level's size to the nearest pixel, and then fails because the decoder rounds up.
        image._size = math.ceil(image.width / 2**level) << level, math.ceil(image.height / 2**level) << level
        image.load()
        samples = np.asarray(image.convert("RGBA") if image.mode in ("P", "PA") else image)
        return pyvips.Image.new_from_array(samples, interpretation="cmyk" if image.mode == "CMYK" else "auto")


def open_jpeg_2000(source: Path | bytes) -> Master:
    def readings(shrink: float) -> Iterator[Pixels]:
        for level in range(min(MOST_LEVELS, int(math.log2(shrink))), 0, -1):
            with suppress(OSError):  # A file may hold fewer levels.
                yield _level(source, level)
        yield _level(source, 0)

    with _opened(source) as image:
        assert image.fp
        image.fp.seek(0)
        header = image.fp.read(HEADER_BYTES).partition(b"jp2c\xff\x4f")[0]
        box = PROFILE.search(header)
        profile = header[box.end() : box.start() + int.from_bytes(box[1])] if box else None
        return Master(image.size, readings, image.info.get("dpi", (1, 1)), profile=profile, is_decoded_whole=True)
