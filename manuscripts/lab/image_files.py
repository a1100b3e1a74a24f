"""Crops and maps of single image files."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from cropping.aspect import fit_aspect
from cropping.boxes import WHOLE, Box
from manuscripts.domain.limits import WORKING_SIDE
from manuscripts.imaging.cutting import cut
from manuscripts.imaging.decoding import decode, decode_with_size
from manuscripts.imaging.encoding import to_jpeg, to_png
from manuscripts.lab.methods import Models, Study
from manuscripts.publish.thumbnails import shaped


def crop_file(
    models: Models, path: Path, subject: str, method: str, aspect: float | None, out: Path | None
) -> dict[str, Any]:
    """With an aspect, `frame` is the fitted box, which passes 0 or 1 where there is padding; `crop` stays inside."""
    image, size = decode_with_size(path, WORKING_SIDE)
    box = Study(models, image).crop(subject, method)
    frame = fit_aspect(box, size, aspect) if aspect else box
    if out:
        out.write_bytes(to_jpeg(_cut_out(decode(path, max(size)), box, frame, aspect), quality=92))
    result: dict[str, Any] = {"file": str(path), "crop": frame.intersection(WHOLE).rounded()}
    return result | ({"frame": frame.rounded()} if aspect else {}) | ({"written": str(out)} if out else {})


def _cut_out(image: Image.Image, box: Box, frame: Box, aspect: float | None) -> Image.Image:
    if aspect is None or frame == frame.intersection(WHOLE):
        return cut(image, frame)
    return shaped(image, box, aspect, round(max(frame.width * image.width, frame.height * image.height)))


def write_map(models: Models, path: Path, model: str, out: Path) -> None:
    """At the image's own size."""
    image, size = decode_with_size(path, WORKING_SIDE)
    levels = (Study(models, image).map(model) * 255).round().astype(np.uint8)
    out.write_bytes(to_png(Image.fromarray(levels).resize(size, Image.Resampling.BILINEAR)))
