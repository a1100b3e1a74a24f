"""Following a page when its image gets a new address or its file is saved again, so that decisions and ids hold."""

from sqlalchemy import Connection

from manuscripts.domain.decisions import Action
from manuscripts.domain.pages import Page, Status
from manuscripts.imaging.scan_signatures import same_scans
from manuscripts.selection.likeness import cosines, vectors_of
from manuscripts.store.page_results import hand_over
from manuscripts.store.pages import departed_pages, pages_of
from manuscripts.store.picture_records import departed_pages_with_pictures
from manuscripts.store.readings.rechecks import awaits_rechecks
from manuscripts.store.readings.signatures import signatures_of
from manuscripts.store.staff.decisions import all_decisions

SAME_LEAF = 0.99  # the cosine of embeddings, which needs the same label as well


def follow_pages(connection: Connection, book_id: str, with_pictures: bool) -> None:
    """Each decided page that left the source takes over the new page that shows the same thing, if one does.

    Reversed decisions count too, since the reversal can be undone. `with_pictures` adds every page that has one.
    """
    log = all_decisions(connection, book_id)
    decided = {page_id for entry in log for page_id in entry.pages}
    taken = decided.union(departed_pages_with_pictures(connection, book_id) if with_pictures else ())
    departed = departed_pages(connection, list(taken)) if taken else []
    if not departed or awaits_rechecks(connection, book_id):
        return
    ever_hidden = {entry.page_id for entry in log if entry.action == Action.HIDE}
    earliest = min(page.listing for page in departed)
    arrived = [page for page in pages_of(connection, book_id) if page.listing >= earliest and page.id not in taken]
    if any(page.status == Status.PENDING for page in arrived):
        return
    signatures = signatures_of(connection, [page.id for page in departed + arrived])
    # Every sure match comes before any guess, and a hidden page is never guessed at: its true leaf would be let out.
    for guessing in (False, True):
        for page in sorted(departed, key=lambda page: (page.id not in ever_hidden, page.id not in decided)):
            newcomers = [other for other in arrived if other.listing >= page.listing and other.id not in taken]
            if not guessing:
                successor = _same_scan(page, newcomers, signatures)
            else:
                successor = None if page.id in ever_hidden else _same_leaf(page, newcomers, signatures)
            if successor:
                hand_over(connection, successor.id, page.id)
                taken.add(successor.id)
                departed.remove(page)


def _same_scan(page: Page, newcomers: list[Page], signatures: dict[int, bytes]) -> Page | None:
    if page.id not in signatures:
        return None
    found = same_scans(signatures[page.id], {one.id: signatures[one.id] for one in newcomers if one.id in signatures})
    matching = (one for one in newcomers if one.id in found)
    return max(
        matching, key=lambda one: (round(found[one.id], 2), one.label == page.label, found[one.id]), default=None
    )


def _same_leaf(page: Page, newcomers: list[Page], signatures: dict[int, bytes]) -> Page | None:
    """A new photograph of it. Labels are often mere positions, so it must also be the most alike of all."""
    namesakes = [other for other in newcomers if page.label and other.label == page.label]
    if len(namesakes) != 1:
        return None
    if page.analysis is None:
        return None if page.id in signatures else namesakes[0]
    scored = {other.id: other.analysis.embedding for other in newcomers if other.analysis}
    vectors = vectors_of([page.analysis.embedding, *scored.values()])
    likeness = dict(zip(scored, cosines(vectors[1:], vectors[0]).tolist(), strict=True))
    nearest = max(likeness, key=likeness.__getitem__, default=None)
    return namesakes[0] if namesakes[0].id == nearest and likeness[namesakes[0].id] >= SAME_LEAF else None
