"""The public JSON records. Every value is plain text, and none is hidden or local."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from manuscripts.publish.addresses import Addresses
from manuscripts.publish.links import canvas_target, holders_manifest, image_region_url, public_url, timestamp
from manuscripts.store.collections import shelf_collections
from manuscripts.store.pages import pages_of
from manuscripts.store.records import Book, PageCrop
from manuscripts.store.selections import chosen_pages
from manuscripts.store.staff.decisions import decisions_on
from manuscripts.text import without_markup

Record = dict[str, Any]


def picture_record(picture: PageCrop, addresses: Addresses) -> Record:
    return {
        "book_id": picture.book_id,
        "page_id": picture.page_id,
        "index": picture.index,
        "label": picture.label and without_markup(picture.label),
        "crop": picture.box,
        "alt_text": picture.alt_text,
        "url": addresses.page(picture.book_id, picture.page_id),
        "image_url": addresses.crop(picture.book_id, picture.page_id),
    }


def book_summary(book: Book, chosen: Sequence[PageCrop], addresses: Addresses) -> Record:
    credit = book.about.required_statement
    return {
        "id": book.id,
        "label": without_markup(book.label),
        "record_id": book.record_id,
        "shelfmark": book.shelfmark,
        "page_count": book.page_count,
        "picture_count": book.picture_count,
        "credit": credit and without_markup(credit["value"]),
        "rights": book.about.rights,
        "changed_at": timestamp(book.changed_at),
        "url": addresses.book(book.id),
        "thumbnail_url": addresses.thumbnail(book.id) if chosen else None,
        "manifest_url": addresses.manifest(book.id) if chosen else None,
        "holders_manifest_url": holders_manifest(book),
        "representative": [picture_record(page, addresses) for page in chosen],
    }


def book_details(connection: Connection, book: Book, addresses: Addresses) -> Record:
    decided, pages = decisions_on(connection, book.id), []
    for page in pages_of(connection, book.id):
        box = page.analysis and decided.shown_box(page.id, page.analysis.crop)
        if page.id not in decided.hidden:
            pages.append(
                {
                    "page_id": page.id,
                    "index": page.index,
                    "label": page.label and without_markup(page.label),
                    "kind": page.analysis and page.analysis.kind,
                    "crop": box,
                    "crop_on_canvas": box and public_url(canvas_target(page, box)),
                    "crop_url": box and image_region_url(page, box),
                    "url": addresses.page(book.id, page.id),
                }
            )
    return book_summary(book, chosen_pages(connection, [book.id])[book.id], addresses) | {
        "summary": book.about.summary and without_markup(book.about.summary),
        "metadata": [{name: without_markup(text) for name, text in entry.items()} for entry in book.about.metadata],
        "viewing_direction": book.about.viewing_direction,
        "collections": list(shelf_collections(connection, book.id)),
        "pages": pages,
    }
