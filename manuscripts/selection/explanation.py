"""Why a page was chosen or passed over, in plain words."""

from dataclasses import dataclass
from typing import NamedTuple

from manuscripts.domain.analysis import Kind
from manuscripts.domain.pictures import PictureRecord
from manuscripts.domain.selection import LEARNED, TITLE
from manuscripts.selection.taste.steering import SEEMS_TO, Taste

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
    "certainty": ("Picture", (0.5, 0.85), ("May not be a picture", "Probably a picture", "Clearly a picture")),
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
    "ornament": ("Ornament", (0.01, 0.06), ("A little ornament", "A notable initial", "Large initials")),
    "ink": ("Writing", (0.35, 0.7), ("Faint writing", "Legible writing", "Clear, dark writing")),
    "title": (
        "Title page",
        (0.25, 0.5),
        ("Not set like a title", "Somewhat like a title page", "Set like a title page"),
    ),
}
PARTS_THAT_COUNT = {
    Kind.PICTURE: ("certainty", "contrast", "area", "squareness", "colour", "tone", "typicality"),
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


def reason_for(part: str, value: float) -> Reason:
    name, bounds, wordings = WORDS[part]
    return Reason(name, value, wordings[sum(value >= bound for bound in bounds)])


def taste_in_words(taste: Taste, picture: PictureRecord | None) -> list[str]:
    options = taste.options
    sentences = ["The library puts title pages first."] * (options.cover == TITLE)
    sentences += ["The scores are learned from its librarians' choices."] * (options.method == LEARNED)
    for verb, words in (("prefers", options.prefer), ("avoids", options.avoid)):
        if seen := taste.seen_in(picture, words):
            shown = ", ".join(f"“{phrase}”" for phrase, clearly in seen.items() if clearly >= SEEMS_TO)
            sentences.append(f"The library {verb} “{words}”; the model sees {shown or 'none of that'} here.")
    return sentences
