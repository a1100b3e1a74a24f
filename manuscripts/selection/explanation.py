"""Why a page was chosen or passed over, in plain words, and which pages a reviewer might prefer."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from manuscripts.analysis.results import Analysis
from manuscripts.kinds import JUNK, SHOWY, Kind
from manuscripts.selection.choose import WORTH_SHOWING
from manuscripts.selection.likeness import book_scores, typicalities
from manuscripts.selection.ranking import automatic_cover
from manuscripts.selection.scoring import METHODS
from manuscripts.store.pages import analyses_of
from manuscripts.store.records import Book, PageCrop
from manuscripts.store.selections import page_crop, stored_selection
from manuscripts.store.staff.decisions import decisions_on

KIND_NAMES = {
    Kind.PICTURE: "a picture",
    Kind.DECORATED: "a decorated page",
    Kind.TEXT: "a page of text",
    Kind.BLANK: "a blank page",
    Kind.BINDING: "a part of the binding",
    Kind.APPARATUS: "a chart, notice or bookplate",
}
# For each part: its name, the values at which the wording changes, and the three wordings.
WORDS = {
    "picture": ("Picture", (0.5, 0.85), ("May not be a picture", "Probably a picture", "Clearly a picture")),
    "contrast": ("Contrast", (0.5, 0.8), ("Barely stands out", "Stands out from the page", "Stands out strongly")),
    "area": (
        "Size",
        (0.12, 0.45),
        ("Takes little of the page", "Takes a fair part of the page", "Fills much of the page"),
    ),
    "squareness": ("Shape", (0.3, 0.5), ("A thin strip", "Rather long", "Fits a thumbnail well")),
    "colour": ("Colour", (0.25, 0.6), ("Little colour", "Some colour", "Richly coloured")),
    "tone": ("Light and dark", (0.4, 0.7), ("Faint", "Moderate lights and darks", "Bold lights and darks")),
    "typicality": (
        "Typical",
        (0.7, 0.9),
        ("Unlike the book's other pictures", "Fairly typical", "Typical of the book"),
    ),
    "ornament": ("Ornament", (0.01, 0.06), ("A little ornament", "A notable initial or border", "Much ornament")),
    "ink": ("Writing", (0.35, 0.7), ("Faint writing", "Legible writing", "Clear, dark writing")),
    "title": ("Title page", (0.25, 0.5), ("Not set like a title", "Some centred lines", "Set like a title page")),
}
PARTS_THAT_COUNT = {
    Kind.PICTURE: ("picture", "contrast", "area", "squareness", "colour", "tone", "typicality"),
    Kind.DECORATED: ("ornament", "colour", "tone", "title"),
    Kind.TEXT: ("ink", "title"),
}


class Reason(NamedTuple):
    name: str
    value: float
    words: str


@dataclass(frozen=True)
class Explanation:
    verdict: str
    score: float
    reasons: list[Reason]


def _reason(part: str, value: float) -> Reason:
    name, bounds, wordings = WORDS[part]
    return Reason(name, value, wordings[sum(value >= bound for bound in bounds)])


def explain(connection: Connection, book: Book, page_id: int, analysis: Analysis) -> Explanation:
    showy = dict(analyses_of(connection, book.id, SHOWY, [page_id]))
    typicality = dict(zip(showy, typicalities(list(showy.values())), strict=True))
    scores = {other: METHODS[book.options.method](showy[other].parts, typicality[other]) for other in showy}
    chosen = [other for other, _ in stored_selection(connection, book.id)]
    decided = decisions_on(connection, book.id)
    best = max((scores[other] for other in scores.keys() - decided.barred), default=0)
    # Hidden pages go unmentioned, so the others are said to be the best of what is shown.
    if page_id in chosen[:1] and page_id in decided.wanted:
        why = "A librarian chose it as the cover."
    elif page_id in chosen[1:] and page_id in decided.wanted + decided.after_cover:
        why = "A librarian chose it to stand for the book."
    elif page_id in chosen[:1] and decided.excluded and automatic_cover(connection, book, decided.hidden) != page_id:
        why = "It is the cover because a librarian has set aside the model's first choice."
    elif page_id in chosen[:1] and analysis.kind == Kind.PICTURE:
        why = "It is the cover because it scores best of the pages shown here."
    elif page_id in chosen[:1]:
        why = (
            "It is the cover because the model found no picture in the pages shown here, and this is the best of them."
        )
    elif page_id in chosen:
        why = "It was chosen because it scores well and differs from the pages chosen before it."
    elif page_id in decided.excluded:
        why = "A librarian has set it aside."
    elif analysis.kind not in SHOWY:
        why = "Such a page is chosen only when a book has nothing better."
    elif scores[page_id] < WORTH_SHOWING * best:
        why = "It was passed over: it scores far less than the book's best page."
    else:
        why = "It was passed over for pages that score more, or that add more variety."
    parts = asdict(analysis.parts) | {"typicality": typicality[page_id]}
    reasons = [_reason(part, parts[part]) for part in PARTS_THAT_COUNT.get(analysis.kind, ())]
    return Explanation(f"The model takes this for {KIND_NAMES[analysis.kind]}. {why}", scores[page_id], reasons)


def cover_candidates(connection: Connection, book: Book, count: int) -> list[PageCrop]:
    """The chosen pages, then the best of the rest."""
    analyses, decided = dict(analyses_of(connection, book.id)), decisions_on(connection, book.id)
    scores = dict(zip(analyses, book_scores(list(analyses.values()), book.options.method), strict=True))
    rest = sorted(scores, key=lambda page_id: (analyses[page_id].kind in JUNK, -scores[page_id]))
    page_ids = dict.fromkeys([*(page_id for page_id, _ in stored_selection(connection, book.id)), *rest])
    barred = decided.barred
    allowed = [page_id for page_id in page_ids if page_id in analyses and page_id not in barred]
    boxes = {page_id: decided.shown_box(page_id, analyses[page_id].crop) for page_id in allowed[:count]}
    return [crop for page_id, box in boxes.items() if (crop := page_crop(connection, page_id, box))]
