"""The jobs that run the pipeline: ingest, retry, rescore and relink."""

from collections.abc import Iterable
from dataclasses import replace

from cropping.boxes import WHOLE
from manuscripts.descriptions import BookDescription
from manuscripts.errors import FrontispieceError, ReadError
from manuscripts.images import WORKING_SIDE
from manuscripts.ingest.intake import Intake, store_book
from manuscripts.ingest.pipeline import Pipeline
from manuscripts.ingest.tally import Tally, Watch
from manuscripts.sources.reader import SourceReader
from manuscripts.sources.references import Reference, named_by_operator
from manuscripts.store import failures
from manuscripts.store.books import source_key, sources_of
from manuscripts.store.intake import add_operators_facts
from manuscripts.store.records import Book


def _intake(pipeline: Pipeline, hold: bool) -> Intake:
    return Intake(pipeline.library, pipeline.client, pipeline.lanes, pipeline.tally, pipeline.add_book, hold)


def ingest(pipeline: Pipeline, sources: Iterable[str], named_hosts: frozenset[str], hold: bool, watch: Watch) -> Tally:
    intake = _intake(pipeline, hold)
    intake.discovery.start(sources, named_hosts)
    pipeline.run(watch)
    intake.finish()
    return pipeline.tally


def retry(pipeline: Pipeline, only: list[Book], named_hosts: frozenset[str], hold: bool, watch: Watch) -> Tally:
    """Redo what failed or was left unfinished: in the books named, or everywhere."""
    intake = _intake(pipeline, hold)
    with pipeline.library.reading() as connection:
        book_ids = [book.id for book in only] or failures.unfinished_books(connection)
        named = {source_key(source) for book in only for source in sources_of(connection, book.id)}
        sources = [one for one in failures.failed_sources(connection) if not only or source_key(one.source) in named]
    for reference in sources:
        intake.discovery.visit(replace(reference, trusted=reference.trusted | named_hosts), top_level=True)
    # Sources first: a book that is read again may have other pages.
    pipeline.drain(watch)
    for book_id in book_ids:
        with pipeline.library.writing() as connection:
            add_operators_facts(connection, book_id, Reference("", named_hosts))
        pipeline.add_book(book_id)
    pipeline.run(watch)
    intake.finish()
    return pipeline.tally


def rescore(pipeline: Pipeline, book_ids: Iterable[str], watch: Watch) -> Tally:
    """Analyse again, from their stored images, the pages that another model has scored."""
    for book_id in book_ids:
        pipeline.add_book(book_id, fetch=False)
    return pipeline.run(watch)


def relink(pipeline: Pipeline, book: Book, source: str, named_hosts: frozenset[str], watch: Watch) -> Tally:
    """Move a book to a new source. Nothing changes unless that source can be read and gives an image."""
    try:
        reference = named_by_operator(source)
        reference = replace(reference, trusted=reference.trusted | named_hosts)
        described = SourceReader(pipeline.client).read(reference).book
        if described is None:
            raise FrontispieceError(f"{source} is a collection or a list. A book moves to one manifest or folder.")
        _probe(pipeline, book, reference, described)
    except ReadError as error:
        raise FrontispieceError(f"{source}: {error}. The book is unchanged.") from error
    with pipeline.library.writing() as connection:
        store_book(connection, reference, described, hold=False, into=book.id)
    pipeline.add_book(book.id)
    return pipeline.run(watch)


def _probe(pipeline: Pipeline, book: Book, reference: Reference, described: BookDescription) -> None:
    images = [image for page in described.pages if (image := page.main_image)]
    if not images:
        raise FrontispieceError(f"{reference.source} has no page images. The book is unchanged.")
    for image in (images[len(images) // 2], images[0]):
        try:
            pipeline.downloads.fetcher.fetch(book.id, image, WHOLE, WORKING_SIDE, reference.trusted)
            return
        except ReadError as error:
            failure = error
    raise failure
