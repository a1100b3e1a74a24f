"""Names that say what a folder or a file is for, and not which book or page it holds."""

import re
from pathlib import Path

from manuscripts.sources.folders import is_pdf

ROLE = re.compile(
    r"(master|orig|original|scan|image|img|page|derivative|derivate|derived|preview|thumb|thumbnail|tn|tile|icon|object"
    r"|tiff?|jpe?g|jp2|jp2k|jpeg2000|png|webp|gif|ptif|pdf)s?|media|access|archival|archive|preservation|service|web"
    r"|display|screen|print|raw|source|default|max|min|full|large|medium|small|high|low|hi|lo|(hi|lo|high|low)?res"
    r"|ocr|alto|txt|copy|copies|files|data|\d+(dpi|ppi|px)"
)
OF_A_FILE = re.compile(r"\.(tiff?|jp2|png|jpe?g)$|[_.-](master|access|web|preview|thumb|thumbnail)$", re.IGNORECASE)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def names_a_role(folder: Path, book: Path) -> bool:
    """It may hold nothing else but the book's name, as in master_MS_0043_media."""
    own = _words(folder.name)
    others, of_book = ([word for word in words if not ROLE.fullmatch(word)] for words in (own, _words(book.name)))
    return len(others) < len(own) and others in ([], of_book)


def mentions_a_role(folder: Path) -> bool:
    return any(map(ROLE.fullmatch, _words(folder.name)))


def scan_name(path: Path) -> str:
    """The same for 7.tif, 7.tif.jpg and 7_thumb.jpg."""
    return OF_A_FILE.sub("", path.stem)


def book_name(folder: Path) -> str:
    """MS_0043/master is called MS_0043, if other copies lie beside it."""
    if not names_a_role(folder, folder.parent):
        return folder.name
    siblings = [one for one in folder.parent.glob("*/") if one.is_dir() and one != folder]
    return folder.parent.name if siblings and all(names_a_role(one, folder.parent) for one in siblings) else folder.name


def is_copy_as_pdf(path: Path, folder: Path) -> bool:
    return is_pdf(path) and _words(path.stem) == _words(folder.name)
