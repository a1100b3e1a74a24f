"""What the judge learns from: labelled pictures, and all else that a map may take for one."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.analysis.views import view_of
from manuscripts.domain.analysis import Kind
from manuscripts.imaging.cutting import cut, reduced
from manuscripts.lab.training.composing import decoration, junk, photograph, pictures
from manuscripts.lab.training.composing.leaves import random_box
from manuscripts.lab.training.corpus import Corpus, Entry, LabelledPage
from manuscripts.lab.training.labels import labelled_image
from manuscripts.lab.training.model_labels import possible_types


class JudgeExample(NamedTuple):
    view: Image.Image
    verdict: str
    entry: Entry | None = None  # None if it is composed


Maker = Callable[[Corpus, Random], tuple[Image.Image, Box, Entry | None] | None]


def _jittered(box: Box, random: Random) -> Box:
    sides = box.width, box.height, box.width, box.height
    moved = Box(*(edge + random.gauss(0, 0.025) * side for edge, side in zip(box, sides, strict=True)))
    return moved.grown(0.006)


def _boxed(boxes_of: Callable[[Entry], Sequence[Box]], least: float) -> Maker:
    def make(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, Entry] | None:
        weighted = [
            (entry, weight)
            for kind in (Kind.PICTURE, Kind.DECORATED, Kind.TEXT)
            for entry, weight in zip(corpus.entries[kind], corpus.weights[kind], strict=True)
            if any(box.area >= least for box in boxes_of(entry))
        ]
        if not weighted:
            return None
        [(entry, _)] = random.choices(weighted, [weight for _, weight in weighted])
        box = random.choice([box for box in boxes_of(entry) if box.area >= least])
        return labelled_image(entry.path), _jittered(box, random), entry

    return make


def _composed(recipe: Callable[[Corpus, Random], LabelledPage]) -> Maker:
    def make(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, None] | None:
        page = recipe(corpus, random)
        return (page.image, _jittered(random.choice(page.pictures), random), None) if page.pictures else None

    return make


def _fragment(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, Entry | None] | None:
    if not (whole := _boxed(lambda entry: entry.pictures, 0.1)(corpus, random)):
        return None
    share, choice = random.uniform(0.15, 0.42), random.random()
    start = random.choice((0, 1 - share, random.uniform(0, 1 - share)))
    part = Box(0, start, 1, start + share) if choice < 0.3 else Box(start, 0, start + share, 1)
    part = random_box(random, random.uniform(0.6, 1.6), random.uniform(0.08, 0.4)) if choice > 0.5 else part
    return whole[0], part.placed_in(whole[1]), whole[2]


def _border(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, Entry] | None:
    if not corpus.bordered:
        return None
    entry = random.choice(corpus.bordered)
    box, near = entry.pictures[0], random.uniform(0.04, 0.12)
    top, bottom = random.uniform(0.05, 0.4), random.uniform(0.65, 0.95)
    strips = [Box(near, top, box.x0, bottom), Box(box.x1, top, 1 - near, bottom), Box(top / 2, 0.78, bottom, 0.95)]
    return labelled_image(entry.path), random.choice([strip for strip in strips if strip.width > 0.1]), entry


def _part_of(kind: Kind, least: float) -> Maker:
    def make(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, Entry] | None:
        if not corpus.entries[kind]:
            return None
        [entry] = random.choices(corpus.entries[kind], corpus.weights[kind])
        box = random_box(random, random.uniform(0.6, 1.6), random.uniform(least, 0.9))
        return labelled_image(entry.path), WHOLE if random.random() < 0.35 else box, entry

    return make


def _close_up(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, None] | None:
    """Most are of historiated initials, of which the books have few."""
    if not corpus.details:
        return None
    image = reduced(labelled_image(random.choice(corpus.details)), random.randint(110, 260))
    return image, _jittered(Box(0.14, 0.1, 0.86, 0.9), random), None


def _column_miniature(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, Entry | None] | None:
    """A painting as small and blurred as an initial. Without these, the blur alone would tell the two apart."""
    made = _boxed(lambda entry: entry.pictures * ("miniature" in (possible_types(entry) or ())), 0.04)(corpus, random)
    if not made or not 0.5 < (painting := cut(*made[:2])).width / painting.height < 2:
        return None
    page = corpus.page(Kind.TEXT, random).image.copy()
    painting = reduced(painting, round(random.uniform(0.11, 0.24) * max(page.size)))
    x, y = (
        round(random.uniform(0.15, 0.85) * (side - own)) for side, own in zip(page.size, painting.size, strict=True)
    )
    page.paste(painting, (x, y))
    box = Box(x / page.width, y / page.height, (x + painting.width) / page.width, (y + painting.height) / page.height)
    return page, _jittered(box.grown(random.uniform(0, 0.01)), random), made[2]


def _made_binding(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, None]:
    page = random.choice((junk.binding, junk.binding_on_a_table))(corpus, random)
    return page.image, Box(0.08, 0.05, 0.92, 0.95), None


def _bookplate(corpus: Corpus, random: Random) -> tuple[Image.Image, Box, None]:
    board, label = junk.covering(corpus, random).copy(), junk.bookplate(corpus, random)
    x, y = (board.width - label.width) // 2, (board.height - label.height) // 2
    board.paste(label, (x, y))
    box = Box(x / board.width, y / board.height, 1 - x / board.width, 1 - y / board.height)
    return board, _jittered(box, random), None


SHARES: list[tuple[str, Maker, float]] = [
    ("picture", _boxed(lambda entry: entry.pictures, 0.012), 26),
    ("picture", _column_miniature, 8),
    ("picture", _close_up, 4),
    ("picture", _composed(decoration.small_miniature), 3),
    ("picture", _composed(pictures.diagrams_among_text), 2),
    ("fragment", _fragment, 14),
    ("initial", _boxed(lambda entry: entry.initials, 0.004), 10),
    ("ornament", _boxed(lambda entry: entry.ornaments, 0.01), 10),
    ("border", _border, 5),
    ("stamp", _boxed(lambda entry: entry.stamps, 0.003), 1.5),
    ("text", _part_of(Kind.TEXT, 0.05), 5),
    ("text", _part_of(Kind.BLANK, 0.1), 1),
    ("binding", _part_of(Kind.BINDING, 0.15), 6.5),
    ("binding", _made_binding, 2),
    ("bookplate", _bookplate, 2),
]


def judge_example(corpus: Corpus, seed: int, number: int) -> JudgeExample:
    """The same for the same corpus, seed and number."""
    random = Random(f"judge {seed}/{number}")
    while True:
        [(verdict, make, _)] = random.choices(SHARES, [share for *_, share in SHARES])
        if made := make(corpus, random):
            image = photograph.exposed(made[0], random) if random.random() < 0.5 else made[0]
            return JudgeExample(view_of(image, made[1]), verdict, made[2])
