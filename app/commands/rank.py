"""Choosing again."""

import click

from app.settings import NumberRange
from app.workspace import Workspace, with_workspace
from manuscripts.selection.options import SelectionOptions
from manuscripts.selection.scoring import METHODS

DEFAULTS = SelectionOptions()


@click.command()
@click.argument("names", metavar="[BOOK]...", nargs=-1)
@click.option("--collection", metavar="NAME", help="Rank this collection: its id, label or source.")
@click.option(
    "--count", "-k", type=click.IntRange(1, 100), help=f"The most pages to choose; at first {DEFAULTS.count}."
)
@click.option(
    "--variety",
    type=NumberRange(0, 1),
    help=f"From 0 (by score alone) to 1 (as unlike as can be); at first {DEFAULTS.variety}.",
)
@click.option("--method", type=click.Choice(list(METHODS)), help=f"How pages are scored; at first {DEFAULTS.method}.")
@click.option("--reset", is_flag=True, help="Go back to the defaults for the options not given.")
@with_workspace()
def rank(workspace: Workspace, names: tuple[str, ...], collection: str | None, reset: bool, **options: object) -> None:
    """Choose pages again from stored analyses: for some books, a collection or everything.

    Each book keeps the options that it was last ranked with. No network and no model are needed.

    \b
    frontispiece rank --collection Herbals -k 3 --variety 0.9
    """
    from manuscripts.selection.ranking import rank_books
    from manuscripts.store.books import BookFilter, book_ids, find_book
    from manuscripts.store.collections import find_collection
    from manuscripts.text import counted

    library = workspace.library()
    with library.reading() as connection:
        ids = [find_book(connection, name).id for name in names]
        if collection is not None or not names:
            within = None if collection is None else find_collection(connection, collection).id
            ids += book_ids(connection, BookFilter(collection=within))
    ids = list(dict.fromkeys(ids))
    changes = (vars(DEFAULTS) if reset else {}) | {name: value for name, value in options.items() if value is not None}
    changed = 0
    for ranked in rank_books(library, ids, changes):
        if ranked.before != ranked.after:
            changed += 1
            before, after = (
                ", ".join(str(index + 1) for index in pages) or "none" for pages in (ranked.before, ranked.after)
            )
            click.echo(f"{ranked.book.id}  {ranked.book.label}: pages {before} -> {after}")
    click.echo(f"Ranked {counted(len(ids), 'book')}; {changed:,} changed.")
