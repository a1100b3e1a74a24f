"""Handing the results to other systems."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.commands.curation.curate import books_named, several_books
from app.commands.images import OUT_FOLDER, aspect_option
from app.options import typed_option, with_library
from app.terminal import emit, notify
from manuscripts.domain.limits import DISPLAY_SIDE
from manuscripts.domain.text import counted
from manuscripts.library.settings import COVER_NAMES

if TYPE_CHECKING:
    from manuscripts.library.api import Library

OPTIONS_OF_FORMAT = {
    "json": {"--changed-since"},
    "csv": {"--changed-since", "--base-url", "--name-by"},
    "covers": {"--changed-since", "--out", "--size", "--aspect", "--name-by"},
    "pictures": {"--out", "--size", "--base-url", "--initials"},
    "iiif": {"--out", "--base-url"},
    "manifests": {"--out", "--base-url"},
    "labels": {"--out"},
}


def read_moment(context: click.Context, parameter: click.Parameter, text: str | None) -> datetime | None:
    from manuscripts.domain.clock import parse_moment

    try:
        return None if text is None else parse_moment(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def check_options(form: str, given: dict[str, object]) -> None:
    if extra := {name for name, value in given.items() if value} - OPTIONS_OF_FORMAT[form]:
        raise click.UsageError(f"--format {form} does not take {min(extra)}.")
    if "--out" in OPTIONS_OF_FORMAT[form] and not given["--out"]:
        raise click.UsageError(f"--format {form} needs --out, the folder to write to.")
    if form == "iiif" and not given["--base-url"]:
        raise click.UsageError("--format iiif needs --base-url, the address at which the folder will be served.")


@click.command()
@several_books
@click.option(
    "--format",
    "form",
    type=click.Choice(list(OPTIONS_OF_FORMAT)),
    default="json",
    show_default=True,
    help="What to write.",
)
@click.option("--out", type=OUT_FOLDER, help="The folder, for any format but json and csv.")
@click.option(
    "--changed-since", metavar="WHEN", callback=read_moment, help="Only books changed since, such as 2027-01-31."
)
@click.option("--size", type=click.IntRange(16, 1000), help="The images' longest side.  [default: 1000]")
@aspect_option
@click.option("--initials", is_flag=True, help="With the pictures, export decorated initials too.")
@typed_option("--name-by", kind=COVER_NAMES, help="What cover files are called after; at first the id.")
@with_library("base_url")
def export(
    library: "Library",
    names: tuple[str, ...],
    collection: str | None,
    form: Any,
    out: Path | None,
    changed_since: datetime | None,
    size: int | None,
    aspect: float | None,
    initials: bool,
    name_by: str | None,
) -> None:
    """Write the library, or some books: JSON and CSV to standard output, the other formats to a folder.

    JSON is the staff's view, with every book and page. The others hold only what is public, and exporting to a folder
    again deletes the files that were written there for what is now hidden.

    \b
    frontispiece export --format csv --changed-since 2027-01-31 > covers.csv
    frontispiece export --format covers --out covers/ --name-by record-id --collection Herbals
    frontispiece export --format pictures --out dataset/
    frontispiece export --format iiif --out site/ --base-url https://example.org/iiif
    """
    from manuscripts.library.exporting import count_missing_crops

    given = {"--out": out, "--changed-since": changed_since, "--size": size, "--aspect": aspect}
    base_url = library.options.get("base_url")
    check_options(form, given | {"--base-url": base_url, "--initials": initials, "--name-by": name_by})
    books = books_named(library, names, collection) if names or collection is not None else None
    left_out = {}
    if out:
        files = library.export_files(
            form,
            out,
            base_url=base_url,
            size=size or DISPLAY_SIDE,
            aspect=aspect,
            changed_since=changed_since,
            initials=initials,
            books=books,
            name_by=name_by or "id",
        )
        written = counted(files.written, "file")
        click.echo(f"{out}: {written} written, {files.unchanged:,} unchanged, {files.deleted:,} deleted.")
        left_out = files.left_out
    else:
        emit(library.export(form, books=books, changed_since=changed_since, name_by=name_by or "id"))
    if missing := count_missing_crops(library):
        notify(f"Still to fetch at display size: {counted(missing, 'crop')}. `frontispiece retry` fetches them.")
    for book_id, why in left_out.items():
        notify(f"Book {book_id} was left out: {why}.")
    if left_out:
        sys.exit(1)
