"""Telling a file's format by its first bytes. Only these loaders ever see a file."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyvips

from cropping.boxes import Box
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.imaging.masters.jpeg_2000 import open_jpeg_2000
from manuscripts.imaging.masters.master import Master, Pixels, described, part_of, source_of

JPEG_END = b"\xff\xd9"


def _open_jpeg(source: Path | bytes, start: bytes) -> Master:
    def readings(box: Box, shrink: float) -> Iterator[Pixels]:
        options = {"shrink": max(factor for factor in (1, 2, 4, 8) if factor <= shrink), "access": "sequential"}
        yield part_of(pyvips.Image.jpegload_source(source_of(source), fail_on="error", **options), box)
        # One that lacks only its end marker is whole. If pixels are missing too, the decoder warns of it.
        ended = (source if isinstance(source, bytes) else source.read_bytes()) + JPEG_END
        yield part_of(pyvips.Image.jpegload_source(source_of(ended), fail_on="warning", **options), box)

    master = described(pyvips.Image.jpegload_source(source_of(source)), readings)
    # Densities without a unit give only the pixels' shape, and libvips drops them.
    is_shape_only = start[6:11] == b"JFIF\0" and start[13] == 0 and master.resolution[0] == master.resolution[1]
    return replace(master, resolution=struct.unpack(">HH", start[14:18])) if is_shape_only else master


def open_master(source: Path | bytes, frame: int = 0) -> Master:
    if isinstance(source, bytes):
        start = source[:18]
    else:
        with source.open("rb") as file:
            start = file.read(18)
    if start.startswith(b"\xff\xd8\xff"):
        return _open_jpeg(source, start)
    if start.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")):
        from manuscripts.imaging.masters.tiff import open_tiff  # tifffile is slow to import.

        return open_tiff(source, frame)
    if start.startswith((b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51")):
        return open_jpeg_2000(source)
    name = "webp" if start[8:12] == b"WEBP" else {b"\x89PNG": "png", b"GIF8": "gif"}.get(start[:4])
    if name is None:
        raise ReadError(Cause.NOT_IMAGE, "not a JPEG, PNG, TIFF, JPEG 2000, WebP or GIF image")
    pixels = getattr(pyvips.Image, f"{name}load_source")(source_of(source), access="sequential", fail_on="error")
    return described(pixels, lambda box, shrink: iter([part_of(pixels, box)]))
