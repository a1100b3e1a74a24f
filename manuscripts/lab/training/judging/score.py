"""Fitting certainty and appeal, on what a model that never saw the held-out books finds in them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from cropping.boxes import Box
from manuscripts.analysis.judge import Judged, looks_of
from manuscripts.analysis.judge_head import EVIDENCE, LOOKS, JudgeHead, Linear
from manuscripts.domain.analysis import Kind
from manuscripts.lab.training.corpus import Entry
from manuscripts.lab.training.judging.fitting import fit_linear
from manuscripts.lab.training.labels import labelled_image
from manuscripts.lab.training.model_labels import is_striking

FOLDS = 5
SURELY_BOXED = 0.02  # of the page: smaller pictures are labelled unevenly
APPEAL_POWERS = 1, 0.5, 0.25, 0.1


class Trial(NamedTuple):
    entry: Entry
    candidate: Judged


def frames_a_picture(entry: Entry, box: Box) -> bool:
    """One, or several that stand together."""
    together = sum(picture.area for picture in entry.pictures if picture.intersection(box).area >= 0.9 * picture.area)
    return together >= box.area / 2 or any(box.iou(picture) >= 0.5 for picture in entry.pictures)


def is_labelled(entry: Entry, box: Box) -> bool:
    is_unboxed = entry.kind is None or (entry.kind == Kind.PICTURE and not entry.pictures)
    unevenly_boxed = entry.kind == Kind.PICTURE and box.area < SURELY_BOXED and not frames_a_picture(entry, box)
    return not (is_unboxed or unevenly_boxed)


def _folds_by_book(entries: Sequence[Entry]) -> list[int]:
    books = sorted({entry.path.parent for entry in entries})
    return [books.index(entry.path.parent) % FOLDS for entry in entries]


def fit_appeal(entries: Sequence[Entry]) -> Linear | None:
    """The chance that a picture is a striking one. None for a corpus without such labels."""
    if not (pages := [entry for entry in entries if entry.pictures and is_striking(entry) is not None]):
        return None
    looks = [looks_of(labelled_image(one.path), max(one.pictures, key=lambda box: box.area)) for one in pages]
    return fit_linear(torch.tensor(looks), torch.tensor(list(map(is_striking, pages))), 1, _folds_by_book(pages))[0]


def _choices(trials: Sequence[Trial], merits: Tensor, good: Tensor, appeal: Tensor) -> list[tuple[float, float]]:
    """For each book with pictures: the share of its first three pages that are well framed, and their appeal."""
    shares = []
    for book in {trial.entry.path.parent for trial in trials if trial.entry.pictures}:
        ranked = [n for n in merits.argsort(descending=True).tolist() if trials[n].entry.path.parent == book]
        by_page = {trials[n].entry: n for n in reversed(ranked)}
        places = min(3, sum(bool(entry.pictures) for entry in by_page))
        first = sorted(by_page.values(), key=ranked.index)[:places]
        shares.append((float(good[first].float().mean()), float(appeal[first].mean())))
    return shares


@torch.no_grad()
def fit_score(head: JudgeHead, trials: Sequence[Trial], report: Callable[[str], None]) -> None:
    trials = [trial for trial in trials if is_labelled(trial.entry, trial.candidate.box)]
    good = torch.tensor([frames_a_picture(trial.entry, trial.candidate.box) for trial in trials])
    evidence, folds = (
        torch.tensor([one.candidate.evidence for one in trials]),
        _folds_by_book([one.entry for one in trials]),
    )
    head.to_certainty, logits = fit_linear(evidence, good, 1, folds)
    certainty = logits[:, 0].sigmoid()

    def f1(threshold: float) -> float:
        return float(2 * (good & (certainty >= threshold)).sum() / (good.sum() + (certainty >= threshold).sum()))

    appeal = torch.from_numpy(head.to_appeal.chances([trial.candidate.looks for trial in trials]))
    results = {
        power: torch.tensor(_choices(trials, certainty * appeal**power, good, appeal)).mean(0)
        for power in APPEAL_POWERS
    }
    # A badly framed cover is far worse than a dull one.
    power = max(results, key=lambda power: float(5 * results[power][0] + results[power][1]))
    threshold = max((step / 20 for step in range(2, 16)), key=f1)
    head.settings = replace(head.settings, threshold=threshold, appeal_power=power)
    report(f"Out of fold, on {len(trials)} candidates: F1 is {f1(threshold):.3f} at a threshold of {threshold}.")
    report(f"Of the first three choices, {results[power][0]:.3f} are well framed, with appeal to the power {power}.")
    for names, layer in ((EVIDENCE, head.to_certainty), (LOOKS, head.to_appeal)):
        report(", ".join(f"{name} {weight:.2f}" for name, weight in zip(names, layer.weight[0].tolist(), strict=True)))
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        if (within := (certainty >= low) & (certainty <= low + 0.2)).any():
            said, right = certainty[within].mean(), good[within].float().mean()
            report(f"At a certainty of {said:.2f}, {right:.2f} of {within.sum()} candidates are right.")
