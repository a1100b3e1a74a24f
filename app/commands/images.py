"""Single images, outside any library."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def sample(folder: Path) -> None:
    """Draw a few small books to try things on.

    \b
    frontispiece sample drawn-books && frontispiece ingest drawn-books
    """
    from manuscripts.drawing.samples import draw_shelf

    for book in draw_shelf(folder):
        click.echo(book)
