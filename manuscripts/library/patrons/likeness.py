"""Pictures like another, like a part of a page, or like an upload."""

from collections.abc import Callable
from dataclasses import replace

from PIL import Image
from sqlalchemy import Connection

from cropping.boxes import WHOLE, Box
from manuscripts.curation.picture_edits import SMALLEST_CROP, check_box
from manuscripts.curation.shown import shown_crop
from manuscripts.domain import limits
from manuscripts.domain.errors import found
from manuscripts.domain.pictures import Framing, Matches, PageCrop
from manuscripts.imaging.cutting import cut, reduced
from manuscripts.imaging.encoding import from_stored, to_jpeg
from manuscripts.library import searching
from manuscripts.library.patrons import Screen
from manuscripts.library.patrons.books import public_page
from manuscripts.library.patrons.finding import PictureQuery, checked, shown
from manuscripts.library.workspace import Workspace
from manuscripts.store.books import public_book
from manuscripts.store.pages import working_image
from manuscripts.store.selections import page_crop
from manuscripts.store.shelf.pictures import public_picture

SIMILAR_PICTURES, PREVIEW_SIDE = 24, 320

Original = Callable[[Connection], PageCrop]


def picture_with_id(picture_id: int) -> Original:
    return lambda connection: found(public_picture(connection, picture_id))


def picture_of_page(book_id: str, page_id: int) -> Original:
    return lambda connection: found(shown_crop(connection, public_page(connection, book_id, page_id)[1]))


def like_crop(library: Workspace, connection: Connection, crop: PageCrop, query: PictureQuery) -> Matches:
    if not (picture := public_picture(connection, crop.picture_id or 0)):
        return searching.NOTHING
    query = checked(connection, query)
    wanted = replace(query.wanted, not_book_id=picture.book_id if query.other_books else None)
    return searching.pictures_like(library, connection, picture, query.among, wanted, SIMILAR_PICTURES)


def similar_screen(library: Workspace, original: Original, query: PictureQuery) -> Screen:
    with library.catalogue().reading() as connection:
        crop = original(connection)
        matches = like_crop(library, connection, crop, query)
        return shown(connection, matches) | {"book": public_book(connection, crop.book_id), "original": crop}


def like_image_screen(library: Workspace, image: Image.Image, query: PictureQuery, box: Box = WHOLE) -> Screen:
    likeness = searching.likeness_of(library, image, box)
    with library.catalogue().reading() as connection:
        query = checked(connection, query)
        matches = searching.pictures_like_image(
            library, connection, likeness, query.among, query.wanted, SIMILAR_PICTURES
        )
        notice = searching.why_unsearchable(library, connection)
        return shown(connection, matches) | {
            "notice": notice,
            "preview": to_jpeg(reduced(cut(image, box), PREVIEW_SIDE)),
        }


def upload_screen(library: Workspace, upload: bytes, query: PictureQuery) -> Screen:
    return like_image_screen(library, searching.image_to_search_by(upload, limits.UPLOAD_PIXELS), query)


def region_screen(library: Workspace, book_id: str, page_id: int, box: Box | None, query: PictureQuery) -> Screen:
    """Without a box, only what is needed to draw one."""
    with library.catalogue().reading() as connection:
        book, page = public_page(connection, book_id, page_id)
        whole, jpeg = found(page_crop(connection, Framing(page.id, WHOLE))), found(working_image(connection, page.id))
    screen = {"book": book, "whole": whole, "smallest_crop": SMALLEST_CROP}
    if box is None:
        return screen
    check_box(box)
    return screen | like_image_screen(library, from_stored(jpeg), query, box)
