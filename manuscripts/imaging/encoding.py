"""Encoding the images that we keep and serve."""

import io

from PIL import Image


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
