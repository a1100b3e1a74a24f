"""A page's score from the parts of its analysis."""

from collections.abc import Callable

from manuscripts.analysis.results import Parts


def balanced(parts: Parts) -> float:
    """Contrast, favouring large and vivid pictures; far below it decoration, and below that clear writing."""
    size = min(1.0, parts.area / 0.5) ** 0.25
    vividness = 0.5 + 0.3 * parts.colour + 0.2 * parts.tone
    picture = parts.picture * parts.contrast * size * vividness
    decoration = parts.decorated * min(1.0, 0.3 + 2 * parts.ornament**0.5 + 0.3 * parts.title) * vividness
    writing = parts.text * (parts.ink + parts.title) / 2
    return float(picture + 0.1 * decoration + 0.01 * writing)


def contrast(parts: Parts) -> float:
    """Cornia et al.'s plain contrast between salient and other regions."""
    return parts.contrast


def colour(parts: Parts) -> float:
    """The most colourful crops first, whatever their size."""
    return parts.colour * (parts.picture + 0.5 * parts.decorated)


METHODS: dict[str, Callable[[Parts], float]] = {"balanced": balanced, "contrast": contrast, "colour": colour}
