"""What curators have decided, and what waits for them."""

import click

from app.commands.curate import curator
from app.terminal import print_rows
from app.workspace import Workspace, with_workspace

json_option = click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")


@click.command()
@click.argument("name", metavar="[BOOK]", required=False)
@json_option
@with_workspace()
def log(workspace: Workspace, name: str | None, as_json: bool) -> None:
    """List the decisions on a book or on all, the latest first.

    \b
    frontispiece log "MS 12"
    """
    from manuscripts.publish.links import timestamp
    from manuscripts.store.books import find_book
    from manuscripts.store.staff import decisions

    with workspace.library().reading() as connection:
        entries = decisions.log(connection, None if name is None else find_book(connection, name).id)
    rows = [
        {
            "number": entry.id,
            "when": timestamp(entry.made_at),
            "who": entry.made_by,
            "book": entry.book_id,
            "decision": entry.description,
            "undone_when": entry.undone_at and timestamp(entry.undone_at),
            "undone_by": entry.undone_by,
        }
        | ({"context": entry.context} if as_json else {})
        for entry in entries
    ]
    print_rows(rows, as_json, "No decisions yet.")


@click.command()
@click.argument("number", type=click.IntRange(1, 999_999_999))
@with_workspace()
def undo(workspace: Workspace, number: int) -> None:
    """Undo a decision, by its number in `frontispiece log`.

    \b
    frontispiece undo 17
    """
    from manuscripts.curation import transactions

    report = transactions.undo(workspace.library(), [number], curator())
    click.echo(f"Undone. {report.decisions[0].description}.")
    if not report.changed:
        click.echo("That changes nothing, because of the other decisions on this book.")
    click.echo(f"{report.book_label}: {report.standing}")


@click.command()
@json_option
@with_workspace()
def review(workspace: Workspace, as_json: bool) -> None:
    """List the covers that nobody has reviewed, the least certain first. `pin` settles one.

    \b
    frontispiece review
    """
    from manuscripts.curation.notices import lapsed_cover
    from manuscripts.store.books import each_book
    from manuscripts.store.selections import chosen_pages
    from manuscripts.store.shelf.listing import BookFilter, book_ids

    with workspace.library().reading() as connection:
        rows = [
            {
                "id": book.id,
                "certainty": book.certainty,
                "cover": cover.index + 1,
                "kind": book.cover_kind,
                "label": book.label,
                "notice": lapsed_cover(connection, book),
            }
            for book in each_book(connection, book_ids(connection, BookFilter(state="unreviewed"), "doubt"))
            for cover in chosen_pages(connection, [book.id])[book.id][:1]
        ]
    print_rows(rows, as_json, "Every cover has been reviewed.")
