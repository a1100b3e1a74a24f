"""Decoding page images as people have them. Only the part and the level that are needed are read."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import pyvips
from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import Size
from manuscripts.imaging.cutting import resampling_for
from manuscripts.imaging.masters.colour import in_srgb, unpacked
from manuscripts.imaging.masters.master import Master, Pixels
from manuscripts.imaging.masters.opening import open_master

LARGE_PIXELS = 20_000_000
# For each EXIF orientation: whether the stored image is mirrored, and by how much it is then turned clockwise.
ORIENTATIONS = {
    2: (True, 0),
    3: (False, 180),
    4: (True, 180),
    5: (True, 270),
    6: (False, 90),
    7: (True, 90),
    8: (False, 270),
}
SQUARE, MOST_OBLONG = 1.03, 4.5  # of a pixel's sides. Past the second, the resolutions are nonsense.

Part = Box | Callable[[Size], Box]  # of the upright image, whose size the function is given

_one_master_at_a_time = threading.Lock()


@contextmanager
def reading_errors() -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ReadError(Cause.UNREADABLE, f"the file cannot be opened: {error.strerror}") from error
    except ReadError:
        raise
    except Exception as error:  # Each decoder has errors of its own.
        reason = str(error).strip().rpartition("\n")[2].strip() or type(error).__name__
        raise ReadError(Cause.NOT_IMAGE, f"the image is damaged: {reason}") from error


def decode(source: Path | bytes, side: int) -> Image.Image:
    """The image upright, in sRGB, and at most `side` pixels long."""
    return decode_with_size(source, side)[0]


def decode_with_size(
    source: Path | bytes,
    side: int,
    frame: int = 0,
    part: Part = WHOLE,
    most_pixels: int | None = None,
    as_stored: bool = False,
) -> tuple[Image.Image, Size]:
    """As `decode`, but only `part`; and the upright size of the whole. `as_stored` ignores turns and pixel shape."""
    with reading_errors():
        master = open_master(source, frame)
        master = replace(master, orientation=1, resolution=(1, 1)) if as_stored else master
        limits.check_pixels(master.size, most_pixels)
        mirrored, degrees = ORIENTATIONS.get(master.orientation, (False, 0))
        true_size = _in_square_pixels(master)
        upright_size = (true_size[1], true_size[0]) if degrees % 180 else true_size
        box = (part if isinstance(part, Box) else part(upright_size)).rotated(-degrees)
        is_large = master.is_decoded_whole and master.size[0] * master.size[1] > LARGE_PIXELS
        with _one_master_at_a_time if is_large else nullcontext():
            image = _read(master, box.mirrored() if mirrored else box, true_size, side)
    image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else image
    return image.rotate(-degrees, expand=True) if degrees else image, upright_size


def _in_square_pixels(master: Master) -> Size:
    (width, height), (across, down) = master.size, master.resolution
    if not (min(across, down) > 0 and SQUARE < max(across / down, down / across) <= MOST_OBLONG):
        return width, height
    return round(width * max(1, down / across)), round(height * max(1, across / down))


def _read(master: Master, box: Box, true_size: Size, side: int) -> Image.Image:
    left, top, right, bottom = box.pixels(true_size)
    scale = min(1, side / max(right - left, bottom - top))
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    shrink = max(1, min(box.width * master.size[0] / size[0], box.height * master.size[1] / size[1]))
    failure = None
    for pixels in master.readings(box, shrink):
        try:
            image = in_srgb(_near(unpacked(pixels), size), master)
        except pyvips.Error as error:
            failure = failure or error
        else:
            return image if image.size == size else image.resize(size, resampling_for(side))
    raise failure or ValueError


def _near(pixels: Pixels, size: Size) -> Pixels:
    """Averaged down to no less than twice `size`."""
    across, down = max(1, pixels.width // (2 * size[0])), max(1, pixels.height // (2 * size[1]))
    return pixels.shrink(across, down) if across * down > 1 else pixels
