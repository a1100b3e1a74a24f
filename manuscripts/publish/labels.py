"""Curators' corrections as a corpus for `train --fine-tune`: a folder for each book, with a book.json."""

import json
from functools import partial
from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.shown import curated_pages
from manuscripts.domain.analysis import Kind
from manuscripts.domain.books import Book
from manuscripts.domain.decisions import Action, Decisions
from manuscripts.domain.pictures import INITIAL
from manuscripts.domain.text import without_markup
from manuscripts.publish.api import terms_record
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.scope import Scope
from manuscripts.publish.thumbnails import page_image
from manuscripts.selection.curated import CuratedPage
from manuscripts.store.pages import pages_of
from manuscripts.store.staff.decisions import decisions_on

CORRECTIONS = {Action.ADD, Action.REDRAW, Action.REJECT, Action.KIND, Action.PIN}
TEXT_PAGES = 3  # of each book. Training sets pictures among text, and curators seldom touch such pages.
LABELS = "Pages marked as corrected are as curators left them. The others are model-labelled."


def _label(page: CuratedPage, corrected: bool) -> dict[str, Any]:
    regions = [
        {"kind": "initial" if one.type == INITIAL else "illustration", "box": one.box}
        for one in page.pictures
        if not one.rejected
    ]
    return {"file": f"{page.page_id}.jpg", "kind": page.analysis.kind, "regions": regions, "corrected": corrected}


def _put_book(connection: Connection, out: ExportFolder, book: Book, decided: Decisions) -> None:
    touched = {page_id for action, page_id, _ in decided.by_subject if action in CORRECTIONS} | set(decided.wanted[:1])
    if not (touched := touched - decided.hidden):
        return
    scored = curated_pages(connection, book.id, decided)
    left_out = touched | decided.hidden
    text = [page for page in scored.values() if page.analysis.kind == Kind.TEXT and page.page_id not in left_out]
    surest = {page.page_id for page in sorted(text, key=lambda page: -page.analysis.parts.text)[:TEXT_PAGES]}
    labels = []
    for page in pages_of(connection, book.id):
        if page.id in scored and (page.id in touched or page.id in surest):
            labels.append(_label(scored[page.id], page.id in touched) | terms_record(book.terms_of(page)))
            make = partial(page_image, connection, page.id)
            out.put_image(f"{book.id}/{page.id}.jpg", page.image_key, make, book.terms_of(page))
    best = [f"{page_id}.jpg" for page_id in decided.wanted[:1] if page_id in touched and page_id in scored]
    about = {"title": without_markup(book.label), "labels": LABELS, "best": best, "pages": labels}
    out.put_text(f"{book.id}/book.json", json.dumps(about, ensure_ascii=False, indent=1))


def export_labels(connection: Connection, out: ExportFolder, scope: Scope) -> None:
    for book in scope.books(connection, "public", lambda book: out.holds(book.id)):
        _put_book(connection, out, book, decisions_on(connection, book.id))
    out.finish()
