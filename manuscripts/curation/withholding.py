"""While we cannot tell whether a page is one that a curator hid, it is withheld."""

from collections.abc import Iterator, Mapping

from sqlalchemy import Connection

from manuscripts.domain.decisions import Action, Decision
from manuscripts.domain.pages import Doubt, Page, Recheck
from manuscripts.imaging.scan_signatures import same_scans
from manuscripts.store.books import get_book
from manuscripts.store.pages import departed_pages, pages_of
from manuscripts.store.readings.signatures import signatures_of
from manuscripts.store.readings.withheld import save_withheld
from manuscripts.store.staff.decisions import standing_decisions

# A page, why it is in doubt, and the listing in which the doubt arose.
Suspicion = tuple[Page, Doubt, int]


def withhold_doubtful_pages(connection: Connection, book_id: str) -> None:
    entries, doubts = standing_decisions(connection, book_id), {}
    hidings = [(entry.page_id, entry) for entry in entries if entry.action == Action.HIDE and entry.page_id]
    hidden_in = {page_id: entry.listing for page_id, entry in reversed(hidings)}  # the earliest
    by_hand = {page_id for page_id, entry in hidings if not entry.picture_id}
    if hidden_in and (book := get_book(connection, book_id)):
        cleared_in = _cleared(entries)
        for page, doubt, listing in _suspicions(connection, book_id, book.listing, hidden_in):
            if page.id not in by_hand and cleared_in.get(page.id, 0) < listing:
                doubts[page.id] = doubt
    save_withheld(connection, book_id, doubts)


def _cleared(entries: list[Decision]) -> dict[int, int]:
    """The listing in which a curator last let each page out. That does not answer a doubt that arose later."""
    clearings = (entry.value for entry in entries if entry.action == Action.CLEAR)
    return {page_id: value["listing"] for value in clearings for page_id in value["pages"]}


def _suspicions(
    connection: Connection, book_id: str, listing: int, hidden_in: Mapping[int, int]
) -> Iterator[Suspicion]:
    """A page may be found several times; the last is the reason given."""
    listed = [page for page in pages_of(connection, book_id) if page.image]
    hidden = [page for page in listed if page.id in hidden_in] + departed_pages(connection, list(hidden_in))
    newcomers = [page for page in listed if page.listing > min(hidden_in.values()) and page.id not in hidden_in]
    signatures = signatures_of(connection, [page.id for page in hidden + newcomers])
    yield from ((page, Doubt.UNCOMPARED, page.listing) for page in newcomers if page.id not in signatures)
    repeats: list[Page] = []
    for leaf in hidden:
        # What was already there when it was hidden is the curator's own affair.
        later = {page.id: page for page in listed if page.listing > hidden_in[leaf.id] and page.id in signatures}
        found = (
            same_scans(signatures[leaf.id], {one: signatures[one] for one in later}) if leaf.id in signatures else {}
        )
        repeats += [later[one] for one in found if one != leaf.id]
        if leaf.recheck == Recheck.BLIND:
            yield from ((page, Doubt.UNACCOUNTED, leaf.listing) for page in listed if page.is_remote)
        if leaf.index is None and not found and all(page.image_key != leaf.image_key for page in listed):
            yield from ((page, Doubt.UNACCOUNTED, page.listing) for page in listed if page.listing >= leaf.listing)
    yield from ((page, Doubt.REPEAT, page.listing) for page in repeats)
    if any(page.recheck == Recheck.WANTED for page in listed):
        yield from ((page, Doubt.UNCOMPARED, listing) for page in listed if page.is_remote)
