"""Whatever a master says of its own pixels is honoured."""

import numpy as np
import pytest
import pyvips
import tifffile
from PIL import Image, ImageCms

from cropping.boxes import Box
from manuscripts.domain.errors import ReadError
from manuscripts.imaging.decoding import decode, decode_with_size
from manuscripts.imaging.masters import jpeg_2000
from manuscripts.imaging.masters.tiff import page_frames
from tests.support.pages import difference, drawn

PAGE = drawn("miniature").image.resize((601, 843))
RGB, GREY = np.asarray(PAGE), np.asarray(PAGE.convert("L"))
DEEP = GREY.astype(np.uint16)
SRGB = ImageCms.createProfile("sRGB")


def tiff(samples, **options):
    return lambda path: tifffile.imwrite(path, samples, **options)


def in_lab(path):
    ImageCms.profileToProfile(PAGE, SRGB, ImageCms.createProfile("LAB"), outputMode="LAB").save(path, "TIFF")


def wide_gamut(path):
    wide = pyvips.Image.new_from_array(RGB, interpretation="srgb").icc_transform("p3", input_profile="srgb", depth=16)
    wide.tiffsave(path)


IN_COLOUR = {
    "planes": tiff(np.moveaxis(RGB, -1, 0), photometric="rgb", planarconfig="separate"),
    "16-bit planes": tiff(np.moveaxis(RGB, -1, 0) * np.uint16(257), photometric="rgb", planarconfig="separate"),
    "big-endian": tiff(RGB * np.uint16(257), byteorder=">"),
    "BigTIFF in tiles": tiff(RGB, bigtiff=True, tile=(128, 128), compression="zlib"),
    "floats": tiff(RGB / np.float32(255), photometric="rgb"),
    "zstd": tiff(RGB, compression="zstd"),
    "JPEG 2000 in tiles": tiff(RGB, compression="jpeg2000", tile=(256, 256)),
    "infrared beside it": tiff(np.dstack([RGB, GREY // 2]), photometric="rgb", extrasamples=["unspecified"]),
    "Lab": in_lab,
    "a profile": wide_gamut,
    "JPEG 2000": lambda path: PAGE.save(path, "JPEG2000"),
}
IN_GREY = {
    "white is zero": tiff(255 - GREY, photometric="miniswhite"),
    "16 bits, white is zero": tiff((255 - DEEP) * 257, photometric="miniswhite"),
    "12 bits in 16": tiff(DEEP * 16, extratags=[(281, "H", 1, 4095, True)]),
    "floats, white is zero": tiff(1 - GREY / np.float32(255), photometric="miniswhite"),
    "32 bits": tiff(DEEP.astype(np.uint32) * 257),
    "16-bit JPEG 2000": lambda path: Image.fromarray(DEEP * 257).save(path, "JPEG2000"),
}


@pytest.mark.parametrize("name", IN_COLOUR | IN_GREY)
@pytest.mark.parametrize("side", [843, 200])
def test_every_way_of_storing_samples_gives_the_page(tmp_path, name, side):
    (IN_COLOUR | IN_GREY)[name](path := tmp_path / "master.tif")
    assert difference(decode(path, side), PAGE if name in IN_COLOUR else PAGE.convert("L").convert("RGB")) < 3


ACROSS = RGB.swapaxes(0, 1)
ORIENTED = [RGB, RGB[:, ::-1], RGB[::-1, ::-1], RGB[::-1], ACROSS, ACROSS[::-1], ACROSS[::-1, ::-1], ACROSS[:, ::-1]]


@pytest.mark.parametrize(("orientation", "stored"), list(enumerate(ORIENTED, 1)))
def test_a_part_is_cut_from_the_upright_page(tmp_path, orientation, stored):
    tifffile.imwrite(path := tmp_path / "master.tif", stored, extratags=[(274, "H", 1, orientation, True)])
    part = Box(0.1, 0.2, 0.7, 0.5)
    image, size = decode_with_size(path, 1000, part=part)
    assert size == PAGE.size
    assert difference(image, PAGE.crop(part.pixels(PAGE.size))) < 3


def test_oblong_pixels_are_made_square(tmp_path):
    PAGE.resize((600, 420)).save(tmp_path / "fax.tif", dpi=(200, 100))
    assert decode(tmp_path / "fax.tif", 1000).size == (600, 840)
    PAGE.resize((600, 420)).save(path := tmp_path / "video.jpg")
    unitless = path.read_bytes().replace(b"\0\0\1\0\1", b"\0\0\2\0\1", 1)
    assert decode(unitless, 1000).size == (600, 840)


@pytest.mark.parametrize("compression", [None, "zlib", "lzw", "jpeg"])
@pytest.mark.parametrize("tile", [None, (128, 128)])
def test_a_tiff_that_is_cut_short_is_not_filled_with_black(tmp_path, compression, tile):
    tifffile.imwrite(path := tmp_path / "master.tif", RGB, compression=compression, tile=tile)
    with pytest.raises(ReadError, match="damaged"):
        decode(path.read_bytes()[: path.stat().st_size * 2 // 3], 400)


@pytest.mark.parametrize(
    ("frames", "pages"),
    [
        ([(RGB[::8, ::8], 1), (RGB, 0)], [1]),
        ([(RGB, 0), (RGB[::4, ::4], 0)], [0]),
        ([(RGB, 0), (np.asarray(drawn("text").image.resize((300, 421))), 0)], [0, 1]),
        ([(RGB, 2), (RGB[::8, ::8], 1), (RGB, 2)], [0, 2]),
    ],
    ids=["a preview first", "an unmarked preview", "a small page after a fold-out", "pages with previews"],
)
def test_previews_are_no_pages(tmp_path, frames, pages):
    with tifffile.TiffWriter(tmp_path / "book.tif") as file:
        for samples, kind in frames:
            file.write(samples, subfiletype=kind, metadata=None)
    assert page_frames(tmp_path / "book.tif") == pages


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("side", [843, 200])
def test_a_jpeg_may_lack_its_end_marker_but_not_its_pixels(tmp_path, progressive, side):
    PAGE.save(path := tmp_path / "page.jpg", progressive=progressive)
    whole = path.read_bytes()
    assert difference(decode(whole[:-2], side), PAGE) < 3
    with pytest.raises(ReadError, match="damaged"):
        decode(whole[: len(whole) * 9 // 10], side)


@pytest.mark.parametrize("side", [1000, 60])
@pytest.mark.parametrize("options", [{}, {"tile_size": (256, 256)}, {"no_jp2": True}], ids=str)
@pytest.mark.parametrize("page", [PAGE, PAGE.convert("L"), Image.fromarray(DEEP * 257)], ids=["RGB", "grey", "16-bit"])
def test_a_part_of_a_jpeg_2000_is_read_alone(tmp_path, monkeypatch, page, options, side):
    if page.mode == "I;16" and "tile_size" in options:
        options = {"tile_size": (page.width, 256)}  # Pillow writes 16-bit tiles wrongly, but for the first column.
    page.save(tmp_path / "page.jp2", **options)
    path, part = (tmp_path / "page.jp2").rename(tmp_path / "p\udcffge.jp2"), Box(0.2, 0.3, 0.6, 0.55)
    page.save(tmp_path / "page.png")
    true = decode_with_size(tmp_path / "page.png", side, part=part)[0]
    by_the_whole = difference(decode_with_size(path, side, part=part)[0], true)
    monkeypatch.setattr(jpeg_2000, "PIXELS_WORTH_SKIPPING", 0)
    monkeypatch.delattr(jpeg_2000, "_level")
    for source in (path, path.read_bytes()):
        assert difference(decode_with_size(source, side, part=part)[0], true) <= by_the_whole < 4


def test_a_part_of_a_jpeg_2000_that_is_cut_short_is_not_filled_in(tmp_path, monkeypatch):
    PAGE.save(path := tmp_path / "page.jp2", tile_size=(256, 256))
    monkeypatch.setattr(jpeg_2000, "PIXELS_WORTH_SKIPPING", 0)
    with pytest.raises(ReadError, match="damaged"):
        decode_with_size(path.read_bytes()[: path.stat().st_size // 2], 1000, part=Box(0.5, 0.8, 0.9, 0.99))
