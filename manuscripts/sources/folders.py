"""Books in files: folders of page images, and PDFs."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from natsort import natsorted, ns
from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import BookDescription, LocalFile, PageDescription, PageImage, Size
from manuscripts.domain.text import storable
from manuscripts.imaging.decoding import decode_with_size

# The better format first.
SUFFIXES = (".tif", ".tiff", ".jp2", ".j2k", ".jpx", ".jpf", ".png", ".webp", ".jpg", ".jpeg", ".jpe", ".gif")
UNSUPPORTED_SUFFIXES = {".bmp", ".heic", ".avif", ".jxl", ".dng", ".cr2", ".cr3", ".nef", ".psd", ".djvu", ".zip"}
SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def in_order(paths: list[Path]) -> list[Path]:
    """2 before 10, and 1r before 1v."""
    return natsorted(sorted(paths), key=lambda path: (path.stem, path.suffix), alg=ns.IGNORECASE)


def entries(folder: Path) -> list[Path]:
    """In order, without hidden and system files."""
    try:
        found = [path for path in folder.iterdir() if not path.name.startswith(".") and path.name not in SYSTEM_FOLDERS]
    except OSError as error:
        raise ReadError(Cause.UNREADABLE, f"the folder cannot be read: {error.strerror}") from error
    return in_order(found)


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf" and not path.is_dir()


def image_files(listing: list[Path]) -> list[Path]:
    return [path for path in listing if path.suffix.lower() in SUFFIXES and (path.is_file() or not path.exists())]


def holds_books(folder: Path) -> bool:
    """At any depth. A link to a folder is given the benefit of the doubt."""
    return any(path.suffix.lower() in SUFFIXES or is_pdf(path) or path.is_symlink() for path in folder.rglob("[!.]*"))


def stamp_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}-{status.st_mtime_ns}"


def read_folder(name: str, files: list[Path], known: Mapping[str, list[LocalFile]]) -> BookDescription:
    """`known` holds what the last ingest found at each path, so that unchanged masters are not read again."""
    pages: list[PageDescription] = []
    for path in files:
        frames = _identify(path, known.get(str(path), []))
        for number, frame in enumerate(frames, 1):
            label = storable(path.stem) + (f" ({number})" if len(frames) > 1 else "")
            pages.append(PageDescription(label, (PageImage(file=frame),)))
        limits.check_page_count(len(pages))
    return BookDescription(storable(name), pages)


def read_pdf(path: Path, known: Mapping[str, list[LocalFile]]) -> BookDescription:
    """It is called after its file: a PDF's own title is too often that of the program that made it."""
    from manuscripts.imaging.pdf_pages import page_labels

    labels, whole = page_labels(path), _identify(path, known.get(str(path), []))[0]
    images = (PageImage(file=replace(whole, frame=frame)) for frame in range(len(labels)))
    pages = [PageDescription(storable(label), (image,)) for label, image in zip(labels, images, strict=True)]
    return BookDescription(storable(path.stem), pages)


def _identify(path: Path, known: list[LocalFile]) -> list[LocalFile]:
    is_tiff = path.suffix.lower() in SUFFIXES[:2]
    try:
        stamp = stamp_of(path)
        if known and known[0].stamp == stamp:
            whole = known[0]
        else:
            with path.open("rb") as file:
                whole = LocalFile(str(path), hashlib.file_digest(file, "sha256").hexdigest(), stamp)
    except OSError:
        # Fetching it will record why; until then it stays the page that it was.
        return known or [LocalFile(str(path), f"unread:{storable(path.name)}", "")]
    frames = [0]
    if is_tiff:
        from manuscripts.imaging.masters.tiff import page_frames

        with suppress(Exception):  # Decoding the page will say what is wrong with it.
            frames = page_frames(path)
    return [replace(whole, frame=frame) for frame in frames]


def is_unchanged(file: LocalFile) -> bool:
    """False too where this machine cannot see it."""
    with suppress(OSError):
        return stamp_of(Path(file.path)) == file.stamp
    return False


def read_scan(file: LocalFile, side: int, part: Box = WHOLE) -> tuple[Image.Image, Size]:
    """As `decode_with_size`. A file that has changed may show another leaf, and is refused."""
    if is_pdf(path := Path(file.path)):
        from manuscripts.imaging.pdf_pages import render

        decoded = render(path, file.frame, side, part)
    else:
        decoded = decode_with_size(path, side, file.frame, part)
    if not is_unchanged(file):
        raise ReadError(Cause.UNREADABLE, "the file has changed since its folder was read; ingest the folder again")
    return decoded
