"""Stored pages and pictures with the decisions on them applied. Nothing else works out a page's crop."""

from collections.abc import Sequence

from sqlalchemy import Connection

from cropping.boxes import WHOLE
from manuscripts.domain.analysis import SHOWY
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import Framing, PageCrop, Picture
from manuscripts.selection.curated import CuratedPage, curated
from manuscripts.store.pages import analyses_of, get_page
from manuscripts.store.picture_records import page_of_picture, records_of_book, records_of_pages
from manuscripts.store.selections import page_crop
from manuscripts.store.staff.decisions import decisions_on


def curated_pages(
    connection: Connection, book_id: str, decided: Decisions, showy_only: bool = False, also: Sequence[int] = ()
) -> dict[int, CuratedPage]:
    """The scored pages by id, in reading order. Most are plain text, which `showy_only` saves reading."""
    found = analyses_of(connection, book_id, SHOWY if showy_only else (), [*decided.pages, *also])
    records = records_of_book(connection, book_id)
    return {page_id: curated(page_id, analysis, records[page_id], decided) for page_id, analysis in found}


def curated_page(connection: Connection, page: Page, decided: Decisions | None = None) -> CuratedPage | None:
    if page.analysis is None:
        return None
    records = records_of_pages(connection, [page.id])[page.id]
    return curated(page.id, page.analysis, records, decided or decisions_on(connection, page.book_id))


def shown_crop(connection: Connection, page: Page) -> PageCrop | None:
    """None if the page has no image."""
    if not (shown := curated_page(connection, page)):
        return page_crop(connection, Framing(page.id, WHOLE))
    is_listed = any(one.listed and one.id == shown.framing.picture_id for one in shown.pictures)
    return page_crop(connection, shown.framing if is_listed else shown.framing._replace(picture_id=None))


def pictures_on(connection: Connection, page: CuratedPage | None) -> list[Picture]:
    """For staff: hidden and rejected ones too, in reading order."""
    found = [
        Picture(
            **vars(crop),
            **{name: getattr(one, name) for name in ("id", "type", "score", "rejected", "hidden", "listed")},
        )
        for one in (page.pictures if page else ())
        if (crop := page_crop(connection, Framing(one.page_id, one.box, one.rotation, one.alt_text, one.id)))
    ]
    return sorted(found, key=lambda picture: picture.reading_order)


def any_picture(connection: Connection, picture_id: int) -> Picture | None:
    page = get_page(connection, page_of_picture(connection, picture_id) or 0)
    shown = curated_page(connection, page) if page and page.index is not None else None
    return next((one for one in pictures_on(connection, shown) if one.id == picture_id), None)


def all_pictures_of(connection: Connection, book_id: str) -> list[Picture]:
    pages = curated_pages(connection, book_id, decisions_on(connection, book_id), showy_only=True)
    return [picture for page in pages.values() for picture in pictures_on(connection, page)]
