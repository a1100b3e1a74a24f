"""Text from manifests and file names, made fit to store and to search."""

import html
import re
import unicodedata

import nh3


def storable(text: str) -> str:
    """Without control characters, which terminals obey, and lone surrogates, which no database takes."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text)


def is_markup(text: str) -> bool:
    """IIIF wants markup to start and end with a tag, but libraries also put links and breaks in mid-sentence."""
    return bool(re.search(r"</[a-z][a-z0-9]*\s*>|<(br|hr|p|img|script)\b[^<>]*>", text, re.IGNORECASE))


def without_markup(text: str) -> str:
    if not is_markup(text):
        return text
    spaced = re.sub(r"<(?=/?(br|p|div|li)\b)", " <", text, flags=re.IGNORECASE)
    return " ".join(html.unescape(nh3.clean(spaced, tags=set())).split())


def folded(text: str) -> str:
    """Lower case and without accents."""
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
