"""The public JSON records. Every value is plain text, and none is hidden or local."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.shown import as_chosen, curated_pages
from manuscripts.domain.books import Book
from manuscripts.domain.clock import timestamp
from manuscripts.domain.pictures import PageCrop, Picture
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.text import without_markup
from manuscripts.publish.links import (
    holders_links,
    holders_manifest,
    image_region_url,
    public_about,
    public_canvas_target,
)
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.store.collections import shelf_collections
from manuscripts.store.pages import get_page, pages_of
from manuscripts.store.selections import chosen_pages, stored_selection
from manuscripts.store.staff.decisions import decisions_on

Record = dict[str, Any]


def terms_record(terms: Terms) -> Record:
    return {"credit": terms.credit, "rights": terms.rights, "licence": terms.licence}


def crop_record(picture: PageCrop, book: Book, urls: PublicUrls) -> Record:
    return {
        "book_id": picture.book_id,
        "page_id": picture.page_id,
        "index": picture.index,
        "label": picture.label and without_markup(picture.label),
        "picture_id": picture.picture_id,
        "crop": picture.box,
        "rotation": picture.rotation,
        "alt_text": picture.alt_text,
        **terms_record(book.terms_of(picture)),
        "url": urls.page(picture.book_id, picture.page_id),
        "image_url": urls.crop(picture.book_id, picture.page_id),
    }


def picture_record(connection: Connection, picture: Picture, book: Book, urls: PublicUrls) -> Record:
    region_url, on_canvas = holders_links(book, get_page(connection, picture.page_id), picture)
    return (
        {"id": picture.id}
        | crop_record(picture, book, urls)
        | {
            "box": picture.box,
            "type": picture.type,
            "score": picture.score,
            "url": urls.picture(picture.id),
            "image_url": urls.picture_image(picture.id),
            "page_url": None if picture.page_hidden else urls.page(book.id, picture.page_id),
            "region_url": region_url,
            "on_canvas": on_canvas,
        }
    )


def book_summary(book: Book, chosen: Sequence[PageCrop], urls: PublicUrls) -> Record:
    return {
        "id": book.id,
        "label": without_markup(book.label),
        "record_id": book.record_id,
        "shelfmark": book.shelfmark,
        "date": book.about.date,
        "record_url": public_about(book).record_url,
        "page_count": book.page_count,
        "picture_count": book.picture_count,
        **terms_record(book.about.terms),
        "changed_at": timestamp(book.changed_at),
        "url": urls.book(book.id),
        "thumbnail_url": urls.thumbnail(book.id) if chosen else None,
        "provisional": book.provisional,
        "manifest_url": urls.manifest(book.id) if chosen else None,
        "holders_manifest_url": holders_manifest(book),
        "representative": [crop_record(page, book, urls) for page in chosen],
    }


def book_details(connection: Connection, book: Book, urls: PublicUrls) -> Record:
    decided, about, pages = decisions_on(connection, book.id), public_about(book), []
    scored = as_chosen(curated_pages(connection, book.id, decided), stored_selection(connection, book.id))
    for page in pages_of(connection, book.id):
        shown = scored.get(page.id)
        if page.id not in decided.hidden:
            pages.append(
                {
                    "page_id": page.id,
                    "index": page.index,
                    "label": page.label and without_markup(page.label),
                    "kind": shown and shown.analysis.kind,
                    "crop": shown and shown.framing.box,
                    "crop_on_canvas": shown and public_canvas_target(book, page, shown.framing.box),
                    "crop_url": shown and image_region_url(page, shown.framing.box, shown.framing.rotation),
                    "picture_ids": [one.id for one in shown.pictures if one.listed] if shown else [],
                    **terms_record(book.terms_of(page)),
                    "url": urls.page(book.id, page.id),
                }
            )
    return book_summary(book, chosen_pages(connection, [book.id])[book.id], urls) | {
        "summary": about.summary and without_markup(about.summary),
        "metadata": [{name: without_markup(text) for name, text in entry.items()} for entry in about.metadata],
        "viewing_direction": book.about.viewing_direction,
        "collections": list(shelf_collections(connection, book.id)),
        "pages": pages,
    }
