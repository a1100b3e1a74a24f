"""Digitisation keeps a scan several times: in two formats, or in folders such as master, media and thumbs."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from manuscripts.domain import limits
from manuscripts.domain.errors import ReadError
from manuscripts.imaging.decoding import decode
from manuscripts.imaging.encoding import to_jpeg
from manuscripts.imaging.masters.opening import open_master
from manuscripts.imaging.scan_signatures import same_scans, signature_of
from manuscripts.sources.folders import SUFFIXES, entries, holds_books, image_files, in_order, is_pdf
from manuscripts.sources.roles import mentions_a_role, names_a_role, scan_name

THUMBNAIL_SIDE = 500
DEEPEST, MOST_COPIES = 3, 8


class Scans(NamedTuple):
    files: list[Path]  # one for each scan
    copy_folders: list[Path]  # the subfolders that are copies of this book, and no books themselves
    left_out: int


def _copies_in(folder: Path, depth: int = 1) -> list[list[Path]] | None:
    """The images of a folder that has a role, and of those in it. None if it holds a folder of some book."""
    listing = entries(folder)
    copies = [image_files(listing)]
    unnamed: list[list[Path]] = []
    for inner in filter(Path.is_dir, listing):
        found = _copies_in(inner, depth + 1) if depth < DEEPEST else None
        if found is None or len(unnamed) > MOST_COPIES:
            return None
        copies += found
        unnamed += [] if mentions_a_role(inner) else filter(None, found)
    return copies if not unnamed or _look_like_copies([files for files in copies if files]) else None


def _side(path: Path) -> int:
    with suppress(Exception):  # One that cannot be read is the worst copy.
        return max(open_master(path).size)
    return 0


def _worth(path: Path) -> tuple[int, int]:
    return _side(path), -SUFFIXES.index(path.suffix.lower())


def _by_scan(files: Iterable[Path]) -> dict[str, Path]:
    named = defaultdict(list)
    for path in files:
        named[scan_name(path)].append(path)
    return {name: max(paths, key=_worth) if paths[1:] else paths[0] for name, paths in named.items()}


def _may_be_copies(one: dict[str, Path], other: dict[str, Path]) -> bool:
    fewer, more = sorted((one, other), key=len)
    return fewer.keys() <= more.keys() or len(fewer) <= 1 or len(more) - len(fewer) <= max(2, len(more) // 10)


def _is_another_form(one: Path, other: Path) -> bool:
    """The same scan, in another size or format."""
    if (worth := _worth(one)) == (others := _worth(other)):
        return False
    side = max(1, min(256, worth[0], others[0]))  # A thumbnail lacks the finer detail.
    try:
        first, second = (signature_of(to_jpeg(decode(path, side))) for path in (one, other))
    except ReadError:
        return False
    return any(first) and bool(same_scans(first, {0: second}))


def _look_like_copies(sets: list[list[Path]]) -> bool:
    """For folders whose names do not say so, such as Vorschau or 02_use. Three pages of each are compared."""
    if not 1 < len(sets) <= MOST_COPIES or len(set(map(len, sets))) > 1:
        return False
    places = {len(sets[0]) * quarter // 4 for quarter in (1, 2, 3)}
    return all(_is_another_form(sets[0][place], other[place]) for other in sets[1:] for place in places)


def _copy_folders(folder: Path, own: list[Path], listing: list[Path]) -> dict[Path, list[list[Path]]]:
    subfolders = list(filter(Path.is_dir, listing))
    roles = (inner for inner in subfolders if names_a_role(inner, folder))
    named = {inner: copies for inner in roles if (copies := _copies_in(inner)) is not None}
    if len(subfolders) > MOST_COPIES:
        return named
    others = {}
    for inner in (one for one in subfolders if one not in named):
        with suppress(ReadError):  # It fails alone, when it is read as a book.
            if files := image_files(inside := entries(inner)):
                others[inner] = [files]
            if any(map(Path.is_dir, inside)) and holds_books(inner):
                return named
    known = [files for copies in ([own], *named.values()) for files in copies if files]
    are_copies = others and _look_like_copies([*sorted(known, key=len)[-1:], *(files for [files] in others.values())])
    return named | others if are_copies else named


def _only_images(folder: Path) -> list[Path]:
    """None of them if it holds anything that may be another book."""
    listing = entries(folder)
    return [] if any(path.is_dir() or is_pdf(path) for path in listing) else image_files(listing)


def lesser_trees(folder: Path, subfolders: list[Path]) -> list[Path]:
    """Of master/{MS 1,MS 2} and thumbs/{MS 1,MS 2}, the one that has no book, and no page, that the other lacks."""
    roles = [tree for tree in subfolders if tree.is_dir() and names_a_role(tree, folder)]
    trees = {}
    for tree in roles if roles[1:] else ():
        with suppress(ReadError):  # Such as a file among the books' folders.
            trees[tree] = {inner.name: _only_images(inner) for inner in entries(tree)}
    whole = {tree: books for tree, books in trees.items() if books and all(books.values())}
    best = max(whole, key=lambda tree: _worth(next(iter(whole[tree].values()))[0]), default=folder)

    def is_in_best(name: str, files: list[Path]) -> bool:
        kept = whole[best].get(name, [])
        return set(map(scan_name, files)) <= set(map(scan_name, kept)) and _worth(files[0]) < _worth(kept[0])

    return [tree for tree, books in whole.items() if all(starmap(is_in_best, books.items()))]


def scans_of(folder: Path, listing: list[Path]) -> Scans:
    """From the best copy. What that lacks comes from the next, unless that is of thumbnails."""
    own = image_files(listing)
    inside = _copy_folders(folder, own, listing)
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
