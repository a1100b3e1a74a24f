"""What is kept with a pin, so that a model can later learn from the choice."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from manuscripts.curation.ranking import automatic_cover
from manuscripts.domain.books import Book
from manuscripts.domain.pages import Page
from manuscripts.selection.likeness import book_scores
from manuscripts.store.pages import analyses_of
from manuscripts.store.selections import stored_selection
from manuscripts.store.staff.decisions import decisions_on


def pin_context(connection: Connection, book: Book, pinned: Page, shown: Sequence[int] | None) -> dict[str, Any]:
    analyses, decided = dict(analyses_of(connection, book.id)), decisions_on(connection, book.id)
    scores = dict(zip(analyses, book_scores(list(analyses.values()), book.options.method), strict=True))
    if shown is None:
        shown = [page_id for page_id, _ in stored_selection(connection, book.id)]

    def candidate(page_id: int) -> dict[str, Any]:
        crop = decided.shown_box(page_id, analyses[page_id].crop)
        return {"page_id": page_id, "crop": crop, "score": round(scores[page_id], 6)}

    automatic = automatic_cover(connection, book, decided.barred)
    return {
        "pinned": candidate(pinned.id),
        "candidates": [candidate(page_id) for page_id in dict.fromkeys(shown) if page_id in analyses],
        "automatic_cover": automatic and candidate(automatic),
        "model_version": analyses[pinned.id].model_version,
        "method": book.options.method,
    }
