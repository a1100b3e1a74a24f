"""Finding pictures."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.options import json_option, with_library
from app.terminal import notify, print_rows
from manuscripts.domain.pictures import PICTURE_TYPES

if TYPE_CHECKING:
    from manuscripts.library.api import Library


@click.command()
@click.argument("words", nargs=-1)
@click.option("--like", type=int, metavar="ID", help="Find pictures like this one, in place of WORDS.")
@click.option("--image", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Or like this file.")
@click.option("--collection", metavar="NAME", help="Only in this collection: its id, label or source.")
@click.option("--book", metavar="BOOK", help="Only in this book.")
@click.option("--type", type=click.Choice(PICTURE_TYPES[1:]), help="Only of this type.")
@click.option("--open-rights", is_flag=True, help="Only those that are free to reuse.")
@click.option("--limit", type=click.IntRange(1, 1000), default=20, show_default=True, help="The most to list.")
@click.option("--weaker", is_flag=True, help="List the weaker matches too.")
@json_option
@with_library("trunk_dir")
def search(
    library: "Library",
    words: tuple[str, ...],
    like: int | None,
    image: Path | None,
    book: str | None,
    weaker: bool,
    as_json: bool,
    **filters: Any,
) -> None:
    """Find public pictures by what they show, by their alt text, or by likeness. `list --search` finds books.

    \b
    frontispiece search a ship in a storm --type print
    """
    from manuscripts.library.staff.reports import match_rows, why_unsearchable

    if [bool(words), like is not None, image is not None].count(True) != 1:
        raise click.UsageError("Give WORDS, --like or --image: one of them.")
    filters["book"] = book and library.book(book)
    if words:
        matches = library.search(" ".join(words), **filters)
    else:
        matches = library.similar(image or library.picture(like or 0), **filters)
    if like is None and (why := why_unsearchable(library)):
        notify(why)
    hint = " --weaker lists weaker matches." if matches.weaker else ""
    print_rows(match_rows(library, matches, weaker), as_json, f"No picture was found.{hint}")
    if matches.total > len(matches.best):
        notify(f"These are the first {len(matches.best):,} of {matches.total:,}; --limit lists more.")
