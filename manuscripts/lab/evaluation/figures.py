"""How well one method's pages and crops agree with a corpus's labels. docs/evaluation.md defines each figure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from cropping.boxes import Box
from manuscripts.domain.analysis import JUNK, Kind
from manuscripts.lab.training.corpus import Entry

FILLS_THE_PAGE = 0.7
KEPT_SHARE = 0.9


@dataclass(frozen=True)
class Verdicts:
    """A method's answers for one book, page by page. It leaves out what it does not decide."""

    scores: Sequence[float] | None = None
    chosen: Sequence[int] | None = None
    kinds: Sequence[Kind] | None = None
    crops: Sequence[Box] | None = None


class Figures:
    def __init__(self) -> None:
        self.values: defaultdict[str, list[float]] = defaultdict(list)

    def means(self) -> dict[str, float]:
        return {name: mean(values) for name, values in self.values.items() if values}

    def add_book(self, entries: Sequence[Entry], verdicts: Verdicts) -> None:
        if verdicts.scores is not None and verdicts.chosen is not None:
            self._add_choice(entries, verdicts.scores, [entries[index] for index in verdicts.chosen])
        if verdicts.kinds is not None:
            judged = [
                (entry.kind, kind in JUNK) for entry, kind in zip(entries, verdicts.kinds, strict=True) if entry.kind
            ]
            self._add_mean("junk_recall", [called_junk for kind, called_junk in judged if kind in JUNK])
            self.values["content_kept"] += [float(not called_junk) for kind, called_junk in judged if kind not in JUNK]
        if verdicts.crops is not None:
            pairs = [
                (crop, max((box for box in entry.pictures if box.area >= largest / 2), key=crop.iou))
                for entry, crop in zip(entries, verdicts.crops, strict=True)
                if entry.kind == Kind.PICTURE
                and 0 < (largest := max((box.area for box in entry.pictures), default=0)) < FILLS_THE_PAGE
            ]
            self._add_mean("crop_iou", [crop.iou(box) for crop, box in pairs])
            self._add_mean(
                "crop_keeps_picture", [crop.intersection(box).area >= KEPT_SHARE * box.area for crop, box in pairs]
            )

    def _add_mean(self, name: str, values: Sequence[float]) -> None:
        self.values[name] += [mean(map(float, values))] if values else []

    def _add_choice(self, entries: Sequence[Entry], scores: Sequence[float], chosen: list[Entry]) -> None:
        kinds = {entry.kind for entry in entries if entry.kind}
        if Kind.PICTURE in kinds and len(kinds) > 1:
            # Ties count against the method.
            ranked = sorted(
                (-score, entry.kind == Kind.PICTURE) for entry, score in zip(entries, scores, strict=True) if entry.kind
            )
            ranks = [rank for rank, (_, is_picture) in enumerate(ranked, 1) if is_picture]
            self._add_mean("page_ap", [found / rank for found, rank in enumerate(ranks, 1)])
            if not chosen or chosen[0].kind:
                self._add_mean("cover_is_picture", [bool(chosen) and chosen[0].kind == Kind.PICTURE])
        if any(entry.best for entry in entries):
            self._add_mean("cover_is_best", [bool(chosen) and chosen[0].best])
        if kinds & JUNK and kinds - JUNK:
            self._add_mean("no_junk_chosen", [bool(chosen) and not any(entry.kind in JUNK for entry in chosen)])
