"""The fine detail of small copies, which tells one scan or one woodblock however it was scaled and compressed."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from manuscripts.domain.pictures import SKETCH_SIDE
from manuscripts.imaging.encoding import from_stored

# The correlation of fine detail. docs/hiding.md has the measurement behind it.
SAME_SCAN = 0.9


def _detail(grey: Image.Image) -> NDArray[np.int16]:
    return np.asarray(grey, np.int16) - np.asarray(grey.filter(ImageFilter.BoxBlur(3)), np.int16)


def sketch_of(picture: Image.Image) -> bytes:
    detail = _detail(picture.convert("L").resize((SKETCH_SIDE, SKETCH_SIDE), Image.Resampling.LANCZOS))
    return bytes((detail * (127 / max(1, np.abs(detail).max()))).astype(np.int8).tobytes())


def signature_of(jpeg: bytes) -> bytes:
    """The fine detail of a 64-pixel copy, without its rim: the edges of the leaf look the same all through a book."""
    detail = _detail(from_stored(jpeg, 256).convert("L").resize((64, 64), Image.Resampling.BOX))
    return bytes(detail[8:-8, 8:-8].clip(-127, 127).astype(np.int8).tobytes())


def same_scans(signature: bytes, others: Mapping[int, bytes]) -> dict[int, float]:
    """Those of `others` that show the same scan, with how closely."""
    if not others:
        return {}
    rows = np.frombuffer(b"".join([signature, *others.values()]), np.int8).reshape(len(others) + 1, -1)
    detail = rows.astype(np.float32)
    detail /= np.linalg.norm(detail, axis=1, keepdims=True) + 1e-6
    likeness = np.where((rows[1:] == rows[0]).all(1), 1, detail[1:] @ detail[0])  # A blank image has no detail.
    return {key: value for key, value in zip(others, likeness.tolist(), strict=True) if value >= SAME_SCAN}
