"""Bringing books in: at once, by way of the workers, or as a forecast."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from manuscripts.analysis.interface import PageModel
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.shared_model import SharedModel
from manuscripts.domain.errors import FrontispieceError, NoLibrary, ReadError
from manuscripts.domain.locks import Locks
from manuscripts.domain.tally import Confirm, Tally, Watch
from manuscripts.domain.text import storable
from manuscripts.ingest import operations
from manuscripts.ingest.forecast import Forecast as Forecast
from manuscripts.ingest.page_fetcher import PageFetcher
from manuscripts.ingest.pipeline import Pipeline
from manuscripts.ingest.recorder import WalkOptions
from manuscripts.jobs.dispatch import queue_sources
from manuscripts.jobs.queue import Queue
from manuscripts.jobs.worker import Worker
from manuscripts.library.settings import configured_settings
from manuscripts.library.workspace import Workspace, reads
from manuscripts.network.addresses import hostnames
from manuscripts.network.client import Client
from manuscripts.network.policy import RequestPolicy
from manuscripts.sources.inspection import inspect_source
from manuscripts.sources.reader import SourceReader
from manuscripts.store.books import find_book
from manuscripts.store.database.file_locks import FileLocks
from manuscripts.store.database.sqlite import LOCKS_FOLDER
from manuscripts.store.shelf.listing import book_ids
from manuscripts.store.staff.library_model import LibraryModel
from saliency.errors import ModelError


def new_client(library: Workspace, locks: Locks, has_allow_host_option: bool = False) -> Client:
    settings = library.settings
    policy = RequestPolicy(
        settings["contact"],
        settings["connections"],
        settings["interval"],
        settings["hosts"],
        hostnames(settings["allow_hosts"]),
        settings["attempts"],
        settings["backoff"],
        settings["request_seconds"],
        has_allow_host_option,
    )
    return Client(policy, locks, library.notify)


def load_model(choice: ModelChoice) -> PageModel:
    return SharedModel(choice)


def _own_model(library: Workspace, afresh: bool = False) -> tuple[ModelChoice, bool]:
    """The model that this library uses, and whether the caller has chosen it explicitly."""
    with library.catalogue().reading() as connection:
        own = LibraryModel(connection, library.options, configured_settings(library.folder), afresh)
    model = library.model_choice(**own.settings)
    try:
        model.version()  # One that cannot be used must not be remembered.
    except ModelError as error:
        if own.is_explicit or not model.folder:
            raise
        advice = "Name another with --model-dir, or run `frontispiece rescore --default-model`."
        raise ModelError(f"{error} That is this library's model. {advice}") from error
    with library.catalogue().writing() as connection:
        own.remember(connection)
    return model, own.is_explicit


@contextmanager
def _pipeline(library: Workspace, rescoring: bool = False, afresh: bool = False) -> Iterator[Pipeline]:
    catalogue, (model, is_explicit) = library.catalogue(), _own_model(library, afresh)
    model.fetch_trunk()
    with closing(new_client(library, catalogue.locks, has_allow_host_option=not rescoring)) as client:
        yield Pipeline(catalogue, PageFetcher(client), load_model(model), replace_others=rescoring or is_explicit)


def ingest(
    library: Workspace, sources: Sequence[str], allow_hosts: Iterable[str], confirm: Confirm, watch: Watch
) -> Tally:
    library.model_choice().fetch_trunk()  # A model that cannot be used leaves no new library behind.
    library.catalogue(create=True)
    with _pipeline(library) as pipeline:
        options = WalkOptions(library.settings["hold_for_review"], confirm=confirm)
        return operations.ingest(pipeline, sources, hostnames(allow_hosts), options, watch)


def sync(library: Workspace, allow_hosts: Iterable[str], dry_run: bool, confirm: Confirm, watch: Watch) -> Tally:
    catalogue, options = library.catalogue(), WalkOptions(library.settings["hold_for_review"], dry_run, True, confirm)
    if dry_run:
        with closing(new_client(library, catalogue.locks, has_allow_host_option=True)) as client:
            return operations.rehearse_sync(catalogue, client, hostnames(allow_hosts), options)
    with _pipeline(library) as pipeline:
        return operations.sync(pipeline, hostnames(allow_hosts), options, watch)


def retry(library: Workspace, names: Sequence[str], allow_hosts: Iterable[str], watch: Watch) -> Tally:
    books = [reads(find_book)(library, name) for name in names]
    with _pipeline(library) as pipeline:
        options = WalkOptions(library.settings["hold_for_review"])
        return operations.retry(pipeline, books, hostnames(allow_hosts), options, watch)


def rescore(library: Workspace, names: Sequence[str], default_model: bool, watch: Watch) -> Tally:
    ids = [reads(find_book)(library, name).id for name in names] or reads(book_ids)(library)
    with _pipeline(library, rescoring=True, afresh=default_model) as pipeline:
        return operations.rescore(pipeline, ids, watch)


def relink(library: Workspace, name: str, source: str, allow_hosts: Iterable[str], watch: Watch) -> Tally:
    book = reads(find_book)(library, name)
    with _pipeline(library) as pipeline:
        return operations.relink(pipeline, book, source, hostnames(allow_hosts), watch)


def enqueue(
    library: Workspace, sources: Sequence[str], allow_hosts: Iterable[str], operator: str, watch: Watch
) -> Tally:
    catalogue, hold = library.catalogue(create=True), library.settings["hold_for_review"]
    with (
        closing(new_client(library, catalogue.locks, has_allow_host_option=True)) as client,
        closing(Queue(catalogue, library.settings["queue_url"])) as queue,
    ):
        return queue_sources(catalogue, queue, client, sources, hostnames(allow_hosts), operator, hold, watch)


def forecast(library: Workspace, sources: Sequence[str], allow_hosts: Iterable[str]) -> Forecast:
    catalogue = None
    with suppress(NoLibrary):
        catalogue = library.catalogue()
    locks = catalogue.locks if catalogue else FileLocks(library.folder / LOCKS_FOLDER)
    with closing(new_client(library, locks, has_allow_host_option=True)) as client:
        expected = Forecast(client, catalogue)
        expected.make(sources, hostnames(allow_hosts))
    return expected


def inspect(library: Workspace, source: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as locks, closing(new_client(library, FileLocks(Path(locks)))) as client:
        try:
            return inspect_source(SourceReader(client), source)
        except ReadError as error:
            raise FrontispieceError(storable(f"{source}: {error}")) from error


def start_worker(library: Workspace) -> None:
    catalogue, model = library.catalogue(), load_model(_own_model(library)[0])
    Worker(catalogue, library.settings["queue_url"], model, lambda: new_client(library, catalogue.locks)).start()
