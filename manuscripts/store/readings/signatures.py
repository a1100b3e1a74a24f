"""The signatures by which scans are compared, each made once."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, select

from manuscripts.imaging.scan_signatures import signature_of
from manuscripts.store.database.schema import signatures
from manuscripts.store.pages import working_image

SIGNATURE = select(signatures.c.signature).where(signatures.c.page_id == bindparam("page"))


def signatures_of(connection: Connection, page_ids: Iterable[int]) -> dict[int, bytes]:
    """A page that has never had an image has none. It needs a writing transaction."""
    found = {}
    for page_id in page_ids:
        if signature := connection.scalar(SIGNATURE, {"page": page_id}):
            found[page_id] = signature
        elif jpeg := working_image(connection, page_id):
            found[page_id] = signature_of(jpeg)
            connection.execute(signatures.insert(), {"page_id": page_id, "signature": found[page_id]})
    return found
