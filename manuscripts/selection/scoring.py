"""A page's score from the parts of its analysis."""

from collections.abc import Callable

from manuscripts.domain.analysis import Parts


def balanced(parts: Parts, typicality: float) -> float:
    """The judge's merit, less for an untypical picture; far below it decoration, and below that clear writing."""
    vividness = 0.5 + 0.3 * parts.colour + 0.2 * parts.tone
    picture = parts.merit * (0.75 + 0.25 * typicality)
    decoration = parts.decorated * min(1.0, 0.3 + 2 * parts.ornament**0.5 + 0.3 * parts.title) * vividness
    writing = parts.text * (parts.ink + parts.title) / 2
    return float(picture + 0.1 * decoration + 0.01 * writing)


def contrast(parts: Parts, typicality: float) -> float:
    """Cornia et al.'s plain contrast between salient and other regions."""
    return parts.contrast


def colour(parts: Parts, typicality: float) -> float:
    """The most colourful crops first, whatever their size."""
    return parts.colour * (parts.picture + 0.5 * parts.decorated)


METHODS: dict[str, Callable[[Parts, float], float]] = {"balanced": balanced, "contrast": contrast, "colour": colour}
