"""TIFF: which frames are pages, which are smaller copies of one, and what libvips cannot read."""

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyvips
import tifffile

from cropping.boxes import Box
from manuscripts.imaging.masters.master import Master, Pixels, part_of, source_of

REDUCED, ONE_OF_MANY, MASK = 1, 2, 4  # NewSubfileType
WHITE_IS_ZERO, PALETTE, CMYK, YCBCR, LAB = 0, 3, 5, 6, 8  # PhotometricInterpretation
JPEG_COMPRESSIONS = (6, 7)
FLOAT = 3  # SampleFormat
UNSPECIFIED = 0  # ExtraSamples
SAME_SHAPE, SAME_PICTURE = 0.03, 0.9

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # What it cannot read, we report.

Frame = Any  # a tifffile.TiffPage


def _opened(source: Path | bytes) -> tifffile.TiffFile:
    return tifffile.TiffFile(io.BytesIO(source) if isinstance(source, bytes) else source)


def _load(source: Path | bytes, page: int, subifd: int = -1) -> Pixels:
    """libvips only warns of a tile that is damaged, or compressed in a way that it lacks, and leaves it black."""
    return pyvips.Image.tiffload_source(
        source_of(source), page=page, subifd=subifd, access="sequential", fail_on="warning"
    )


def _is_smaller_and_of_its_shape(frame: Frame, larger: Frame) -> bool:
    across, down = frame.imagewidth / larger.imagewidth, frame.imagelength / larger.imagelength
    return bool(across < 0.6 and abs(across / down - 1) < SAME_SHAPE + 1 / min(frame.imagewidth, frame.imagelength))


def _is_copy(source: Path, frame: Frame, larger: Frame) -> bool:
    """Of one that does not say. A small page may follow a fold-out, so shape alone is not enough."""
    if frame.subfiletype & ONE_OF_MANY or not _is_smaller_and_of_its_shape(frame, larger):
        return False
    if frame.is_tiled and larger.is_tiled:
        return True
    try:
        small = [_load(source, each.index).thumbnail_image(24, height=24, size="force") for each in (frame, larger)]
        one, other = (image[0].numpy().ravel().astype(float) for image in small)
    except pyvips.Error:
        return False
    return bool(min(one.std(), other.std()) < 1e-6 or np.corrcoef(one, other)[0, 1] > SAME_PICTURE)


def page_frames(path: Path) -> list[int]:
    """A pyramid's lower levels, previews and masks are no pages."""
    with _opened(path) as file:
        frames: list[Frame] = list(file.pages)
        unmarked = [one for one in frames if not (one.subfiletype & (REDUCED | MASK) or one.tags.valueof(255) == 2)]
        pages: list[Frame] = []
        for frame in unmarked or [max(frames, key=lambda one: one.imagewidth)]:
            if pages and _is_copy(path, pages[-1], frame):
                pages.pop()
            if not (pages and _is_copy(path, frame, pages[-1])):
                pages.append(frame)
        return [frame.index for frame in pages]


def _levels(file: tifffile.TiffFile, base: Frame) -> list[tuple[int, int, int]]:
    """The width, page and sub-directory of the frame itself, and of each level of its pyramid."""

    def is_level(frame: Frame) -> bool:
        marked = frame.is_tiled and not frame.subfiletype & (ONE_OF_MANY | MASK)
        return marked and frame.bitspersample == base.bitspersample and _is_smaller_and_of_its_shape(frame, base)

    levels = [(base.imagewidth, base.index, -1)]
    levels += [(one.imagewidth, base.index, place) for place, one in enumerate(base.pages or ()) if is_level(one)]
    for index in range(base.index + 1, len(file.pages)):
        following: Frame = file.pages.get(index)
        if not is_level(following):
            break
        levels.append((following.imagewidth, index, -1))
    return levels


def _by_tifffile(source: Path | bytes, index: int) -> Pixels:
    """For depths such as 12 bits, 8-bit Lab, and rare compressions."""
    with _opened(source) as file:
        frame: Frame = file.pages.get(index)
        samples = frame.asarray()
        samples = np.moveaxis(samples, 0, -1) if frame.axes.startswith("S") else samples
        if frame.photometric == WHITE_IS_ZERO:
            samples = (1 if samples.dtype.kind == "f" else 2**frame.bitspersample - 1) - samples
        if frame.photometric == PALETTE:
            samples = (frame.colormap.T[samples] >> 8).astype(np.uint8)
    if frame.photometric == LAB:
        lightness, colour = samples[..., 0], samples.view(f"i{samples.itemsize}")[..., 1:3]
        lab = pyvips.Image.new_from_array(lightness).bandjoin(pyvips.Image.new_from_array(colour))
        step = 256 / 2**frame.bitspersample
        return (lab * [step * 100 / 255, step, step]).copy(interpretation="lab")
    return pyvips.Image.new_from_array(samples, interpretation="cmyk" if frame.photometric == CMYK else "auto")


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, Sequence) else value


def open_tiff(source: Path | bytes, index: int) -> Master:
    with _opened(source) as file:
        frame: Frame = file.pages.get(index)
        levels, tags, bits = _levels(file, frame), frame.tags, _first(frame.bitspersample)
        stated = _first(tags.valueof("MaxSampleValue")) if bits > 8 and frame.photometric != WHITE_IS_ZERO else None
        is_odd = bits not in (1, 2, 4, 8, 16, 32, 64)
        is_negative_float = frame.sampleformat == FLOAT and frame.photometric == WHITE_IS_ZERO  # libvips ignores it.

        def readings(box: Box, shrink: float) -> Iterator[Pixels]:
            if not (is_odd or is_negative_float):
                _, page, subifd = min(level for level in levels if level[0] >= int(levels[0][0] / shrink))
                with suppress(pyvips.Error):
                    yield part_of(_load(source, page, subifd), box)
            yield part_of(_by_tifffile(source, index), box)

        across, down = (tags.valueof(name, (1, 1)) for name in ("XResolution", "YResolution"))
        return Master(
            (frame.imagewidth, frame.imagelength),
            readings,
            (across[0] * down[1], down[0] * across[1]),
            int(tags.valueof("Orientation", 1)),
            frame.iccprofile,
            stated if stated and stated > 255 else 2**bits - 1 if is_odd else None,
            has_alpha=frame.extrasamples[:1] != (UNSPECIFIED,),
            is_ycbcr=frame.photometric == YCBCR and frame.compression not in JPEG_COMPRESSIONS,
            is_decoded_whole=is_odd or len(frame.dataoffsets) == 1,
        )
