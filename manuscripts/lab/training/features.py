"""Composed training pages as the trunk's encodings."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from cropping.boxes import Box
from manuscripts.domain.analysis import Kind
from manuscripts.lab.training.corpus import LabelledPage
from saliency.training.feature_cache import Labels, cached_encodings
from saliency.trunk import Encoding, Trunk


@dataclass(frozen=True)
class EncodedPage:
    encoding: Encoding
    kind: Kind
    pictures: list[Box]
    initials: list[Box]
    boxed: bool


def encode_pages(
    make_page: Callable[[int], LabelledPage], count: int, trunk: Trunk, folder: Path, report: Callable[[str], None]
) -> list[EncodedPage]:
    def sample(number: int) -> tuple[Image.Image, Labels]:
        page = make_page(number)
        pictures, initials = ([list(box) for box in boxes] for boxes in (page.pictures, page.initials))
        return page.image, {"kind": page.kind.value, "pictures": pictures, "initials": initials, "boxed": page.boxed}

    return [
        EncodedPage(
            encoding,
            Kind(labels["kind"]),
            [Box(*box) for box in labels["pictures"]],
            [Box(*box) for box in labels["initials"]],
            labels["boxed"],
        )
        for encoding, labels in cached_encodings(sample, count, trunk, folder, report)
    ]
