"""Books' descriptions, and collections."""

from typing import TYPE_CHECKING

import click

from app.commands.curation.curate import book_argument, curator, tell
from app.options import with_library
from manuscripts.domain.text import counted

if TYPE_CHECKING:
    from manuscripts.library.api import Library

OPTIONS = "title", "record-id", "shelfmark", "date", "credit", "rights", "record-url"
summary_option = click.option("--summary", help="A few sentences, shown with its books.")


@click.command()
@book_argument
@click.option("--title")
@click.option("--record-id", help="Its id in your catalogue.")
@click.option("--shelfmark")
@click.option("--date", help="As it is to be shown, such as 'c. 1450'.")
@click.option("--credit", help="What must be shown with its images.")
@click.option("--rights", help="A URI, a name such as 'CC BY 4.0', or terms in words.")
@click.option("--record-url", "--catalogue-url", "record_url", help="Its page in your catalogue.")
@click.option("--reset", multiple=True, type=click.Choice(OPTIONS), help="Leave this to the source and lists again.")
@with_library()
def edit(library: "Library", name: str, reset: tuple[str, ...], **given: str | None) -> None:
    """Say of a book what its source does not, or says wrongly. An empty text clears a field.

    \b
    frontispiece edit MS_0043 --title "Book of Hours" --record-id 991004 --rights "CC BY 4.0"
    """
    facts = dict.fromkeys(one.replace("-", "_") for one in reset) | {
        one: text for one, text in given.items() if text is not None
    }
    if not facts:
        raise click.UsageError("Give a field to set, such as --title, or one to --reset.")
    tell(curator(library).edit(library.book(name), **facts))


@click.command("add-collection")
@click.argument("label", metavar="NAME")
@click.argument("names", metavar="[BOOK]...", nargs=-1)
@summary_option
@with_library()
def add_collection(library: "Library", label: str, names: tuple[str, ...], summary: str | None) -> None:
    """Make a collection, with any books.

    \b
    frontispiece add-collection Herbals "MS 12" "MS 40" --summary "Plants, as physicians knew them."
    """
    from manuscripts.library.staff import collections

    made = collections.make(library, label, summary, [library.book(name).id for name in names])
    click.echo(f"Made collection {made}, with {counted(len(names), 'book')}.")


@click.command("edit-collection")
@click.argument("name", metavar="COLLECTION")
@click.option("--name", "label", help="Its new name.")
@summary_option
@click.option("--add", multiple=True, metavar="BOOK", help="Put this book in.")
@click.option("--drop", multiple=True, metavar="BOOK", help="Take this book out. It stays in the library.")
@with_library()
def edit_collection(
    library: "Library", name: str, label: str | None, summary: str | None, add: tuple[str, ...], drop: tuple[str, ...]
) -> None:
    """Rename a collection, give it a summary, or change its books. No ingest undoes that.

    \b
    frontispiece edit-collection scans --name "Western manuscripts" --add "MS 12"
    """
    from manuscripts.library.staff import collections

    if label is None and summary is None and not (add or drop):
        raise click.UsageError("Give --name, --summary, --add or --drop.")
    added, dropped = ([library.book(one).id for one in names] for names in (add, drop))
    collection = collections.edit(library, name, label, summary, added, dropped)
    click.echo(f"Collection {collection.id} is called {collection.label}, and has {counted(collection.books, 'book')}.")


@click.command("remove-collection")
@click.argument("name", metavar="COLLECTION")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@with_library()
def remove_collection(library: "Library", name: str, yes: bool) -> None:
    """Delete a collection for good, after asking. Its books stay in the library.

    \b
    frontispiece remove-collection Herbals
    """
    from manuscripts.library.staff import collections

    collection = collections.named(library, name)
    if not yes:
        click.confirm(f"Delete the collection {collection.label}? Its books stay.", abort=True, err=True)
    click.echo(f"Deleted the collection {collections.delete(library, str(collection.id)).label}.")
