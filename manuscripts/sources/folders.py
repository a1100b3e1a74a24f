"""Folders of page images."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from natsort import natsorted, ns
from PIL import Image, ImageSequence

from cropping.boxes import WHOLE, Box
from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import BookDescription, LocalFile, PageDescription, PageImage, Size
from manuscripts.domain.text import storable
from manuscripts.imaging.decoding import decode_with_size, open_image

SUFFIXES = {".jpg", ".jpeg", ".jpe", ".png", ".tif", ".tiff", ".jp2", ".j2k", ".jpx", ".jpf", ".webp", ".gif"}
UNSUPPORTED_SUFFIXES = {".bmp", ".heic", ".avif", ".jxl", ".dng", ".cr2", ".cr3", ".nef", ".psd", ".pdf", ".djvu"}
SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def entries(folder: Path) -> list[Path]:
    """In natural order (2 before 10, 1r before 1v), without hidden and system files."""
    try:
        found = [path for path in folder.iterdir() if not path.name.startswith(".") and path.name not in SYSTEM_FOLDERS]
    except OSError as error:
        raise ReadError(Cause.UNREADABLE, f"the folder cannot be read: {error.strerror}") from error
    return natsorted(sorted(found), key=lambda path: (path.stem, path.suffix), alg=ns.IGNORECASE)


def page_files(listing: list[Path]) -> list[Path]:
    return [path for path in listing if path.suffix.lower() in SUFFIXES and (path.is_file() or not path.exists())]


def holds_images(folder: Path) -> bool:
    """At any depth. A link to a folder is given the benefit of the doubt."""
    return any(path.suffix.lower() in SUFFIXES or path.is_symlink() for path in folder.rglob("[!.]*"))


def stamp_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}-{status.st_mtime_ns}"


def read_folder(folder: Path, files: list[Path], known: Mapping[str, list[LocalFile]]) -> BookDescription:
    """`known` holds what the last ingest found at each path, so that unchanged masters are not read again."""
    limits.check_page_count(len(files))
    pages = []
    for path in files:
        frames = _identify(path, known.get(str(path), []))
        for number, frame in enumerate(frames, 1):
            label = storable(path.stem) + (f" ({number})" if len(frames) > 1 else "")
            pages.append(PageDescription(label, (PageImage(file=frame),)))
    return BookDescription(storable(folder.name), pages)


def _identify(path: Path, known: list[LocalFile]) -> list[LocalFile]:
    try:
        stamp = stamp_of(path)
        if known and known[0].stamp == stamp:
            return known
        with path.open("rb") as file:
            whole = LocalFile(str(path), hashlib.file_digest(file, "sha256").hexdigest(), stamp)
    except OSError:
        # Fetching it will record why; until then it stays the page that it was.
        return known or [LocalFile(str(path), f"unread:{storable(path.name)}", "")]
    return [replace(whole, frame=frame) for frame in list(_page_frames(path)) or [0]]


def _page_frames(path: Path) -> Iterator[int]:
    """The pages of a multi-page TIFF. A pyramid's lower levels and an embedded preview are no pages."""
    if path.suffix.lower() not in (".tif", ".tiff"):
        return
    # Decoding the page will say what is wrong with it.
    with suppress(Exception), open_image(path) as image:
        first_area = image.width * image.height
        for number, frame in enumerate(ImageSequence.Iterator(image)):
            if frame.width * frame.height > first_area / 3:
                yield number


def is_unchanged(file: LocalFile) -> bool:
    """False too where this machine cannot see it."""
    with suppress(OSError):
        return stamp_of(Path(file.path)) == file.stamp
    return False


def read_scan(file: LocalFile, side: int, part: Box = WHOLE) -> tuple[Image.Image, Size]:
    """As `decode_with_size`. A file that has changed may show another leaf, and is refused."""
    decoded = decode_with_size(Path(file.path), side, file.frame, part)
    if not is_unchanged(file):
        raise ReadError(Cause.UNREADABLE, "the file has changed since its folder was read; ingest the folder again")
    return decoded
