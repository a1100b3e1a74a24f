"""Every method on a labelled corpus."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.analysis.analyser import Analyser
from manuscripts.analysis.appearance import vividness
from manuscripts.domain.analysis import Analysis, Kind
from manuscripts.domain.limits import WORKING_QUALITY, WORKING_SIDE
from manuscripts.domain.selection import SelectionOptions
from manuscripts.imaging.decoding import decode
from manuscripts.imaging.encoding import to_jpeg
from manuscripts.lab.evaluation.figures import Figures, Verdicts
from manuscripts.lab.methods import Models, Study
from manuscripts.lab.training.corpus import Entry, read_books
from manuscripts.selection.choose import Candidate, choose_pages
from manuscripts.selection.likeness import book_scores


def selected(analyses: list[Analysis], method: str) -> tuple[list[float], list[int]]:
    chosen = choose_pages([Candidate(*entry) for entry in enumerate(analyses)], SelectionOptions(method=method))
    return book_scores(analyses, method), chosen


def by_score(scores: list[float]) -> tuple[list[float], list[int]]:
    return scores, sorted(range(len(scores)), key=lambda index: -scores[index])[: SelectionOptions().count]


def judged(analyser: Analyser, images: list[Image.Image]) -> list[Analysis]:
    """As selection sees them: a page with a picture has that picture's embedding."""
    found = []
    for image, (analysis, _) in zip(images, analyser.analyse(images), strict=True):
        analysis, pictures = (analysis, []) if analysis.judged else analyser.judge(image, analysis)
        found.append(replace(analysis, embedding=pictures[0].embedding) if analysis.kind == Kind.PICTURE else analysis)
    return found


def verdicts_on(models: Models, entries: list[Entry], crop_methods: Sequence[str]) -> Iterator[tuple[str, Verdicts]]:
    images, gaze, colours = [], [], []
    crops: defaultdict[str, list[Box]] = defaultdict(list)
    for entry in entries:
        # As ingest sees it: by way of the stored working image.
        study = Study(models, decode(to_jpeg(decode(entry.path, WORKING_SIDE), WORKING_QUALITY), WORKING_SIDE))
        images.append(study.image)
        gaze.append(models.gaze_analyser.analyse([study.image])[0].analysis)
        colours.append(vividness(study.image)[0])
        for method in crop_methods:
            crops[method].append(study.crop("page", method) if entry.pictures else WHOLE)

    usual = judged(models.usual_analyser, images)
    yield "default", Verdicts(*selected(usual, "balanced"), [one.kind for one in usual], [one.crop for one in usual])
    yield "rank --method contrast", Verdicts(*selected(usual, "contrast"))
    yield from ((f"crop --method {method}", Verdicts(crops=boxes)) for method, boxes in crops.items())
    gaze_crops = [one.regions[0].box if one.regions else WHOLE for one in gaze]
    yield (
        "Cornia: SAM, contrast, threshold",
        Verdicts(*by_score([one.parts.contrast for one in gaze]), crops=gaze_crops),
    )
    yield "most colourful page", Verdicts(*by_score(colours))
    yield (
        "first page, uncropped",
        Verdicts(*by_score([-index for index in range(len(entries))]), crops=[WHOLE] * len(entries)),
    )


def evaluate_corpus(
    models: Models, folder: Path, crop_methods: Sequence[str], report: Callable[[str], None]
) -> dict[str, dict[str, float]]:
    figures: defaultdict[str, Figures] = defaultdict(Figures)
    books = read_books(folder)
    for number, entries in enumerate(books, 1):
        for method, verdicts in verdicts_on(models, entries, crop_methods):
            figures[method].add_book(entries, verdicts)
        report(f"Measured {number} of {len(books)} books")
    return {method: found.means() for method, found in figures.items()}
