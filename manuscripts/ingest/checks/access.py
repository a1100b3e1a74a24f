"""Reading one info.json of a book. A login may be declared there alone, by a server that admits our address."""

from manuscripts.domain.books import Book
from manuscripts.domain.errors import Cause, ReadError, contained
from manuscripts.ingest.page_fetcher import PageFetcher
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.readings.services import pages_with_services, restrict, save_access, save_info


def check_access(catalogue: Catalogue, fetcher: PageFetcher, book: Book) -> None:
    with catalogue.reading() as connection:
        images = pages_with_services(connection, book.id)
    page_ids, failure, info = list(images), None, None
    # Not the first page, which is often a notice that is open to all. One page alone may be missing or refused.
    for page_id in dict.fromkeys([page_ids[len(page_ids) // 2], page_ids[-1]] if images else []):
        try:
            with contained():
                info = fetcher.info(images[page_id], book.trusted_hosts)
        except ReadError as error:
            failure = error
            if error.cause != Cause.RESTRICTED:
                break
        if info:
            failure = None
            break
    with catalogue.writing(book.id) as connection:
        if info:
            save_info(connection, book.id, page_id, info, sample=True)
        if failure and failure.cause == Cause.LOGIN:
            restrict(connection, book.id)
            failure = None
        save_access(connection, book.id, failure)
