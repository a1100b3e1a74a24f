"""What is there to ingest, and how ingesting went."""

import sys
import tempfile
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import click

from app.terminal import emit_json, notify, print_table
from app.workspace import Workspace, with_workspace

EXAMPLES_PER_CAUSE = 10


@click.command()
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
@with_workspace("contact")
def inspect(workspace: Workspace, source: str, as_json: bool) -> None:
    """Read one manifest, collection, info.json, folder or list, and store nothing.

    \b
    frontispiece inspect manifest.json --json
    """
    from manuscripts.errors import FrontispieceError, ReadError
    from manuscripts.locks import FileLocks
    from manuscripts.publish.inspection import inspect_source
    from manuscripts.sources.reader import SourceReader
    from manuscripts.text import storable

    with tempfile.TemporaryDirectory() as locks:
        try:
            found = inspect_source(SourceReader(workspace.client(notify, FileLocks(Path(locks)))), source)
        except ReadError as error:
            raise FrontispieceError(storable(f"{source}: {error}")) from error
    if as_json:
        emit_json(found)
    elif found["type"] == "image":
        click.echo(f"An image of {found['width']} x {found['height']} pixels; level {found['level']}.")
    elif found["type"] == "collection":
        click.echo(f"Collection: {found['label'] or 'Untitled'}")
        print_table(("type", "label", "id"), [(one["type"], one["label"], one["id"]) for one in found["members"]])
    else:
        click.echo(f"Manifest: {found['label'] or 'Untitled'} ({found['viewing_direction']})")
        rows = [
            (n, page["label"], page["image_service"] or page["image_url"]) for n, page in enumerate(found["pages"], 1)
        ]
        print_table(("page", "label", "image"), rows)
    for fault in found.get("faults", []):
        notify(fault)
    sys.exit(1 if found.get("faults") else 0)


@click.command()
@click.option(
    "--all", "show_all", is_flag=True, help=f"List every failure, not just {EXAMPLES_PER_CAUSE} for each cause."
)
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
@click.option(
    "--forget-sources", is_flag=True, help="Drop the record of sources that could not be read, such as typos."
)
@with_workspace()
def status(workspace: Workspace, show_all: bool, as_json: bool, forget_sources: bool) -> None:
    """Count the library's pages, and list failures by cause.

    \b
    frontispiece status
    """
    from manuscripts.curation.notices import books_withholding
    from manuscripts.store.books import progress_of
    from manuscripts.store.display_crops import missing_crops
    from manuscripts.store.failures import forget_source_failures, list_failures
    from manuscripts.store.shelf.listing import BookFilter, count_books
    from manuscripts.store.staff.jobs import count_unfinished
    from manuscripts.text import counted

    library = workspace.library()
    if forget_sources:
        with library.writing() as connection:
            forget_source_failures(connection)
    with library.reading() as connection:
        books, pages, failures = count_books(connection), progress_of(connection), list_failures(connection)
        crops, queued = len(missing_crops(connection)), count_unfinished(connection)
        withholding, unchecked = books_withholding(connection), count_books(connection, BookFilter(state="unchecked"))
    if as_json:
        counts = {"books": books, "pages": asdict(pages), "awaiting_display_crop": crops, "queued_jobs": queued}
        withheld = [{"book_id": book.id, "reasons": reasons} for book, reasons in withholding]
        return emit_json(counts | {"withheld": withheld, "failures": [asdict(failure) for failure in failures]})
    click.echo(
        f"{counted(books, 'book')}, {counted(pages.total, 'page')}: {pages.scored:,} scored, "
        f"{pages.pending:,} pending, {pages.failed:,} failed, {pages.no_image:,} without an image."
    )
    if crops:
        click.echo(f"Still to fetch at display size: {counted(crops, 'crop')}.")
    if unchecked:
        click.echo(f"Still to be checked against their sources: {counted(unchecked, 'book')}.")
    if queued:
        click.echo(f"Waiting for a worker, or with one: {counted(queued, 'job')}.")
    if withholding:
        click.echo(f"\nWithheld from patrons, in {counted(len(withholding), 'book')}:")
        for book, reasons in withholding:
            click.echo(f"  book {book.id} ({book.label}): {' '.join(reasons)}")
        click.echo("Hide any page that should stay hidden; then `frontispiece release BOOK --withheld` shows the rest.")
    by_cause = defaultdict(list)
    for failure in failures:
        by_cause[failure.cause].append(failure)
    for cause, group in sorted(by_cause.items(), key=lambda entry: -len(entry[1])):
        click.echo(f"\n{cause}: {len(group):,}")
        for one in group if show_all else group[:EXAMPLES_PER_CAUSE]:
            click.echo(
                f"  {one.source if one.what == 'source' else f'book {one.book_id}, {one.subject}'}: {one.message}"
            )
        if not show_all and len(group) > EXAMPLES_PER_CAUSE:
            click.echo(f"  and {len(group) - EXAMPLES_PER_CAUSE:,} more; --all lists them")
    if failures or ((pages.pending or crops or unchecked) and not queued):
        click.echo("\n`frontispiece retry` takes these up again.")
    return None
