"""All that follows from a change to a book's pages or decisions. It belongs in the transaction that made the change."""

from sqlalchemy import Connection

from manuscripts.curation.page_tracking import follow_decided_pages
from manuscripts.curation.ranking import reselect
from manuscripts.curation.withholding import withhold_doubtful_pages


def refresh(connection: Connection, book_id: str) -> None:
    follow_decided_pages(connection, book_id)
    withhold_doubtful_pages(connection, book_id)
    reselect(connection, book_id)
