"""Finding pictures. The model is asked outside any transaction, since a query may have to wait for it."""

import threading
from dataclasses import replace
from pathlib import Path

from PIL import Image
from sqlalchemy import Connection

from cropping.boxes import WHOLE, Box
from manuscripts.analysis.query_model import BUSY, QUERIES_AT_ONCE
from manuscripts.analysis.views import view_of
from manuscripts.domain import limits
from manuscripts.domain.analysis import Embedding
from manuscripts.domain.books import BookFilter
from manuscripts.domain.errors import BadQuery, Busy, ReadError
from manuscripts.domain.pictures import INITIAL, Matches, Picture, PictureFilter
from manuscripts.domain.text import storable
from manuscripts.imaging.cutting import cut
from manuscripts.imaging.decoding import decode_with_size
from manuscripts.imaging.scan_signatures import sketch_of
from manuscripts.library.workspace import Workspace
from manuscripts.search.similar import by_likeness
from manuscripts.search.words import by_words
from manuscripts.store.shelf.embeddings import embedding_of, sketches_of

Meaning = Embedding | None
NOTHING = Matches([], 0, [])

_decoder, _waiting_to_decode = threading.Lock(), threading.Semaphore(QUERIES_AT_ONCE // 2)


def prepare(library: Workspace) -> None:
    """Read the index, and load the model if there is anything for it to search."""
    with library.catalogue().reading() as connection:
        index = library.index.current(connection)
    if index.has_meanings:
        library.query_model().load()


def _has_meanings(library: Workspace) -> bool:
    with library.catalogue().reading() as connection:
        return library.index.current(connection).has_meanings


def why_unsearchable(library: Workspace, connection: Connection) -> str | None:
    index = library.index.current(connection)
    if index.has_meanings or not index.pictures:
        return None
    return "This library's pictures cannot be searched by what they show until `frontispiece rescore` has been run."


def meaning_of(library: Workspace, words: str, if_ready: bool = False) -> Meaning:
    """None if the model could find nothing with it."""
    if len(words) > limits.QUERY_CHARACTERS:
        raise BadQuery(f"A search for pictures has at most {limits.QUERY_CHARACTERS} characters.")
    if if_ready and library.index.is_being_read:
        raise Busy(BUSY)
    text = " ".join(storable(words).lower().split())
    return (
        library.query_model().words(text, if_ready) if any(map(str.isalnum, text)) and _has_meanings(library) else None
    )


def pictures_by_words(
    library: Workspace,
    connection: Connection,
    words: tuple[str, Meaning],
    among: BookFilter,
    wanted: PictureFilter,
    offset: int,
    limit: int,
) -> Matches:
    index = library.index.current(connection)
    return by_words(connection, index, index.allowed(connection, among, wanted), *words, offset, limit)


def pictures_like(
    library: Workspace, connection: Connection, picture: Picture, among: BookFilter, wanted: PictureFilter, count: int
) -> Matches:
    """Initials for an initial, unless another type is wanted. None until the model has seen a drawn picture."""
    if not (embedding := embedding_of(connection, picture.id)):
        return NOTHING
    index = library.index.current(connection)
    wanted = replace(wanted, type=wanted.type or (INITIAL if picture.type == INITIAL else None))
    allowed = index.allowed(connection, among, wanted) & (index.ids != picture.id)
    return by_likeness(connection, index, allowed, embedding, sketches_of(connection, [picture.id])[picture.id], count)


def image_to_search_by(source: Path | bytes, most_pixels: int = limits.IMAGE_PIXELS) -> Image.Image:
    """One at a time, since a large one takes much memory."""
    if not _waiting_to_decode.acquire(blocking=False):
        raise Busy(BUSY)
    try:
        with _decoder:
            return decode_with_size(source, limits.WORKING_SIDE, most_pixels=most_pixels)[0]
    except ReadError as error:
        raise BadQuery(f"That file cannot be searched by: {error}.") from error
    finally:
        _waiting_to_decode.release()


def likeness_of(library: Workspace, image: Image.Image, box: Box = WHOLE) -> tuple[Embedding, bytes] | None:
    if not _has_meanings(library):
        return None
    return library.query_model().image(view_of(image, box)), sketch_of(cut(image, box))


def pictures_like_image(
    library: Workspace,
    connection: Connection,
    likeness: tuple[Embedding, bytes] | None,
    among: BookFilter,
    wanted: PictureFilter,
    count: int,
) -> Matches:
    """Initials too, unless a type is wanted: nobody has said what the image is."""
    if likeness is None:
        return NOTHING
    index = library.index.current(connection)
    allowed = index.allowed(connection, among, wanted, with_initials=True)
    return by_likeness(connection, index, allowed, *likeness, count, with_weaker=True)
