"""What curators have decided, and what waits for them."""

from typing import TYPE_CHECKING

import click

from app.commands.curation.curate import curator
from app.options import json_option, with_library
from app.terminal import print_rows
from manuscripts.domain.clock import timestamp
from manuscripts.domain.text import counted

if TYPE_CHECKING:
    from manuscripts.library.api import Library


@click.command()
@click.argument("name", metavar="[BOOK]", required=False)
@json_option
@with_library()
def log(library: "Library", name: str | None, as_json: bool) -> None:
    """List the decisions on a book or on all, the latest first.

    \b
    frontispiece log "MS 12"
    """
    entries = library.decisions(None if name is None else library.book(name))
    rows = [
        {
            "number": entry.id,
            "when": timestamp(entry.made_at),
            "who": entry.made_by,
            "book": entry.book_id,
            "decision": entry.summary,
            "batch": entry.batch,
            "undone_when": entry.undone_at and timestamp(entry.undone_at),
            "undone_by": entry.undone_by,
        }
        | ({"context": entry.context} if as_json else {})
        for entry in entries
    ]
    print_rows(rows, as_json, "No decisions yet.")


@click.command()
@click.argument("number", type=click.IntRange(1, 999_999_999))
@click.option("--only", is_flag=True, help="Leave those that the same command made on other books.")
@with_library()
def undo(library: "Library", number: int, only: bool) -> None:
    """Undo a decision, by its number in `frontispiece log`, with any that the same command made on other books.

    \b
    frontispiece undo 17
    """
    if not only and (undone := curator(library).undo_all(number)):
        click.echo(f"Undone, in {counted(len(undone), 'book')}. {undone[0].summary}.")
        return
    report = curator(library).undo(number)
    click.echo(f"Undone. {report.decisions[0].summary}.")
    if not report.changed:
        click.echo("That changes nothing, because of the other decisions on this book.")
    click.echo(f"{report.book_label}: {report.standing}")


@click.command()
@json_option
@with_library()
def review(library: "Library", as_json: bool) -> None:
    """List the covers that nobody has reviewed, the least certain first. `pin` settles one.

    \b
    frontispiece review
    """
    from manuscripts.library.staff.reports import review_rows

    print_rows(review_rows(library), as_json, "Every cover has been reviewed.")
