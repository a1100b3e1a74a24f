"""Choosing again."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.options import typed_option, with_library
from manuscripts.domain.selection import SelectionOptions
from manuscripts.domain.text import counted
from manuscripts.library.settings import OPTION_TYPES

if TYPE_CHECKING:
    from manuscripts.library.api import Library


DEFAULTS = SelectionOptions()


@click.command()
@click.argument("names", metavar="[BOOK]...", nargs=-1)
@click.option("--collection", metavar="NAME", help="Rank this collection: its id, label or source.")
@typed_option("--count", "-k", kind=OPTION_TYPES["count"], help=f"The most pages to choose; at first {DEFAULTS.count}.")
@typed_option(
    "--variety",
    kind=OPTION_TYPES["variety"],
    help=f"From 0 (by score alone) to 1 (as unlike as can be); at first {DEFAULTS.variety}.",
)
@typed_option("--method", kind=OPTION_TYPES["method"], help=f"How pages are scored; at first {DEFAULTS.method}.")
@typed_option("--cover", kind=OPTION_TYPES["cover"], help="Put a picture first, as at first, or the title page.")
@typed_option("--prefer", kind=OPTION_TYPES["prefer"], help='Favour pictures of these, between commas; "" for none.')
@typed_option("--avoid", kind=OPTION_TYPES["avoid"], help="Pass over pictures of these. Only `hide` is a guarantee.")
@click.option("--reset", is_flag=True, help="Go back to the defaults for the options not given.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--sheet", type=click.Path(dir_okay=False, path_type=Path), help="Write the changes as an HTML page.")
@click.option("--undo", is_flag=True, help="Take back the last ranking: all of it, or for the books named.")
@with_library()
def rank(
    library: "Library",
    names: tuple[str, ...],
    collection: str | None,
    reset: bool,
    dry_run: bool,
    sheet: Path | None,
    undo: bool,
    **options: Any,
) -> None:
    """Choose pages again from stored analyses: for some books, a collection or everything.

    Each book keeps the options that it was last ranked with, and books that come later get those of their collection
    and of the library. Only words that are new to the library need the model.

    \b
    frontispiece rank --collection Herbals -k 3 --variety 0.9 --dry-run --sheet changes.html
    frontispiece rank --prefer "battle scenes" --avoid "nudity, violence"
    """
    from manuscripts.library.staff.reports import numbers_of_pages

    if undo and (reset or any(value is not None for value in options.values())):
        raise click.UsageError("--undo restores the earlier options, so it takes no new ones.")
    if sheet and not sheet.parent.is_dir():
        raise click.UsageError(f"There is no folder {sheet.parent} for the sheet.")
    books = list(map(library.book, names))
    if undo:
        results = library.undo_ranking(*books, collection=collection, dry_run=dry_run)
    else:
        results = library.rank(*books, collection=collection, reset=reset, dry_run=dry_run, **options)
    count, changed = len(results), [ranked for ranked in results if ranked.before != ranked.after]
    for ranked in changed:
        before, after = (
            ", ".join(map(str, numbers_of_pages(library, [page.page_id for page in pages]))) or "none"
            for pages in (ranked.before, ranked.after)
        )
        click.echo(f"{ranked.book_id}  {ranked.label}: pages {before} -> {after}")
    if undo and not count:
        raise click.ClickException("There is no ranking to undo.")
    if sheet:
        from app.rank_sheet import write_sheet

        write_sheet(library, results, dry_run, sheet)
    if dry_run:
        click.echo(f"Of {counted(count, 'book')}, {len(changed):,} would change. Nothing was stored.")
    else:
        click.echo(f"{'Restored' if undo else 'Ranked'} {counted(count, 'book')}; {len(changed):,} changed.")
