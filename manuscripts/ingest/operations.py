"""What the pipeline is used for: ingest, sync, retry, rescore and relink."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cropping.boxes import WHOLE
from manuscripts.domain.books import Book
from manuscripts.domain.errors import FrontispieceError, ReadError
from manuscripts.domain.limits import WORKING_SIDE
from manuscripts.domain.provenance.descriptions import BookDescription
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.tally import Tally, Watch
from manuscripts.ingest.page_fetcher import queues_for
from manuscripts.ingest.pipeline import Pipeline
from manuscripts.ingest.recorder import Recorder, WalkOptions, store_book
from manuscripts.network.client import Client
from manuscripts.sources.naming import named_by_operator
from manuscripts.sources.reader import SourceReader
from manuscripts.store import failures
from manuscripts.store.books import source_key, sources_of
from manuscripts.store.collections import named_collections
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.readings.book_saving import add_operators_facts
from manuscripts.store.readings.sources import save_document, stored_lists
from manuscripts.store.shelf.listing import book_ids


def _recorder(pipeline: Pipeline, options: WalkOptions) -> Recorder:
    return Recorder(pipeline.catalogue, pipeline.client, pipeline.queues, pipeline.tally, pipeline.add_book, options)


def ingest(
    pipeline: Pipeline, sources: Iterable[str], named_hosts: frozenset[str], options: WalkOptions, watch: Watch
) -> Tally:
    with closing(pipeline.queues):
        recorder = _recorder(pipeline, options)
        recorder.discovery.start(sources, named_hosts)
        recorder.finish(lambda: pipeline.drain(watch))
        return pipeline.run(watch)


def _walk_every_source(recorder: Recorder, named_hosts: frozenset[str], wait: Callable[[], None]) -> None:
    """Lists and collections first, since they say where a book belongs and what must be kept secret."""
    with recorder.catalogue.reading() as connection:
        lists, collections, every_book = stored_lists(connection), named_collections(connection), book_ids(connection)
    for reference in lists + collections:
        if reference in lists and not Path(reference.location).exists():
            recorder.client.notify(f"{reference.source}: the list is not there, so its books are read without it.")
        elif reference.location not in recorder.discovery.references:
            recorder.discovery.visit(replace(reference, trusted=reference.trusted | named_hosts), top_level=True)
            wait()
    recorder.read_again(every_book, named_hosts)
    recorder.finish(wait)


def sync(pipeline: Pipeline, named_hosts: frozenset[str], options: WalkOptions, watch: Watch) -> Tally:
    with closing(pipeline.queues):
        _walk_every_source(_recorder(pipeline, options), named_hosts, lambda: pipeline.drain(watch))
        return pipeline.run(watch)


def rehearse_sync(catalogue: Catalogue, client: Client, named_hosts: frozenset[str], options: WalkOptions) -> Tally:
    tally = Tally()
    with closing(queues_for(client)) as queues:
        recorder = Recorder(catalogue, client, queues, tally, lambda book_id: tally.add(books=1), options)
        _walk_every_source(recorder, named_hosts, queues.wait)
    return tally


def retry(
    pipeline: Pipeline, only: list[Book], named_hosts: frozenset[str], options: WalkOptions, watch: Watch
) -> Tally:
    """Redo what failed or was left unfinished: in the books named, or everywhere."""
    recorder = _recorder(pipeline, options)
    with pipeline.catalogue.reading() as connection:
        unfinished = [book.id for book in only] or failures.unfinished_books(connection)
        named = {source_key(source) for book in only for source in sources_of(connection, book.id)}
        sources = [one for one in failures.failed_sources(connection) if not only or source_key(one.source) in named]
    for reference in sources:
        recorder.discovery.visit(replace(reference, trusted=reference.trusted | named_hosts), top_level=True)
    # Sources first: a book that is read again may have other pages.
    recorder.finish(lambda: pipeline.drain(watch))
    for book_id in unfinished:
        with pipeline.catalogue.writing() as connection:
            add_operators_facts(connection, book_id, Reference("", named_hosts))
        pipeline.add_book(book_id)
    return pipeline.run(watch)


def rescore(pipeline: Pipeline, ids: Iterable[str], watch: Watch) -> Tally:
    """Analyse again, from their stored images, the pages that another model has scored."""
    for book_id in ids:
        pipeline.add_book(book_id, fetch=False)
    return pipeline.run(watch)


def relink(pipeline: Pipeline, book: Book, source: str, named_hosts: frozenset[str], watch: Watch) -> Tally:
    """Move a book to a new source. Nothing changes unless that source can be read and gives an image."""
    try:
        reference = named_by_operator(source)
        reference = replace(reference, trusted=reference.trusted | named_hosts)
        contents = SourceReader(pipeline.client).read(reference)
        if (described := contents.book) is None:
            raise FrontispieceError(f"{source} is a collection or a list. A book moves to one manifest or folder.")
        _probe(pipeline, book, reference, described)
    except ReadError as error:
        raise FrontispieceError(f"{source}: {error}. The book is unchanged.") from error
    with pipeline.catalogue.writing() as connection:
        store_book(connection, reference, described, hold=False, into=book.id)
        if contents.raw:
            save_document(connection, reference.source, contents.raw)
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
