"""The images that we keep and serve, to bytes and back."""

import io

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from manuscripts.domain.limits import WORKING_SIDE
from manuscripts.imaging.cutting import resampling_for


def _opened(stored: bytes) -> Image.Image:
    """Without `Image.open`, whose limit on pixels is a setting of the whole process."""
    return (PngImageFile if stored.startswith(b"\x89PNG") else JpegImageFile)(io.BytesIO(stored))


def from_stored(stored: bytes, side: int = WORKING_SIDE) -> Image.Image:
    """Ours are upright and in sRGB, so they need none of the care that a master does."""
    image = _opened(stored)
    scale = min(1, side / max(image.size))
    image.draft(None, (max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    image.thumbnail((side, side), resampling_for(side), reducing_gap=2)
    return image.convert("RGB")


def stored_size(stored: bytes) -> tuple[int, int]:
    return _opened(stored).size


def to_jpeg(image: Image.Image, quality: int = 85) -> bytes:
    saved = io.BytesIO()
    # Not `optimize`: it saves 2% of the bytes for twice the time, during which Pillow keeps other threads waiting.
    image.save(saved, "JPEG", quality=quality)
    return saved.getvalue()


def to_compact_jpeg(image: Image.Image) -> bytes:
    """For pictures at display size, which are few but take much of a library's room."""
    saved = io.BytesIO()
    image.save(saved, "JPEG", quality=80, optimize=True)
    return saved.getvalue()


def to_png(image: Image.Image) -> bytes:
    saved = io.BytesIO()
    image.save(saved, "PNG")
    return saved.getvalue()
