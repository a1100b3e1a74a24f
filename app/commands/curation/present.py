"""The curator's decisions on how a page is shown."""

from typing import TYPE_CHECKING

import click

from app.commands.curation.curate import (
    book_argument,
    books_named,
    curator,
    several_books,
    subject_of,
    tell,
    tell_of_all,
)
from app.options import with_library
from cropping.boxes import Box

if TYPE_CHECKING:
    from manuscripts.library.api import Library


def parse_box(edges: tuple[str, ...]) -> Box:
    try:
        return Box(*map(float, " ".join(edges).strip("[]").replace(",", " ").split()))
    except (TypeError, ValueError) as error:
        raise click.UsageError("Give four fractions, such as 0.1,0.08,0.9,0.55.") from error


@click.command()
@book_argument
@click.argument("page")
@click.argument("edges", metavar="[X0,Y0,X1,Y1]", nargs=-1)
@click.option("--reset", is_flag=True, help="Go back to the model's crop.")
@with_library()
def redraw(library: "Library", name: str, page: str, edges: tuple[str, ...], reset: bool) -> None:
    """Give a page, or a picture such as picture:17, another crop: left, top, right and bottom, as fractions.

    \b
    frontispiece redraw "MS 12" 41 0.1,0.08,0.9,0.55
    """
    if reset == bool(edges):
        raise click.UsageError("Give either four fractions, such as 0.1,0.08,0.9,0.55, or --reset.")
    box = None if reset else parse_box(edges)
    tell(curator(library).redraw(subject_of(library, name, page), box))


@click.command()
@several_books
@click.option("--reset", is_flag=True, help="Show crops again.")
@with_library()
def uncrop(library: "Library", names: tuple[str, ...], collection: str | None, reset: bool) -> None:
    """Show the pages of these books whole.

    \b
    frontispiece uncrop "MS 12"
    """
    books = books_named(library, names, collection)
    if len(books) == 1:
        tell(curator(library).uncrop(books[0], not reset))
    else:
        tell_of_all(curator(library).on_all("recrop" if reset else "uncrop", books))


@click.command("alt-text")
@book_argument
@click.argument("page")
@click.argument("text")
@with_library()
def alt_text(library: "Library", name: str, page: str, text: str) -> None:
    """Describe a page's picture, or one such as picture:17, for those who cannot see it. An empty TEXT removes it.

    \b
    frontispiece alt-text "MS 12" 41 "Saint George, on a white horse, spears a dragon"
    """
    tell(curator(library).set_alt_text(subject_of(library, name, page), text))
