"""The curator's decisions."""

import getpass
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from app.workspace import Workspace, with_workspace

if TYPE_CHECKING:
    from manuscripts.curation.curating import Curation

book_argument = click.argument("name", metavar="BOOK")


def curator() -> str:
    try:
        return f"{getpass.getuser()} (command line)"
    except (KeyError, OSError):  # a container's user may have no name
        return "command line"


def decide(workspace: Workspace, name: str, work: Callable[["Curation"], None]) -> None:
    """Take a decision on the named book, and say how it then stands."""
    from manuscripts.curation import transactions

    report = transactions.decide(workspace.library(), name, curator(), work)
    for decision in report.decisions:
        click.echo(f"Decision {decision.id}: {decision.description}.")
    if not report.changed:
        click.echo("That was already so, and nothing was recorded.")
    click.echo(f"{report.book_label}: {report.standing}")


@click.command()
@book_argument
@click.argument("page")
@with_workspace()
def pin(workspace: Workspace, name: str, page: str) -> None:
    """Make a page the cover, and publish the book if it was held for review. PAGE is its number from 1, or its label.

    \b
    frontispiece pin "MS 12" 41
    """
    decide(workspace, name, lambda curation: curation.pin(curation.find_page(page)))


@click.command()
@book_argument
@with_workspace()
def unpin(workspace: Workspace, name: str) -> None:
    """Let the cover be chosen automatically again.

    \b
    frontispiece unpin "MS 12"
    """
    decide(workspace, name, lambda curation: curation.unpin())


@click.command()
@book_argument
@click.argument("pages", metavar="[PAGE]...", nargs=-1)
@click.option("--reset", is_flag=True, help="Go back to the automatic order.")
@with_workspace()
def reorder(workspace: Workspace, name: str, pages: tuple[str, ...], reset: bool) -> None:
    """Show these pages first, in this order. The first is the cover.

    \b
    frontispiece reorder "MS 12" 41 7 112
    """
    if reset == bool(pages):
        raise click.UsageError("Give either the pages in their order, or --reset.")
    decide(workspace, name, lambda curation: curation.reorder([curation.find_page(page) for page in pages]))


@click.command()
@book_argument
@click.argument("page")
@with_workspace()
def exclude(workspace: Workspace, name: str, page: str) -> None:
    """Never choose this page. PAGE is its number from 1, or its label.

    \b
    frontispiece exclude "MS 12" 7v
    """
    decide(workspace, name, lambda curation: curation.exclude(curation.find_page(page)))


@click.command()
@book_argument
@click.argument("page")
@with_workspace()
def include(workspace: Workspace, name: str, page: str) -> None:
    """Let an excluded page be chosen again.

    \b
    frontispiece include "MS 12" 7v
    """
    decide(workspace, name, lambda curation: curation.include(curation.find_page(page)))


@click.command()
@book_argument
@click.argument("page", required=False)
@with_workspace()
def hide(workspace: Workspace, name: str, page: str | None) -> None:
    """Keep a book, or one of its pages, off the site and out of public exports.

    \b
    frontispiece hide "MS 12" 7v
    """
    decide(workspace, name, lambda curation: curation.hide(None if page is None else curation.find_page(page)))


@click.command()
@book_argument
@click.argument("page", required=False)
@click.option("--withheld", is_flag=True, help="Show the pages that are withheld in case one is a hidden page.")
@with_workspace()
def release(workspace: Workspace, name: str, page: str | None, withheld: bool) -> None:
    """Show a hidden or withheld page, or a book that is hidden, restricted by its source or held for review.

    \b
    frontispiece release "MS 12"
    """
    if withheld and page:
        raise click.UsageError("Give either a page or --withheld.")
    if withheld:
        decide(workspace, name, lambda curation: curation.release_withheld())
    else:
        decide(workspace, name, lambda curation: curation.release(None if page is None else curation.find_page(page)))
