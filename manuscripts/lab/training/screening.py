"""The screener's lessons, and its one threshold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

import torch
from PIL import Image
from safetensors.torch import load_file

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.analysis import JUNK, PLAIN, Kind
from manuscripts.lab.training.composing import photograph
from manuscripts.lab.training.composing.pictures import inked_in
from manuscripts.lab.training.corpus import Entry, LabelledPage
from manuscripts.lab.training.features import EncodedPage
from manuscripts.lab.training.labels import labelled_image
from manuscripts.lab.training.model_labels import is_title_page
from saliency.inputs import SCREENER_PATCH, outputs_for, to_pixels
from saliency.runtimes.devices import OnDevice
from saliency.screener import Screener, ScreenerSettings
from saliency.training.screener import Lesson
from saliency.trunk_file import public_file
from saliency.weights_file import load_network

PICTURES_TO_PASS, FEWEST_TO_SET_IT = 0.99, 100
TITLE_REPEATS = 5


def starting_screener(start: ModelChoice, fine_tune: bool) -> Screener:
    """Format 1's light network has this one's encoder and heads, but for that of title pages."""
    light = start.folder and start.folder / "page-light.safetensors"
    if fine_tune and not (light and light.exists()):
        return load_network(start.screener, Screener, ScreenerSettings)
    screener = Screener(ScreenerSettings())
    if fine_tune and light:
        screener.load_state_dict(load_file(light), strict=False)
    else:
        name = screener.settings.encoder
        screener.encoder.load_state_dict(load_file(public_file(name, start.folder_of(name))), strict=False)
    return screener


def _lesson(page: LabelledPage, is_title: bool | None, summary: torch.Tensor | None = None) -> Lesson:
    return Lesson(
        torch.from_numpy(to_pixels(page.image, SCREENER_PATCH)), list(Kind).index(page.kind), is_title, summary
    )


def composed_lessons(
    make_page: Callable[[int], LabelledPage], encoded: Sequence[EncodedPage], start: int
) -> list[Lesson]:
    """A composed page of content may have been made from a title page, so it teaches nothing about them."""
    pages = map(make_page, range(start, len(encoded)))
    return [
        _lesson(page, page.title_page or (False if page.kind in JUNK else None), features.encoding.summary)
        for page, features in zip(pages, encoded[start:], strict=True)
    ]


def real_lessons(entries: Sequence[Entry], seed: int) -> Iterator[Lesson]:
    """Title pages are few, and nearly all have a woodcut or a device: so each comes again, and also without it."""
    for entry in entries:
        is_title = is_title_page(entry)
        if entry.kind is None or is_title is None:
            continue
        page, random = entry.load(entry.kind), Random(f"{seed}/{entry.path.parent.name}/{entry.path.name}")
        yield _lesson(page, is_title)
        for _ in range(TITLE_REPEATS - 1 if is_title else 0):
            again = page
            if (boxes := entry.pictures + entry.ornaments) and random.random() < 0.5:
                for box in boxes:
                    bare = inked_in(again.image, Image.new("RGB", (1, 1), "white"), box.grown(0.015), random)
                    again = LabelledPage(bare, Kind.TEXT)
            again = photograph.on_table(again, random) if random.random() < 0.35 else again
            yield _lesson(replace(again, image=photograph.exposed(again.image, random)), True)


@torch.no_grad()
def set_threshold(screener: Screener, unseen: Sequence[Entry], report: Callable[[str], None]) -> None:
    """The lowest at which enough picture pages pass, in books that the screener has not been trained on."""
    images = [labelled_image(entry.path) for entry in unseen if entry.kind == Kind.PICTURE]
    if len(images) < FEWEST_TO_SET_IT:
        return
    plain = [list(Kind).index(kind) for kind in PLAIN]
    found = outputs_for(images, SCREENER_PATCH, OnDevice(screener, next(screener.parameters()).device))
    chances = torch.stack([torch.from_numpy(outputs[0]) for outputs in found]).softmax(1)[:, plain].amax(1)
    threshold = max(0.5, round(float(chances.quantile(PICTURES_TO_PASS, interpolation="higher")) + 1e-3, 3))
    screener.settings = replace(screener.settings, threshold=threshold)
    report(f"The screener's threshold is {threshold}, from {len(images)} picture pages.")
