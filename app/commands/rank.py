"""Choosing again."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.settings import NumberRange
from app.workspace import Workspace, with_workspace
from manuscripts.selection.options import MOST_CHOSEN, SelectionOptions
from manuscripts.selection.scoring import METHODS

if TYPE_CHECKING:
    from manuscripts.store.database.library import Library

DEFAULTS = SelectionOptions()


def named_books(library: "Library", names: tuple[str, ...], collection: str | None) -> list[str]:
    from manuscripts.store.books import find_book
    from manuscripts.store.collections import find_collection
    from manuscripts.store.shelf.listing import BookFilter, book_ids

    with library.reading() as connection:
        ids = [find_book(connection, name).id for name in names]
        if collection is not None or not names:
            within = None if collection is None else find_collection(connection, collection).id
            ids += book_ids(connection, BookFilter(collection=within))
    return list(dict.fromkeys(ids))


@click.command()
@click.argument("names", metavar="[BOOK]...", nargs=-1)
@click.option("--collection", metavar="NAME", help="Rank this collection: its id, label or source.")
@click.option(
    "--count", "-k", type=click.IntRange(1, MOST_CHOSEN), help=f"The most pages to choose; at first {DEFAULTS.count}."
)
@click.option(
    "--variety",
    type=NumberRange(0, 1),
    help=f"From 0 (by score alone) to 1 (as unlike as can be); at first {DEFAULTS.variety}.",
)
@click.option("--method", type=click.Choice(list(METHODS)), help=f"How pages are scored; at first {DEFAULTS.method}.")
@click.option("--reset", is_flag=True, help="Go back to the defaults for the options not given.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--sheet", type=click.Path(dir_okay=False, path_type=Path), help="Write the changes as an HTML page.")
@click.option("--undo", is_flag=True, help="Take back the last ranking: all of it, or for the books named.")
@with_workspace()
def rank(
    workspace: Workspace,
    names: tuple[str, ...],
    collection: str | None,
    reset: bool,
    dry_run: bool,
    sheet: Path | None,
    undo: bool,
    **options: object,
) -> None:
    """Choose pages again from stored analyses: for some books, a collection or everything.

    Each book keeps the options that it was last ranked with. No network and no model are needed.

    \b
    frontispiece rank --collection Herbals -k 3 --variety 0.9 --dry-run --sheet changes.html
    """
    from manuscripts.selection.ranking import rank_books, undo_ranking
    from manuscripts.store.pages import page_numbers
    from manuscripts.text import counted

    changes = (vars(DEFAULTS) if reset else {}) | {name: value for name, value in options.items() if value is not None}
    if undo and changes:
        raise click.UsageError("--undo restores the earlier options, so it takes no new ones.")
    if sheet and not sheet.parent.is_dir():
        raise click.UsageError(f"There is no folder {sheet.parent} for the sheet.")
    library = workspace.library()
    ids, count, changed = named_books(library, names, collection), 0, []
    for ranked in undo_ranking(library, ids, dry_run) if undo else rank_books(library, ids, changes, dry_run):
        count += 1
        if ranked.before != ranked.after:
            changed.append(ranked)
            with library.reading() as connection:
                before, after = (
                    ", ".join(map(str, page_numbers(connection, [page_id for page_id, _ in pages]))) or "none"
                    for pages in (ranked.before, ranked.after)
                )
            click.echo(f"{ranked.book_id}  {ranked.label}: pages {before} -> {after}")
    if undo and not count:
        raise click.ClickException("There is no ranking to undo.")
    if sheet:
        from app.rank_sheet import write_sheet

        write_sheet(library, changed, dry_run, sheet)
    if dry_run:
        click.echo(f"Of {counted(count, 'book')}, {len(changed):,} would change. Nothing was stored.")
    else:
        click.echo(f"{'Restored' if undo else 'Ranked'} {counted(count, 'book')}; {len(changed):,} changed.")
