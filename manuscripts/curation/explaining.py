"""Why a page was chosen or passed over, and which pages a reviewer might prefer."""

from dataclasses import asdict

from sqlalchemy import Connection

from manuscripts.curation.ranking import automatic_cover, steering_of, taste_of
from manuscripts.curation.shown import curated_pages
from manuscripts.domain.analysis import JUNK, SHOWY, Analysis, Kind
from manuscripts.domain.books import Book
from manuscripts.domain.pictures import PageCrop
from manuscripts.selection.choose import TITLE_LIKE, WORTH_SHOWING
from manuscripts.selection.explanation import KIND_NAMES, PARTS_THAT_COUNT, Explanation, reason_for, taste_in_words
from manuscripts.selection.likeness import typicalities
from manuscripts.store.selections import page_crop, stored_selection
from manuscripts.store.staff.decisions import decisions_on


def explain(connection: Connection, book: Book, page_id: int, found: Analysis) -> Explanation:
    decided = decisions_on(connection, book.id)
    pages = curated_pages(connection, book.id, decided, showy_only=not book.options.may_want_text, also=[page_id])
    steering, analysis = steering_of(connection, book, pages, decided), pages[page_id].analysis
    typicality = dict(zip(pages, typicalities([page.analysis for page in pages.values()]), strict=True))
    scores = steering.scores
    chosen = [one.page_id for one in stored_selection(connection, book.id)]
    best = max((scores[other] for other in scores.keys() - decided.barred), default=0)
    # Hidden pages go unmentioned, so the others are said to be the best of what is shown.
    if page_id in chosen[:1] and page_id in decided.wanted:
        why = "A librarian chose it as the cover."
    elif page_id in chosen[1:] and page_id in decided.wanted + decided.after_cover:
        why = "A librarian chose it to stand for the book."
    elif page_id in chosen[:1] and page_id == steering.title_page:
        why = "It is the cover because it is the title page, which this library puts first."
    elif page_id in chosen[:1] and decided.excluded and automatic_cover(connection, book, decided.hidden) != page_id:
        why = "It is the cover because a librarian has set aside the model's first choice."
    elif page_id in chosen[:1] and analysis.kind == Kind.PICTURE:
        why = "It is the cover because it scores best of the pages shown here."
    elif page_id in chosen[:1] and steering.shunned:
        why = "It is the cover because the book's pictures seem to show what the library would rather not put first."
    elif page_id in chosen[:1] and analysis.parts.title_page >= TITLE_LIKE:
        why = "It is the cover because it is the title page, and the model found no picture in the pages shown here."
    elif page_id in chosen[:1]:
        why = (
            "It is the cover because the model found no picture in the pages shown here, and this is the best of them."
        )
    elif page_id in chosen:
        why = "It was chosen because it scores well and differs from the pages chosen before it."
    elif page_id in decided.excluded:
        why = "A librarian has set it aside."
    elif page_id in steering.shunned:
        why = "It was passed over for what it seems to show."
    elif analysis.kind not in SHOWY:
        why = "Such a page is chosen only when a book has nothing better."
    elif scores[page_id] < WORTH_SHOWING * best:
        why = "It was passed over: it scores far less than the book's best page."
    else:
        why = "It was passed over for pages that score more, or that add more variety."
    parts = asdict(analysis.parts) | {"typicality": typicality[page_id]}
    reasons = [reason_for(part, parts[part]) for part in PARTS_THAT_COUNT.get(analysis.kind, ())]
    who = "The model" if analysis.kind == found.kind else "A librarian"
    verdict = [f"{who} takes this for {KIND_NAMES[analysis.kind]}.", why]
    verdict += taste_in_words(taste_of(connection, book.options), steering.pages[page_id].shown)
    return Explanation(" ".join(verdict), scores[page_id], reasons)


def cover_candidates(connection: Connection, book: Book, count: int) -> list[PageCrop]:
    """The chosen pages, then the best of the rest."""
    decided = decisions_on(connection, book.id)
    pages = curated_pages(connection, book.id, decided)
    scores, selection = steering_of(connection, book, pages, decided).scores, stored_selection(connection, book.id)
    rest = sorted(scores, key=lambda page_id: (pages[page_id].analysis.kind in JUNK, -scores[page_id]))
    page_ids = dict.fromkeys([*(one.page_id for one in selection), *rest])
    barred = decided.barred
    allowed = [page_id for page_id in page_ids if page_id in pages and page_id not in barred]
    return [crop for page_id in allowed[:count] if (crop := page_crop(connection, pages[page_id].framing))]
