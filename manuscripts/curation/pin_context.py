"""What is kept with a pin, so that a model can later learn from the choice."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.ranking import automatic_cover, steering_of
from manuscripts.curation.shown import curated_pages
from manuscripts.domain.books import Book
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import PictureRecord
from manuscripts.store.selections import stored_selection
from manuscripts.store.staff.decisions import decisions_on


def pin_context(
    connection: Connection, book: Book, pinned: Page, picture: PictureRecord | None, shown: Sequence[int] | None
) -> dict[str, Any]:
    decided = decisions_on(connection, book.id)
    pages = curated_pages(connection, book.id, decided)
    analyses = {page_id: page.analysis for page_id, page in pages.items()}
    scores = steering_of(connection, book, pages, decided).scores
    if shown is None:
        shown = [one.page_id for one in stored_selection(connection, book.id)]

    def candidate(page_id: int) -> dict[str, Any]:
        framing = pages[page_id].framing
        return {
            "page_id": page_id,
            "picture_id": framing.picture_id,
            "crop": framing.box,
            "score": round(scores[page_id], 6),
        }

    automatic = automatic_cover(connection, book, decided.barred)
    return {
        "pinned": candidate(pinned.id) | ({"picture_id": picture.id, "crop": picture.box} if picture else {}),
        "candidates": [candidate(page_id) for page_id in dict.fromkeys(shown) if page_id in analyses],
        "automatic_cover": automatic and candidate(automatic),
        "model_version": analyses[pinned.id].model_version,
        "method": book.options.method,
    }
