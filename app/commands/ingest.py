"""Bringing books in."""

from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

import click

from app.commands.curate import curator
from app.ingest_reports import print_forecast, run_and_report
from app.terminal import notify
from app.workspace import NETWORK_SETTINGS, SCORING_SETTINGS, Workspace, allow_host_option, hostnames, with_workspace

if TYPE_CHECKING:
    from manuscripts.ingest.pipeline import Pipeline


def open_pipeline(
    workspace: Workspace, create: bool = False, rescoring: bool = False, afresh: bool = False
) -> "Pipeline":
    from manuscripts.analysis.shared_model import SharedModel
    from manuscripts.ingest.page_fetcher import PageFetcher
    from manuscripts.ingest.pipeline import Pipeline

    if create:  # A model that cannot be used leaves no new library behind.
        workspace.model().fetch_trunk()
    library = workspace.library(create)
    model, is_explicit = workspace.model_of(library, afresh)
    model.fetch_trunk()
    fetcher = PageFetcher(workspace.client(notify, library.locks))
    return Pipeline(library, fetcher, SharedModel(model), replace_others=rescoring or is_explicit)


def hand_to_workers(workspace: Workspace, sources: tuple[str, ...], named_hosts: frozenset[str]) -> None:
    from manuscripts.jobs.handing_out import queue_sources
    from manuscripts.jobs.queue import Queue

    if given := [name.replace("_", "-") for name in SCORING_SETTINGS if workspace.options[name] is not None]:
        raise click.UsageError(f"With --queue the workers score the pages, so give --{given[0]} to them.")
    library, hold = workspace.library(create=True), workspace.settings["hold_for_review"]
    client = workspace.client(notify, library.locks)
    with closing(Queue(library, workspace.settings["queue_url"])) as queue:
        run_and_report(
            partial(queue_sources, library, queue, client, sources, named_hosts, curator(), hold), queued=True
        )


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--dry-run", is_flag=True, help="Read the manifests only, and say what the run would take.")
@click.option("--queue", is_flag=True, help="Read the manifests only, and leave the books to `frontispiece worker`.")
@allow_host_option
@with_workspace(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def ingest(
    workspace: Workspace, sources: tuple[str, ...], dry_run: bool, queue: bool, allow_host: tuple[str, ...]
) -> None:
    """Fetch and score books, and choose their covers.

    A SOURCE is a IIIF manifest or collection (URL or file), a folder of page images, a folder of such
    folders, or a list of URLs. Run it again to carry on, or to take in what has changed.

    \b
    frontispiece ingest https://example.org/iiif/book/manifest.json scans/
    """
    from manuscripts.ingest import runs

    if dry_run:
        print_forecast(workspace, sources, hostnames(allow_host))
    if queue:
        return hand_to_workers(workspace, sources, hostnames(allow_host))
    pipeline, hold = open_pipeline(workspace, create=True), workspace.settings["hold_for_review"]
    return run_and_report(partial(runs.ingest, pipeline, sources, hostnames(allow_host), hold))


@click.command()
@click.argument("names", metavar="[BOOK]...", nargs=-1)
@allow_host_option
@with_workspace(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def retry(workspace: Workspace, names: tuple[str, ...], allow_host: tuple[str, ...]) -> None:
    """Try again what failed or was left unfinished.

    \b
    frontispiece retry
    """
    from manuscripts.ingest import runs
    from manuscripts.store.books import find_book

    pipeline = open_pipeline(workspace)
    with pipeline.library.reading() as connection:
        books = [find_book(connection, name) for name in names]
    run_and_report(partial(runs.retry, pipeline, books, hostnames(allow_host), workspace.settings["hold_for_review"]))


@click.command()
@click.argument("names", metavar="[BOOK]...", nargs=-1)
@click.option("--default-model", is_flag=True, help="Forget the model that was chosen for this library.")
@with_workspace(*SCORING_SETTINGS)
def rescore(workspace: Workspace, names: tuple[str, ...], default_model: bool) -> None:
    """Score again, from stored images, the pages that another model scored. The library keeps the model that you name.

    \b
    frontispiece rescore --model-dir runs/ours
    """
    from manuscripts.ingest import runs
    from manuscripts.store.books import find_book
    from manuscripts.store.shelf.listing import book_ids

    pipeline = open_pipeline(workspace, rescoring=True, afresh=default_model)
    with pipeline.library.reading() as connection:
        ids = [find_book(connection, name).id for name in names] or book_ids(connection)
    run_and_report(lambda watch: runs.rescore(pipeline, ids, watch))


@click.command()
@click.argument("name", metavar="BOOK")
@click.argument("source", metavar="URL")
@allow_host_option
@with_workspace(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def relink(workspace: Workspace, name: str, source: str, allow_host: tuple[str, ...]) -> None:
    """Move a book to a new manifest or folder, keeping its id and decisions.

    \b
    frontispiece relink "MS 12" https://new.example.org/ms-12/manifest.json
    """
    from manuscripts.ingest import runs
    from manuscripts.store.books import find_book

    pipeline = open_pipeline(workspace)
    with pipeline.library.reading() as connection:
        book = find_book(connection, name)
    run_and_report(lambda watch: runs.relink(pipeline, book, source, hostnames(allow_host), watch))
