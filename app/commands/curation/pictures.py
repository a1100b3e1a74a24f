"""Listing and correcting pictures."""

from typing import TYPE_CHECKING

import click

from app.commands.curation.curate import book_argument, curator, page_of, subject_of, tell
from app.commands.curation.present import parse_box
from app.options import json_option, with_library
from app.terminal import print_rows
from manuscripts.domain.analysis import Kind
from manuscripts.domain.pictures import PICTURE_TYPES, ROTATIONS, Picture

if TYPE_CHECKING:
    from manuscripts.library.api import Library

subject_argument = click.argument("subject", metavar="PAGE|picture:ID")


def state_of(picture: Picture) -> str:
    return "hidden" if picture.hidden else "rejected" if picture.rejected else "" if picture.listed else "not shown"


@click.command("pictures")
@click.argument("name", metavar="[BOOK]", required=False)
@click.option("--initials", is_flag=True, help="List decorated initials too.")
@json_option
@with_library()
def list_pictures(library: "Library", name: str | None, initials: bool, as_json: bool) -> None:
    """List the pictures of a book or of all, with their ids. Hidden and rejected ones are among them.

    \b
    frontispiece pictures "MS 12"
    """
    rows = [
        {
            "id": picture.id,
            "book": picture.book_id,
            "page": picture.index + 1,
            "label": picture.label,
            "type": picture.type,
            "box": picture.box if as_json else ",".join(f"{edge:g}" for edge in picture.box),
            "rotation": picture.rotation if as_json else picture.rotation or None,
            "state": state_of(picture),
            "alt_text": picture.alt_text,
        }
        for picture in library.pictures(None if name is None else library.book(name), initials=initials, hidden=True)
    ]
    print_rows(rows, as_json, "No pictures. `frontispiece add-picture` adds one that the model has missed.")


@click.command("add-picture")
@book_argument
@click.argument("page")
@click.argument("edges", metavar="X0,Y0,X1,Y1", nargs=-1, required=True)
@with_library()
def add_picture(library: "Library", name: str, page: str, edges: tuple[str, ...]) -> None:
    """Add a picture that the model has missed: its left, top, right and bottom, as fractions of the page.

    \b
    frontispiece add-picture "MS 12" 41 0.1,0.6,0.45,0.85
    """
    box = parse_box(edges)
    tell(curator(library).add_picture(page_of(library, name, page), box))


@click.command()
@book_argument
@subject_argument
@click.argument("degrees", type=click.Choice([str(degrees) for degrees in ROTATIONS]))
@with_library()
def turn(library: "Library", name: str, subject: str, degrees: str) -> None:
    """Show a picture turned clockwise from how it lies on its page. 0 turns it back.

    \b
    frontispiece turn "MS 12" picture:17 90
    """
    tell(curator(library).turn(subject_of(library, name, subject), int(degrees)))


@click.command()
@book_argument
@subject_argument
@with_library()
def reject(library: "Library", name: str, subject: str) -> None:
    """Say that something is no picture. Its page stays on view.

    \b
    frontispiece reject "MS 12" picture:17
    """
    tell(curator(library).reject(subject_of(library, name, subject)))


@click.command()
@book_argument
@subject_argument
@with_library()
def restore(library: "Library", name: str, subject: str) -> None:
    """Take back the rejection of a picture, or of all on a page.

    \b
    frontispiece restore "MS 12" picture:17
    """
    tell(curator(library).restore(subject_of(library, name, subject)))


@click.command("set-kind")
@book_argument
@subject_argument
@click.argument("kind", required=False, type=click.Choice(list(dict.fromkeys([*map(str, Kind), *PICTURE_TYPES]))))
@click.option("--reset", is_flag=True, help="Go back to what the model says.")
@with_library()
def set_kind(library: "Library", name: str, subject: str, kind: str | None, reset: bool) -> None:
    """Correct a page's kind, or a picture's type.

    \b
    frontispiece set-kind "MS 12" 1 binding
    frontispiece set-kind "MS 12" picture:17 initial
    """
    if reset == bool(kind):
        raise click.UsageError("Give either a kind, or --reset.")
    tell(curator(library).set_kind(subject_of(library, name, subject), kind))
