"""Digitisation keeps a scan several times: in two formats, or in folders such as master, media and thumbs."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from manuscripts.domain import limits
from manuscripts.imaging.masters.opening import open_master
from manuscripts.sources.folders import SUFFIXES, entries, image_files, in_order, is_pdf

# Words that say what a folder is for, and not which book it holds.
ROLE = re.compile(
    r"(master|orig|original|scan|image|img|page|derivative|derivate|derived|preview|thumb|thumbnail|tn|tile|icon"
    r"|tiff?|jpe?g|jp2|jp2k|jpeg2000|png|webp|gif|ptif|pdf)s?|media|access|archival|archive|preservation|service|web"
    r"|display|screen|print|raw|source|default|max|min|full|large|medium|small|high|low|hi|lo|(hi|lo|high|low)?res"
    r"|ocr|alto|txt|copy|copies|files|\d+(dpi|ppi|px)"
)
THUMBNAIL_SIDE = 500
DEEPEST = 3


class Scans(NamedTuple):
    files: list[Path]  # one for each scan
    copy_folders: list[Path]  # the subfolders that are copies of this book, and no books themselves
    left_out: int


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def _names_a_role(folder: Path, book: Path, alone: bool = True) -> bool:
    """`alone`, it may hold nothing else but the book's name, as in master_MS_0043_media."""
    own, of_book = _words(folder.name), _words(book.name)
    others = [word for word in own if not ROLE.fullmatch(word)]
    return len(others) < len(own) and (
        not alone or others in ([], [word for word in of_book if not ROLE.fullmatch(word)])
    )


def _copies_in(folder: Path, depth: int = 1) -> list[list[Path]] | None:
    """The images of a folder that has a role, and of those in it. None if it holds a folder of some book."""
    listing = entries(folder)
    copies = [image_files(listing)]
    for inner in filter(Path.is_dir, listing):
        found = _copies_in(inner, depth + 1) if depth < DEEPEST else None
        if found is None or (any(found) and not _names_a_role(inner, folder, alone=False)):
            return None
        copies += found
    return copies


def _side(path: Path) -> int:
    with suppress(Exception):  # One that cannot be read is the worst copy.
        return max(open_master(path).size)
    return 0


def _worth(path: Path) -> tuple[int, int]:
    return _side(path), -SUFFIXES.index(path.suffix.lower())


def _by_scan(files: Iterable[Path]) -> dict[str, Path]:
    named = defaultdict(list)
    for path in files:
        named[path.stem].append(path)
    return {name: max(paths, key=_worth) if paths[1:] else paths[0] for name, paths in named.items()}


def _may_be_copies(one: dict[str, Path], other: dict[str, Path]) -> bool:
    fewer, more = sorted((one, other), key=len)
    return fewer.keys() <= more.keys() or len(fewer) <= 1 or len(more) - len(fewer) <= max(2, len(more) // 10)


def scans_of(folder: Path, listing: list[Path]) -> Scans:
    """From the best copy. What that lacks comes from the next, unless that is of thumbnails."""
    own = image_files(listing)
    roles = (inner for inner in listing if inner.is_dir() and _names_a_role(inner, folder))
    inside = {inner: copies for inner in roles if (copies := _copies_in(inner)) is not None}
    found = [files for copies in ([own], *inside.values()) for files in copies if files]
    limits.check_page_count(max(map(len, found), default=0))
    if found in ([], [own]):
        files = list(_by_scan(own).values())
        return Scans(files, [], len(own) - len(files))
    scans = list(map(_by_scan, found))
    worths = [max(map(_worth, list(one.values())[:: max(1, len(one) // 3)])) for one in scans]
    ((longest, _), best), *others = sorted(zip(worths, scans, strict=True), key=lambda entry: entry[0], reverse=True)
    for other in (other for (side, _), other in others if side >= min(THUMBNAIL_SIDE, longest)):
        if not _may_be_copies(best, other):  # Then no page must be lost, and each folder is a book.
            return scans_of(folder, own)
        if len(other) > len(best):
            best = other | best if best.keys() <= other.keys() else other
    # PDFs are a copy too if they are the whole book, or one for each page.
    folders = [inner for inner in inside if sum(map(is_pdf, inner.rglob("*"))) in (0, 1, len(best))]
    return Scans(in_order(list(best.values())), folders, sum(map(len, found)) - len(best))


def book_name(folder: Path) -> str:
    """MS_0043/master is called MS_0043, if other copies lie beside it."""
    siblings = [one for one in folder.parent.glob("*/") if one.is_dir() and one != folder]
    is_copy = (
        _names_a_role(folder, folder.parent) and siblings and all(_names_a_role(one, folder.parent) for one in siblings)
    )
    return folder.parent.name if is_copy else folder.name


def is_copy_as_pdf(path: Path, folder: Path) -> bool:
    return is_pdf(path) and _words(path.stem) == _words(folder.name)
