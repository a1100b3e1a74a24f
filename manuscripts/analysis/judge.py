"""Judging a page: which candidates are pictures, of what type, which shows it best, and whether it is a title page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from PIL import Image

from cropping.boxes import Box
from manuscripts.analysis.appearance import leaf_box, vividness
from manuscripts.analysis.interface import JudgedPage
from manuscripts.analysis.judge_head import VERDICTS, JudgeHead
from manuscripts.analysis.networks.loading import Networks
from manuscripts.analysis.postprocessing import MAY_BE_A_TITLE
from manuscripts.analysis.views import leaf_of, view_of
from manuscripts.domain.analysis import PICTURE_EMBEDDER, Analysis, Embedding, Kind, Region
from manuscripts.domain.pictures import INITIAL, JUDGED_TYPES, SLIVER, Finding
from manuscripts.imaging.cutting import cut
from manuscripts.imaging.scan_signatures import sketch_of
from saliency.inputs import squashed
from saliency.runtimes.interface import Array
from saliency.siglip_weights import SIDE

JUNK_VERDICTS = {"binding": Kind.BINDING, "bookplate": Kind.APPARATUS}


@dataclass(frozen=True)
class Judged:
    box: Box
    embedding: Array
    verdicts: dict[str, float]
    evidence: list[float]
    looks: list[float]
    is_wider: bool = False  # than anything that the U-Net found


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.005) / (1.005 - chance))


def looks_of(image: Image.Image, box: Box) -> list[float]:
    shown = cut(image, box)
    return [math.log(box.area), math.log(min(shown.size) / max(shown.size)), *vividness(shown)]


class Judge:
    def __init__(self, networks: Networks, head: JudgeHead) -> None:
        self.networks, self.head = networks, head

    def embed(self, views: Sequence[Image.Image]) -> Array:
        return self.networks.embed(squashed(views, SIDE))[0]

    def _weigh(self, image: Image.Image, analysis: Analysis, regions: Sequence[Region]) -> list[Judged]:
        embeddings, parts = self.embed([view_of(image, region.box) for region in regions]), analysis.parts
        salient, weighed = sum(one.box.area * one.score for one in analysis.regions) + 1e-6, []
        for region, embedding in zip(regions, embeddings, strict=True):
            verdicts = dict(zip(VERDICTS, self.head.to_verdict.chances(embedding).tolist(), strict=True))
            inside = sum(one.box.intersection(region.box).area * one.score for one in analysis.regions)
            looks = looks_of(image, region.box)
            chances = [verdicts["picture"] + doubt for doubt in (0, verdicts["fragment"], verdicts[INITIAL])]
            strength = min(region.score, inside / region.box.area)
            odds = map(_log_odds, [*chances, parts.picture])
            evidence = [*odds, parts.contrast, strength, min(1, inside / salient), looks[0]]
            weighed.append(Judged(region.box, embedding, verdicts, evidence, looks))
        return weighed

    def candidates(self, image: Image.Image, analysis: Analysis) -> list[Judged]:
        """The page's regions and initials, and wider boxes if the main region is badly framed."""
        regions = analysis.regions
        initials = [
            one
            for one in analysis.initials
            if not any(one.box.lies_mostly_in(other.box) and other.box.area > 2 * one.box.area for other in regions)
        ]
        weighed = self._weigh(image, analysis, [*regions, *initials]) if regions or initials else []
        if analysis.kind == Kind.PICTURE and (
            weighed[0].verdicts["picture"] < 0.5 or analysis.parts.squareness < SLIVER
        ):
            wider: list[Box] = []
            for box in (
                reduce(Box.union, (one.box for one in regions)),
                leaf_box(image).union(regions[0].box).rounded(),
            ):
                wider += [box] * all(box.iou(other) < 0.8 for other in (regions[0].box, *wider))
            fallbacks = self._weigh(image, analysis, [Region(box, 1) for box in wider]) if wider else []
            weighed += [replace(one, is_wider=True) for one in fallbacks]
        return weighed

    def judge(self, image: Image.Image, analysis: Analysis) -> JudgedPage:
        if analysis.parts.title_page >= MAY_BE_A_TITLE:
            chance = round(float(self.head.to_title.chances(self.embed([leaf_of(image)])[0])), 4)
            analysis = replace(analysis, parts=replace(analysis.parts, title=chance, title_page=chance))
        return concluded(self.head, image, analysis, self.candidates(image, analysis))


def concluded(head: JudgeHead, image: Image.Image, analysis: Analysis, candidates: Sequence[Judged]) -> JudgedPage:
    """Of candidates that overlap, the most certain stays; but a wider box, only if it holds no other picture."""
    if not candidates:
        return JudgedPage(replace(analysis, judged=True), [])
    certainties = head.to_certainty.chances([one.evidence for one in candidates])
    appeals = head.to_appeal.chances([one.looks for one in candidates])
    certainty, merit = certainties.tolist(), (certainties * appeals**head.settings.appeal_power).tolist()
    kept: list[int] = []
    initials: list[Finding] = []

    def finding(number: int, score: float, kind: str) -> Finding:
        embedding = Embedding.of(PICTURE_EMBEDDER, candidates[number].embedding)
        box = candidates[number].box
        return Finding(box, round(score, 4), kind, embedding, sketch_of(cut(image, box)))

    turns = [
        (sure < head.settings.threshold, one.is_wider, -sure) for one, sure in zip(candidates, certainty, strict=True)
    ]
    for number in sorted(range(len(candidates)), key=turns.__getitem__):
        one, taken = candidates[number], [candidates[other].box for other in kept] + [other.box for other in initials]
        if any(one.box.lies_mostly_in(box) or box.lies_mostly_in(one.box) for box in taken):
            continue
        if certainty[number] >= head.settings.threshold:
            kept.append(number)
        elif max(one.verdicts, key=one.verdicts.__getitem__) == INITIAL:
            initials.append(finding(number, one.verdicts[INITIAL], INITIAL))
    kept.sort(key=lambda number: -merit[number])
    best = kept[0] if kept else merit.index(max(merit))
    pictures = [
        finding(one, certainty[one], JUDGED_TYPES[int(head.to_type.chances(candidates[one].embedding).argmax())])
        for one in kept
    ]

    kind, crop, (area, squareness, colour, tone) = analysis.kind, analysis.crop, candidates[best].looks
    parts = replace(analysis.parts, certainty=round(certainty[best], 4), merit=round(merit[best], 4))
    if kept:
        kind, crop = Kind.PICTURE, candidates[best].box
        measured = {"area": math.exp(area), "squareness": math.exp(squareness), "colour": colour, "tone": tone}
        parts = replace(parts, **{name: round(value, 4) for name, value in measured.items()})
    elif kind == Kind.PICTURE:
        verdict = max(candidates[0].verdicts, key=candidates[0].verdicts.__getitem__)
        kind, crop = JUNK_VERDICTS.get(verdict, Kind.DECORATED), leaf_box(image).rounded()
        parts = replace(parts, decorated=round(min(1, parts.decorated + parts.picture), 4))
    initials.sort(key=lambda one: -one.box.area * one.score)
    return JudgedPage(replace(analysis, kind=kind, crop=crop, parts=parts, judged=True), pictures + initials)
