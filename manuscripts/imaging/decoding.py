"""Decoding page images as people have them."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import cast

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageFile, UnidentifiedImageError
from PIL.GifImagePlugin import GifImageFile
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import IMAGELENGTH, IMAGEWIDTH, TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from cropping.boxes import WHOLE, Box
from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.limits import WORKING_SIDE
from manuscripts.imaging.cutting import length_of

PLUGINS = JpegImageFile, PngImageFile, TiffImageFile, Jpeg2KImageFile, WebPImageFile, GifImageFile
LARGE_PIXELS = 20_000_000
LONGEST_DECODED = 6000  # for the sake of a small part
ORIENTATIONS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

_one_master_at_a_time = threading.Lock()


def decode(source: Path | bytes, side: int) -> Image.Image:
    """The image upright, in sRGB, and at most `side` pixels long."""
    return decode_with_size(source, side)[0]


def decode_with_size(
    source: Path | bytes, side: int, frame: int = 0, part: Box = WHOLE, most_pixels: int | None = None
) -> tuple[Image.Image, tuple[int, int]]:
    """As `decode`, with the upright size that the image had. It is `part` of it that is to be `side` pixels long."""
    try:
        with open_image(source) as image:
            image.seek(frame)
            width, height = image.size
            if width * height > (most := most_pixels or limits.IMAGE_PIXELS):
                raise ReadError(Cause.TOO_LARGE, f"the image has {width} x {height} pixels; the limit is {most:,}")
            if part != WHOLE:  # Whichever way up it turns out to be.
                length = min(length_of(part, size) for size in ((width, height), (height, width)))
                side = min(math.ceil(side * max(width, height) / length), LONGEST_DECODED)
            with _one_master_at_a_time if width * height > LARGE_PIXELS else nullcontext():
                level = _jpeg_2000_level(source, image.size, side) if image.format == "JPEG2000" else None
                small = _reduced(level or image, side)
            upright = _upright(small)
            sideways = upright.size != small.size
            return _in_srgb(upright), (height, width) if sideways else (width, height)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ReadError(Cause.UNREADABLE, f"the file cannot be opened: {error.strerror}") from error
    except UnidentifiedImageError as error:
        raise ReadError(Cause.NOT_IMAGE, "not a JPEG, PNG, TIFF, JPEG 2000, WebP or GIF image") from error
    except ReadError:
        raise
    except Exception as error:  # Each of Pillow's decoders has errors of its own.
        raise ReadError(Cause.NOT_IMAGE, f"the image is damaged: {str(error) or type(error).__name__}") from error


def stored_size(stored: bytes) -> tuple[int, int]:
    with open_image(stored) as image:
        return image.size


def _upright(image: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes the EXIF anew, and fails on any odd value in it."""
    turn = ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return image if turn is None else image.transpose(turn)


@contextmanager
def open_image(source: Path | bytes) -> Iterator[ImageFile.ImageFile]:
    """Without `Image.open`, whose limit on pixels is lower than ours and can be raised only for the whole process."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        start = file.read(16)
        file.seek(0)
        for plugin in PLUGINS:
            read, accepts = Image.OPEN[plugin.format or ""]
            if accepts and accepts(start) is True:
                with read(file, "") as image:
                    yield image
                return
    raise UnidentifiedImageError


def _jpeg_2000_level(source: Path | bytes, size: tuple[int, int], side: int) -> Image.Image | None:
    """The smallest stored level that is large enough: decoding a whole master takes many times as long."""
    for level in range(min(5, int(math.log2(max(1, max(size) / side)))), 0, -1):
        # A file may hold fewer levels, and Pillow fails on those whose size it rounds the wrong way.
        with suppress(OSError), open_image(source) as opened:
            image = cast(Jpeg2KImageFile, opened)
            image.reduce = level
            image.load()
            return image.copy()
    return None


def _reduced(image: Image.Image, side: int) -> Image.Image:
    scale = min(1, side / max(image.size))
    image.draft(None, (max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    if isinstance(image, TiffImageFile):  # It would apply Pillow's limit when it made room for itself.
        image.im = Image.new(image.mode, (image.tag_v2[IMAGEWIDTH], image.tag_v2[IMAGELENGTH]), None).im
    image.load()
    if image.mode.startswith("I") or image.mode == "F":
        image = _eight_bit(image)
    elif image.mode in ("1", "P") or "transparency" in image.info:
        image = image.convert("RGBA" if image.has_transparency_data else "L" if image.mode == "1" else "RGB")
    # Hamming's filter takes half the time, and every page needs a working image; crops get the sharper one.
    resampling = Image.Resampling.HAMMING if side <= WORKING_SIDE else Image.Resampling.LANCZOS
    image.thumbnail((side, side), resampling, reducing_gap=2)
    return image


def _eight_bit(image: Image.Image) -> Image.Image:
    """Deep grey scaled down; Pillow's own conversion would clip it to white."""
    levels = np.asarray(image)
    if image.mode == "F":
        levels = levels.clip(0, 1) * 255 if levels.max() <= 1 else levels.clip(0, 255)
    else:
        levels = levels >> max(8, int(levels.max()).bit_length() - 8)
    narrowed = Image.fromarray(levels.astype(np.uint8))
    narrowed.info = image.info
    return narrowed


def _in_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK"):
        try:
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
            )
            image = converted or image
        except ImageCms.PyCMSError:
            pass  # Viewers ignore a broken profile too.
    image = image.convert("RGB")
    image.info = {}  # Nothing that we publish carries the master's metadata.
    return image
