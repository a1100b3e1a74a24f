"""Text from manifests and file names, made fit to store and to search."""

import html
import re
import unicodedata

import nh3

# IIIF's list, less `img`: a page makes no request to a third party.
TAGS = {"a", "b", "br", "i", "p", "small", "span", "sub", "sup"}
SPELLINGS = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"}
    | dict(zip("øłđðħ\u0131", "olddhi", strict=True))
    # Persian and Arabic forms of yeh, kaf, heh and alef; Hebrew's final letters.
    | dict(zip("\u06cc\u0649\u06a9\u0629\u0671", "\u064a\u064a\u0643\u0647\u0627", strict=True))
    | dict(zip("\u05da\u05dd\u05df\u05e3\u05e5", "\u05db\u05de\u05e0\u05e4\u05e6", strict=True))
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
    # Tatweel, and the marks for ayn and hamza in transliteration.
    | dict.fromkeys("\u0640\u02bb\u02bc\u02be\u02bf", "")
)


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
    """Lower case, without accents or vowel points, and with one spelling for letters that people type in several."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    bare = (letter for letter in letters if not unicodedata.combining(letter) and unicodedata.category(letter) != "Cf")
    return "".join(bare).translate(SPELLINGS)


def safe_markup(markup: str) -> str:
    return nh3.clean(markup, tags=TAGS, attributes={"a": {"href"}}, url_schemes={"http", "https"}, url_relative="deny")


def page_name(label: str | None, index: int | None) -> str:
    """A label such as "f. 12r" speaks for itself. The number in "Page 9" is always the one that commands take."""
    text = without_markup(label or "").strip(" -")
    if index is None:
        return f"the departed page labelled {text!r}" if text else "a departed page"
    if not text or text.upper() == "NP":
        return f"Page {index + 1}"
    if not (number := re.fullmatch(r"(?:page|p\.?)?\s*0*(\d+)", text, re.IGNORECASE)):
        return text
    return f"Page {index + 1}" + (f" (numbered {number[1]})" if number[1] != str(index + 1) else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
