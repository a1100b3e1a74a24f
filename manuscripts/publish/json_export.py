"""The staff's view of the library: every book and page, hidden or not."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.ranking import steering_of
from manuscripts.curation.shown import as_chosen, curated_page
from manuscripts.domain.analysis import JUNK
from manuscripts.domain.books import Book
from manuscripts.domain.clock import timestamp
from manuscripts.domain.decisions import Action, Decisions
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import PictureRecord
from manuscripts.domain.provenance.credentials import masked
from manuscripts.publish.api import terms_record
from manuscripts.publish.links import canvas_target, image_region_url
from manuscripts.publish.scope import Scope
from manuscripts.selection.choose import title_pages
from manuscripts.selection.curated import CuratedPage, curated
from manuscripts.selection.likeness import typicalities
from manuscripts.store.books import progress_of, sources_of
from manuscripts.store.collections import list_collections
from manuscripts.store.pages import departed_pages, pages_of
from manuscripts.store.picture_records import records_of_book
from manuscripts.store.selections import chosen_pages, stored_selection
from manuscripts.store.staff.decisions import decisions_on


def _decided(page: Page, shown: CuratedPage | None, decided: Decisions) -> dict[str, Any]:
    alt_text = decided.about(Action.ALT_TEXT, page.id)
    return {
        "pinned": page.id == decided.pinned,
        "excluded": page.id in decided.excluded,
        "hidden": page.id in decided.hidden or page.id in decided.with_something_hidden,
        "redrawn": bool(shown and shown.redrawn),
        "alt_text": shown.framing.alt_text if shown else alt_text and alt_text.value,
    }


def _picture(picture: PictureRecord, page: Page) -> dict[str, Any]:
    names = "id", "box", "score", "type", "rotation", "alt_text", "by_hand", "hidden", "listed"
    region_url = image_region_url(page, picture.box, picture.rotation)
    return {name: getattr(picture, name) for name in names} | {"region_url": region_url}


def page_record(
    page: Page, shown: CuratedPage | None, book: Book, score: float, typicality: float, decided: Decisions
) -> dict[str, Any]:
    analysis, framing = (shown.analysis, shown.framing) if shown else (None, None)
    pictures = shown.pictures if shown else ()
    return {
        "id": page.id,
        "index": page.index,
        "label": page.label,
        "status": page.status,
        "kind": analysis and analysis.kind,
        "model_kind": page.analysis and page.analysis.kind,
        "score": analysis and round(score, 6),
        "score_parts": analysis and asdict(analysis.parts) | {"typicality": typicality},
        "crop": framing and framing.box,
        "picture_id": framing and framing.picture_id,
        "rotation": framing and framing.rotation,
        "model_crop": analysis and analysis.crop,
        "crop_on_canvas": framing and canvas_target(page, framing.box),
        "crop_url": framing and image_region_url(page, framing.box, framing.rotation),
        "regions": [asdict(region) for region in analysis.regions] if analysis else [],
        "pictures": [_picture(one, page) for one in pictures if not one.rejected],
        "rejected_pictures": [_picture(one, page) for one in pictures if one.rejected],
        "model_version": analysis and analysis.model_version,
        **_decided(page, shown, decided),
        "withheld": page.withheld,
        **terms_record(book.terms_of(page)),
        "failure": {"cause": page.failure_cause, "message": masked(page.failure)} if page.failure else None,
    }


def book_record(connection: Connection, book: Book) -> dict[str, Any]:
    chosen, decided = chosen_pages(connection, [book.id])[book.id], decisions_on(connection, book.id)
    pages, records = pages_of(connection, book.id), records_of_book(connection, book.id)
    scored = {page.id: curated(page.id, page.analysis, records[page.id], decided) for page in pages if page.analysis}
    scores = steering_of(connection, book, scored, decided).scores
    scored = as_chosen(scored, stored_selection(connection, book.id))
    titles = {page.page_id for page in title_pages([one for one in scored.values() if one.analysis.kind not in JUNK])}
    typicality = dict(zip(scored, typicalities([page.analysis for page in scored.values()]), strict=True))
    return {
        "id": book.id,
        "source": masked(book.source),
        "sources": list(map(masked, sources_of(connection, book.id))),
        "label": book.label,
        "record_id": book.record_id,
        "shelfmark": book.shelfmark,
        "hidden": book.hidden,
        "withdrawn": book.withdrawn,
        "access_controlled": book.access_controlled,
        "uncropped": bool(decided.uncropped),
        "reviewed": book.reviewed,
        "provisional": book.provisional,
        "certainty": book.certainty,
        "changed_at": timestamp(book.changed_at),
        "complete": progress_of(connection, book.id).complete,
        "collections": [{"id": one.id, "label": one.label} for one in list_collections(connection, holding=book.id)],
        **asdict(book.about),
        "selection": asdict(book.options),
        "representative": [page.index for page in chosen],
        "awaiting_display_crop": [page.index for page in chosen if not page.sharp],
        "departed_pages": [
            {"id": page.id, "label": page.label, **_decided(page, curated_page(connection, page, decided), decided)}
            for page in departed_pages(connection, decided.pages)
        ],
        "pages": [
            page_record(page, scored.get(page.id), book, scores.get(page.id, 0), typicality.get(page.id, 1), decided)
            | {"title_page": page.id in titles}
            for page in pages
        ],
    }


def json_export(connection: Connection, scope: Scope) -> Iterator[str]:
    """In pieces, a book at a time."""
    yield '{"books": ['
    for number, book in enumerate(scope.books(connection, None)):
        yield ("," if number else "") + "\n" + json.dumps(book_record(connection, book), ensure_ascii=False)
    yield "\n]" + (f', "withdrawn": {json.dumps(scope.withdrawn(connection))}' if scope.changed_since else "") + "}\n"
