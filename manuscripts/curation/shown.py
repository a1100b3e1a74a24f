"""How pages are shown, given their analyses and the decisions on them."""

from sqlalchemy import Connection

from cropping.boxes import WHOLE
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import PageCrop
from manuscripts.store.selections import page_crop
from manuscripts.store.staff.decisions import decisions_on


def shown_crop(connection: Connection, page: Page) -> PageCrop | None:
    box = decisions_on(connection, page.book_id).shown_box(page.id, page.analysis.crop) if page.analysis else WHOLE
    return page_crop(connection, page.id, box)
