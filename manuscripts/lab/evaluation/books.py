"""Every method on a labelled corpus."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cropping.boxes import WHOLE, Box
from manuscripts.analysis.appearance import vividness
from manuscripts.domain.analysis import Analysis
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


def verdicts_on(models: Models, entries: list[Entry], crop_methods: Sequence[str]) -> Iterator[tuple[str, Verdicts]]:
    images, ours, gaze, colours = [], [], [], []
    crops: defaultdict[str, list[Box]] = defaultdict(list)
    for entry in entries:
        # As ingest sees it: by way of the stored working image.
        study = Study(models, decode(to_jpeg(decode(entry.path, WORKING_SIDE), WORKING_QUALITY), WORKING_SIDE))
        images.append(study.image)
        ours.append(study.page.analysis)
        gaze.append(models.gaze_analyser.decode(study.image, study.encoding).analysis)
        colours.append(vividness(study.image)[0])
        for method in crop_methods:
            crops[method].append(study.crop("page", method) if entry.pictures else WHOLE)
    usual, remote = (
        [page.analysis for page in models.usual_analyser.analyse(images, from_hosts)]
        for from_hosts in ((), range(len(images)))
    )
    for name, found in (
        ("default", usual),
        ("default, from a host", remote),
        ("--pace thorough --precision full", ours),
    ):
        yield name, Verdicts(*selected(found, "balanced"), [one.kind for one in found], [one.crop for one in found])
    yield "rank --method contrast", Verdicts(*selected(usual, "contrast"))
    yield from (
        (f"crop --method {method}", Verdicts(crops=boxes)) for method, boxes in crops.items() if method != "regression"
    )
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
