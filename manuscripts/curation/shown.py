"""Stored pages and pictures with the decisions on them applied. Nothing else works out a page's crop."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from cropping.boxes import WHOLE
from manuscripts.domain.analysis import SHOWY
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import Framing, PageCrop, Picture
from manuscripts.selection.curated import CuratedPage, curated, framing_of
from manuscripts.store.pages import analyses_of, get_page
from manuscripts.store.picture_records import page_of_picture, records_of_book, records_of_pages
from manuscripts.store.selections import page_crop, stored_selection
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


def as_chosen(pages: dict[int, CuratedPage], selection: Sequence[Framing]) -> dict[int, CuratedPage]:
    """A chosen page is shown as it was chosen, which may be by an initial."""
    return pages | {one.page_id: replace(pages[one.page_id], framing=one) for one in selection if one.page_id in pages}


def shown_crop(connection: Connection, page: Page) -> PageCrop | None:
    """None if the page has no image."""
    if not (shown := curated_page(connection, page)):
        return page_crop(connection, Framing(page.id, WHOLE))
    framing = as_chosen({page.id: shown}, stored_selection(connection, page.book_id))[page.id].framing
    is_listed = any(one.listed and one.id == framing.picture_id for one in shown.pictures)
    return page_crop(connection, framing if is_listed else framing._replace(picture_id=None))


def pictures_on(connection: Connection, page: CuratedPage | None) -> list[Picture]:
    """For staff: hidden and rejected ones too, in reading order."""
    found = [
        Picture(
            **vars(crop),
            **{name: getattr(one, name) for name in ("id", "type", "score", "rejected", "hidden", "listed")},
        )
        for one in (page.pictures if page else ())
        if (crop := page_crop(connection, framing_of(one)))
    ]
    return sorted(found, key=lambda picture: picture.reading_order)


def any_picture(connection: Connection, picture_id: int) -> Picture | None:
    page = get_page(connection, page_of_picture(connection, picture_id) or 0)
    shown = curated_page(connection, page) if page and page.index is not None else None
    return next((one for one in pictures_on(connection, shown) if one.id == picture_id), None)


def all_pictures_of(connection: Connection, book_id: str) -> list[Picture]:
    pages = curated_pages(connection, book_id, decisions_on(connection, book_id), showy_only=True)
    return [picture for page in pages.values() for picture in pictures_on(connection, page)]
