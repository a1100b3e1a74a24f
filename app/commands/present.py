"""The curator's decisions on how a page is shown."""

import click

from app.commands.curate import book_argument, decide
from app.workspace import Workspace, with_workspace
from cropping.boxes import Box


@click.command()
@book_argument
@click.argument("page")
@click.argument("edges", metavar="[X0,Y0,X1,Y1]", nargs=-1)
@click.option("--reset", is_flag=True, help="Go back to the model's crop.")
@with_workspace()
def redraw(workspace: Workspace, name: str, page: str, edges: tuple[str, ...], reset: bool) -> None:
    """Give a page another crop: its left, top, right and bottom, as fractions of the page.

    \b
    frontispiece redraw "MS 12" 41 0.1,0.08,0.9,0.55
    """
    try:
        box = None if reset and not edges else Box(*map(float, " ".join(edges).strip("[]").replace(",", " ").split()))
    except (TypeError, ValueError):
        box = None
    if reset == bool(edges) or (edges and not box):
        raise click.UsageError("Give either four fractions, such as 0.1,0.08,0.9,0.55, or --reset.")
    decide(workspace, name, lambda curation: curation.redraw(curation.find_page(page), box))


@click.command()
@book_argument
@click.option("--reset", is_flag=True, help="Show crops again.")
@with_workspace()
def uncrop(workspace: Workspace, name: str, reset: bool) -> None:
    """Show a book's pages whole.

    \b
    frontispiece uncrop "MS 12"
    """
    decide(workspace, name, lambda curation: curation.uncrop(not reset))


@click.command("alt-text")
@book_argument
@click.argument("page")
@click.argument("text")
@with_workspace()
def alt_text(workspace: Workspace, name: str, page: str, text: str) -> None:
    """Describe a page's picture for those who cannot see it. An empty TEXT removes the description.

    \b
    frontispiece alt-text "MS 12" 41 "Saint George, on a white horse, spears a dragon"
    """
    decide(workspace, name, lambda curation: curation.describe(curation.find_page(page), text))
