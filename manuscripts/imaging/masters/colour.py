"""From a master's samples to 8-bit sRGB on white."""

from contextlib import suppress

import pyvips
from PIL import Image

from manuscripts.imaging.masters.master import Master, Pixels

LAB = ("lab", "labq", "labs")
# Files hold Lab under D50, where libvips assumes D65. Bradford's matrix adapts the one to the other.
D50 = [96.422, 100, 82.521]
TO_D65 = [[0.9555766, -0.0230393, 0.0631636], [-0.0282895, 1.0099416, 0.0210077], [0.0122982, -0.020483, 1.3299098]]
WHITES = {"uchar": 255, "char": 127, "ushort": 65535, "short": 32767}


def unpacked(pixels: Pixels) -> Pixels:
    """So that it can be averaged."""
    if pixels.interpretation not in LAB:
        return pixels
    return pixels.colourspace("lab")[:3].Lab2XYZ(temp=D50).recomb(TO_D65).copy(interpretation="xyz").colourspace("srgb")


def _white_of(pixels: Pixels, master: Master) -> float:
    """Floats and 32-bit integers have no customary range, so the nearest likely one is taken."""
    if stated := master.white or WHITES.get(pixels.format):
        return stated
    greatest = pixels.max()
    return next((white for white in (1, 255, 65535) if greatest <= 1.5 * white), greatest)


def _as_bytes(pixels: Pixels, master: Master) -> Pixels:
    pixels, is_cmyk = pixels.copy_memory(), pixels.interpretation == "cmyk"
    white, colours = _white_of(pixels, master), 4 if is_cmyk else 3 if pixels.bands >= 3 else 1
    depth = 255 if pixels.format == "uchar" else 65535
    if white != depth or pixels.format not in ("uchar", "ushort"):
        pixels = (pixels * (depth / white) + 0.5).cast("uchar" if depth == 255 else "ushort")
    alpha = pixels[colours] / depth if pixels.bands > colours and master.has_alpha else None
    space = {(1, 255): "b-w", (3, 255): "srgb", (1, 65535): "grey16", (3, 65535): "rgb16"}.get((colours, depth), "cmyk")
    pixels = pixels[:colours].copy(interpretation=space)
    if master.profile and not master.is_ycbcr:
        pixels.set_type(pyvips.GValue.blob_type, "icc-profile-data", master.profile)
        if master.profile[16:20] == {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}[colours]:
            with suppress(pyvips.Error):  # Viewers ignore a broken profile too.
                pixels = pixels.icc_transform("srgb", embedded=True, depth=8)
    if pixels.format == "ushort":
        pixels = pixels.cast("uchar", shift=True)
    if alpha is not None:
        pixels = (pixels * alpha + (1 - alpha) * (0 if pixels.bands == 4 else 255) + 0.5).cast("uchar")
    return pixels


def in_srgb(pixels: Pixels, master: Master) -> Image.Image:
    if master.profile or master.white or pixels.format != "uchar" or pixels.bands not in (1, 3):
        pixels = _as_bytes(pixels, master)
    mode = {1: "L", 3: "YCbCr" if master.is_ycbcr else "RGB", 4: "CMYK"}[pixels.bands]
    return Image.frombytes(mode, (pixels.width, pixels.height), pixels.write_to_memory()).convert("RGB")
