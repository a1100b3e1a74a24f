"""What `ingest` prints: its tally, or a dry run's forecast."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING

import click

from app.terminal import notify, print_table, progress, without_progress
from manuscripts.domain.tally import Change, Confirm, Tally, Watch
from manuscripts.domain.text import counted, without_markup

if TYPE_CHECKING:
    from manuscripts.library.ingesting import Forecast


def asker(yes: bool) -> Confirm:
    def ask(count: int, books: int) -> bool:
        with suppress(click.Abort), without_progress():  # Nobody is there to answer.
            question = f"The sources of {count:,} of the library's {books:,} books are gone. Withdraw them?"
            return yes or click.confirm(question, err=True)
        return False

    return ask


def _print_changes(tally: Tally, changes: Iterable[Change], dry_run: bool) -> None:
    for change in changes:
        for book_id, label in sorted(tally.changes[change].items(), key=lambda entry: entry[1]):
            name = "-" if dry_run and change == Change.ADDED else book_id  # It has no id until it is stored.
            click.echo(f"{change:9}  {name:10}  {' '.join(without_markup(label).split())}")


def run_and_report(
    ingest: Callable[[Watch], Tally], queued: bool = False, syncing: bool = False, dry_run: bool = False
) -> None:
    try:
        with progress() as watch:
            tally = ingest(watch)
    except KeyboardInterrupt:
        notify("Stopped. Finished pages are kept: run the same command to carry on.")
        sys.exit(1)
    no_image = f", {tally.no_image:,} without an image" if tally.no_image else ""
    pages = f"{counted(tally.scored, 'page')} scored, {tally.unchanged:,} unchanged, {tally.failed_pages:,} failed"
    outcome = "queued for the workers; `frontispiece status` follows them" if queued else pages + no_image
    if not dry_run:
        click.echo(f"{counted(tally.books, 'book')}: {outcome}.")
    for why, count in Counter(filter(None, tally.hidden_books.values())).items():
        command = "`frontispiece review` lists the covers" if "reviewed" in why else "`frontispiece release` shows one"
        click.echo(f"{counted(count, 'book')} {why}. {command}.")
    if tally.withheld_pages:
        click.echo(
            f"{counted(tally.withheld_pages, 'page')} withheld, in case a hidden page is among them. "
            "`frontispiece status` says why."
        )
    if tally.failed_sources:
        click.echo(f"{counted(tally.failed_sources, 'source')} could not be read.")
    if tally.failed_crops:
        click.echo(
            f"{counted(tally.failed_crops, 'crop')} could not be fetched at display size; smaller ones stand in."
        )
    _print_changes(tally, Change if syncing else (Change.RETURNED, Change.DROPPED, Change.WITHDRAWN), dry_run)
    if syncing:
        counts = {change: f"{len(books):,} {change}" for change, books in tally.changes.items()}
        counts[Change.DROPPED] += " by a collection"
        click.echo(f"Books: {', '.join(counts.values())}." + " Nothing was stored." * dry_run)
    if tally.causes:
        causes = ", ".join(f"{cause} ({count:,})" for cause, count in tally.causes.most_common())
        notify(f"Failures: {causes}. `frontispiece status` lists them, and `frontispiece retry` tries again.")
        sys.exit(1)


def print_forecast(forecast: "Forecast") -> None:
    from rich.filesize import decimal

    def clock(seconds: float) -> timedelta:
        return timedelta(seconds=round(seconds))

    hosts = sorted(forecast.hosts.items())
    rows = [(name, h.books, h.pages, h.new_pages, h.requests, decimal(h.bytes), clock(h.seconds)) for name, h in hosts]
    print_table(("host", "books", "pages", "to fetch", "requests", "disk space", "time"), rows)
    pages, space = sum(host.new_pages for _, host in hosts), sum(host.bytes for _, host in hosts)
    click.echo(
        f"{counted(forecast.books, 'book')}, {counted(pages, 'page')} to fetch: about {decimal(space)} of disk space "
        f"and {clock(forecast.seconds)} (h:mm:ss). Nothing was stored."
    )
    sys.exit(1 if forecast.failures else 0)
