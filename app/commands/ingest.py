"""Bringing books in."""

from functools import partial
from typing import TYPE_CHECKING

import click

from app.commands.curation.curate import operator
from app.ingest_reports import asker, print_forecast, run_and_report
from app.options import allow_host_option, with_library
from manuscripts.library.settings import NETWORK_SETTINGS, SCORING_SETTINGS

if TYPE_CHECKING:
    from manuscripts.library.api import Library

yes_option = click.option("--yes", "-y", is_flag=True, help="Withdraw books without asking, however many are gone.")


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--dry-run", is_flag=True, help="Read the manifests only, and say what the ingest would take.")
@click.option("--queue", is_flag=True, help="Read the manifests only, and leave the books to `frontispiece worker`.")
@yes_option
@allow_host_option
@with_library(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def ingest(
    library: "Library", sources: tuple[str, ...], dry_run: bool, queue: bool, yes: bool, allow_host: tuple[str, ...]
) -> None:
    """Fetch and score books, and choose their covers.

    A SOURCE is a IIIF manifest or collection (URL or file), a folder of page images, a PDF, a folder of such
    books, or a list of any of these as text, CSV or .xlsx. Run it again to carry on, or to take in what has changed.

    \b
    frontispiece ingest https://example.org/iiif/book/manifest.json scans/
    """
    from manuscripts.library import ingesting

    if dry_run:
        print_forecast(ingesting.forecast(library, sources, allow_host))
    elif not queue:
        run_and_report(lambda watch: library.ingest(*sources, allow_hosts=allow_host, confirm=asker(yes), watch=watch))
    elif given := [name.replace("_", "-") for name in SCORING_SETTINGS if name in library.options]:
        raise click.UsageError(f"With --queue the workers score the pages, so give --{given[0]} to them.")
    else:
        run_and_report(partial(ingesting.enqueue, library, sources, allow_host, operator()), queued=True)


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would be added, changed and withdrawn, and store nothing.")
@yes_option
@allow_host_option
@with_library(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def sync(library: "Library", dry_run: bool, yes: bool, allow_host: tuple[str, ...]) -> None:
    """Read every source again: take in what is new or changed, and withdraw the books whose source is gone.

    \b
    frontispiece sync --dry-run
    """
    run_and_report(
        lambda watch: library.sync(dry_run=dry_run, allow_hosts=allow_host, confirm=asker(yes), watch=watch),
        syncing=True,
        dry_run=dry_run,
    )


@click.command()
@click.argument("names", metavar="[BOOK]...", nargs=-1)
@allow_host_option
@with_library(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def retry(library: "Library", names: tuple[str, ...], allow_host: tuple[str, ...]) -> None:
    """Try again what failed or was left unfinished.

    \b
    frontispiece retry
    """
    from manuscripts.library import ingesting

    run_and_report(partial(ingesting.retry, library, names, allow_host))


@click.command()
@click.argument("names", metavar="[BOOK]...", nargs=-1)
@click.option("--default-model", is_flag=True, help="Forget the model that was chosen for this library.")
@with_library(*SCORING_SETTINGS)
def rescore(library: "Library", names: tuple[str, ...], default_model: bool) -> None:
    """Score again, from stored images, the pages that another model scored. The library keeps the model that you name.

    \b
    frontispiece rescore --model-dir runs/ours
    """
    from manuscripts.library import ingesting

    run_and_report(partial(ingesting.rescore, library, names, default_model))


@click.command()
@click.argument("name", metavar="BOOK")
@click.argument("source", metavar="URL")
@allow_host_option
@with_library(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def relink(library: "Library", name: str, source: str, allow_host: tuple[str, ...]) -> None:
    """Move a book to a new manifest or folder, keeping its id and decisions.

    \b
    frontispiece relink "MS 12" https://new.example.org/ms-12/manifest.json
    """
    from manuscripts.library import ingesting

    run_and_report(partial(ingesting.relink, library, name, source, allow_host))
