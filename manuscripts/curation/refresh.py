"""All that follows from a change to a book's pages or decisions. It belongs in the transaction that made the change."""

from sqlalchemy import Connection

from manuscripts.curation.page_tracking import follow_pages
from manuscripts.curation.ranking import reselect
from manuscripts.curation.withholding import withhold_doubtful_pages
from manuscripts.store.readings.describing import follow_edits


def refresh(connection: Connection, book_id: str, after_ingest: bool = False) -> None:
    follow_edits(connection, book_id)
    follow_pages(connection, book_id, with_pictures=after_ingest)
    withhold_doubtful_pages(connection, book_id)
    reselect(connection, book_id)
