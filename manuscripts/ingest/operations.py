"""What the pipeline is used for: ingest, retry, rescore and relink."""

from collections.abc import Iterable
from dataclasses import replace

from cropping.boxes import WHOLE
from manuscripts.domain.books import Book
from manuscripts.domain.errors import FrontispieceError, ReadError
from manuscripts.domain.limits import WORKING_SIDE
from manuscripts.domain.provenance.descriptions import BookDescription
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.tally import Tally, Watch
from manuscripts.ingest.pipeline import Pipeline
from manuscripts.ingest.recorder import Recorder, store_book
from manuscripts.sources.naming import named_by_operator
from manuscripts.sources.reader import SourceReader
from manuscripts.store import failures
from manuscripts.store.books import source_key, sources_of
from manuscripts.store.readings.book_saving import add_operators_facts


def _recorder(pipeline: Pipeline, hold: bool) -> Recorder:
    return Recorder(pipeline.catalogue, pipeline.client, pipeline.queues, pipeline.tally, pipeline.add_book, hold)


def ingest(pipeline: Pipeline, sources: Iterable[str], named_hosts: frozenset[str], hold: bool, watch: Watch) -> Tally:
    recorder = _recorder(pipeline, hold)
    recorder.discovery.start(sources, named_hosts)
    pipeline.run(watch)
    recorder.finish()
    return pipeline.tally


def retry(pipeline: Pipeline, only: list[Book], named_hosts: frozenset[str], hold: bool, watch: Watch) -> Tally:
    """Redo what failed or was left unfinished: in the books named, or everywhere."""
    recorder = _recorder(pipeline, hold)
    with pipeline.catalogue.reading() as connection:
        book_ids = [book.id for book in only] or failures.unfinished_books(connection)
        named = {source_key(source) for book in only for source in sources_of(connection, book.id)}
        sources = [one for one in failures.failed_sources(connection) if not only or source_key(one.source) in named]
    for reference in sources:
        recorder.discovery.visit(replace(reference, trusted=reference.trusted | named_hosts), top_level=True)
    # Sources first: a book that is read again may have other pages.
    pipeline.drain(watch)
    for book_id in book_ids:
        with pipeline.catalogue.writing() as connection:
            add_operators_facts(connection, book_id, Reference("", named_hosts))
        pipeline.add_book(book_id)
    pipeline.run(watch)
    recorder.finish()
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
    with pipeline.catalogue.writing() as connection:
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
