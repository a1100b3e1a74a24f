"""Which pages must be fetched again, to see that their addresses still show them.

Many servers number images by position. When such a book gains or loses a leaf, every later address shows another one.
"""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, exists, select

from manuscripts.domain.pages import Doubt, Page, Recheck, Status
from manuscripts.domain.provenance.descriptions import PageImage, Size
from manuscripts.store.books import touch
from manuscripts.store.database.schema import books, pages, working_images
from manuscripts.store.page_results import save_working_image
from manuscripts.store.picture_records import records_of_pages
from manuscripts.store.staff.decisions import hidings_of_pages, pages_ever_decided

SAMPLE = 4

HAS_IMAGE = exists().where(working_images.c.page_id == pages.c.id)


def retired_key(page_id: object) -> str:
    """For a page whose address now shows another leaf. No image has such a key."""
    return f"retired {page_id}"


def _of(book_id: str, *states: Recheck) -> ColumnElement[bool]:
    return (pages.c.book_id == book_id) & pages.c.recheck.in_(states)


def _mark(connection: Connection, page_ids: Collection[int], **values: object) -> None:
    wanted = list(page_ids)
    for start in range(0, len(wanted), 5000):
        connection.execute(pages.update().where(pages.c.id.in_(wanted[start : start + 5000])).values(values))


def awaits_rechecks(connection: Connection, book_id: str) -> bool:
    return bool(connection.scalar(select(exists().where(_of(book_id, Recheck.WANTED), pages.c.position.is_not(None)))))


def next_listing(connection: Connection, book_id: str) -> int:
    """A listing whose rechecks were never finished becomes part of the new one."""
    query = books.update().where(books.c.id == book_id).values(listing=books.c.listing + 1)
    listing = int(connection.scalars(query.returning(books.c.listing)).one())
    if awaits_rechecks(connection, book_id):
        connection.execute(pages.update().filter_by(book_id=book_id, listing=listing - 1).values(listing=listing))
    return listing


def _remote_pages(connection: Connection, book_id: str) -> list[tuple[int, bool, str | None]]:
    """In reading order: each one's id, whether its image is stored, and the state of its recheck."""
    query = select(pages.c.id, HAS_IMAGE, pages.c.recheck, pages.c.image).filter_by(book_id=book_id)
    rows = connection.execute(query.where(pages.c.position.is_not(None)).order_by(pages.c.position))
    return [(page_id, stored, state) for page_id, stored, state, image in rows if image and "file" not in image]


def mark_after_reading(connection: Connection, book_id: str, listing: int | None, returned: set[int]) -> None:
    """`listing` is None if the list of pages is as it was. Hidden pages are looked at even then."""
    hidden = {page_id for entry in hidings_of_pages(connection, book_id) for page_id in entry.pages}
    if not (listing or hidden):
        return None
    connection.execute(pages.update().where(_of(book_id, Recheck.DONE)).values(recheck=None))
    remote = _remote_pages(connection, book_id)
    stored = [page_id for page_id, has_image, state in remote if has_image and state != Recheck.BLIND]
    if listing is None:
        idle = [page_id for page_id, has_image, state in remote if has_image and not state]
        return _mark(connection, hidden.intersection(idle), recheck=Recheck.ROUTINE)
    blind = [page_id for page_id, has_image, _ in remote if page_id in hidden and not has_image]
    _mark(connection, blind, recheck=Recheck.BLIND, listing=listing)
    # The last page is always among them: it moves wherever a leaf was put in.
    wanted = {stored[(len(stored) - 1) * step // (SAMPLE - 1)] for step in range(SAMPLE)} if stored else set()
    wanted |= pages_ever_decided(connection, book_id) | (returned if hidden else set())
    just_left = select(pages.c.id).filter_by(book_id=book_id, listing=listing, position=None)
    if hidden.intersection(connection.scalars(just_left)):  # It could be at any of the addresses.
        wanted = set(stored)
    return _mark(connection, wanted.intersection(stored), recheck=Recheck.WANTED)


def note_late_arrival(connection: Connection, book_id: str, page: Page) -> None:
    """A page that is first fetched after another was hidden is as unknown as a new one."""
    hidings = hidings_of_pages(connection, book_id)
    latest = max((entry.listing for entry in hidings), default=0)
    if page.listing <= latest and all(entry.page_id != page.id for entry in hidings):
        listing = connection.scalars(select(books.c.listing).where(books.c.id == book_id)).one()
        listing = listing if listing > latest else next_listing(connection, book_id)
        _mark(connection, [page.id], listing=listing, withheld=Doubt.UNCOMPARED)
        touch(connection, book_id)


def confirm_scan(connection: Connection, page_id: int) -> None:
    settled = {"recheck": Recheck.DONE, "failure_cause": None, "failure": None, "refusals": 0}
    unless_blind = pages.c.recheck.is_distinct_from(Recheck.BLIND)
    connection.execute(pages.update().where(pages.c.id == page_id, unless_blind).values(settled))


def skip_routine_recheck(connection: Connection, page_id: int) -> None:
    connection.execute(pages.update().filter_by(id=page_id, recheck=Recheck.ROUTINE).values(recheck=None))


def replace_scan(
    connection: Connection, page_id: int, image: PageImage, jpeg: bytes, size: Size, full_size: Size | None
) -> None:
    """The page's address shows another leaf, which becomes a page of its own. The whole book is then in doubt."""
    row = connection.execute(select(pages).where(pages.c.id == page_id, pages.c.position.is_not(None))).first()
    if row is None or PageImage.from_json(row.image).key != image.key:  # Another ingest came first.
        return
    book_id = row.book_id
    if row.recheck == Recheck.WANTED:
        listing = connection.scalars(select(books.c.listing).where(books.c.id == book_id)).one()
    else:
        listing = next_listing(connection, book_id)
        connection.execute(pages.update().where(_of(book_id, Recheck.DONE, Recheck.ROUTINE)).values(recheck=None))
    if page_id in pages_ever_decided(connection, book_id) or records_of_pages(connection, [page_id]):
        _mark(connection, [page_id], position=None, listing=listing, image_key=retired_key(page_id), recheck=None)
    else:
        connection.execute(pages.delete().where(pages.c.id == page_id))
    fresh = {"listing": listing, "status": Status.PENDING, "full_size": None, "recheck": None}
    fresh |= {"served_terms": None, "info_due": row.served_terms is not None}
    fresh["withheld"] = Doubt.UNCOMPARED if hidings_of_pages(connection, book_id) else None
    values = {name: value for name, value in (row._asdict() | fresh).items() if name != "id"}
    new_id = connection.scalars(pages.insert().values(values).returning(pages.c.id)).one()
    save_working_image(connection, new_id, jpeg, size, full_size)
    unconfirmed = (pages.c.book_id == book_id) & pages.c.position.is_not(None) & pages.c.recheck.is_(None)
    connection.execute(pages.update().where(unconfirmed, HAS_IMAGE).values(recheck=Recheck.WANTED))
    connection.execute(pages.update().where(unconfirmed, ~HAS_IMAGE).values(listing=listing))
    touch(connection, book_id)
