"""What is there to ingest, and how ingesting went."""

import sys
from collections import defaultdict
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from app.options import with_library
from app.terminal import emit_json, notify, print_table
from manuscripts.domain.text import counted

if TYPE_CHECKING:
    from manuscripts.library.api import Library

EXAMPLES_PER_CAUSE = 10


@click.command()
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
@with_library("contact")
def inspect(library: "Library", source: str, as_json: bool) -> None:
    """Read one manifest, collection, info.json, folder or list, and store nothing.

    \b
    frontispiece inspect manifest.json --json
    """
    from manuscripts.library import ingesting

    found = ingesting.inspect(library, source)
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
@with_library()
def status(library: "Library", show_all: bool, as_json: bool, forget_sources: bool) -> None:
    """Count the library's pages, and list failures by cause.

    \b
    frontispiece status
    """
    from manuscripts.library.staff import reports, upkeep

    if forget_sources:
        upkeep.forget_source_failures(library)
    books, pages, failures, crops, queued, withholding, unchecked = reports.status_report(library)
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
