"""The `frontispiece` command."""

import os
from pathlib import Path
from typing import Any

import click

from app.commands import browse, export, images, ingest, model, rank, search, serve, status
from app.commands.curation import curate, describe, hiding, pictures, present, review
from app.commands.upkeep import accounts, catalogue
from app.options import library_option
from manuscripts.domain.errors import FrontispieceError
from saliency.errors import ModelError


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (FrontispieceError, ModelError) as error:
            from manuscripts.domain.provenance.credentials import masked

            raise click.ClickException(masked(str(error))) from error
        except ModuleNotFoundError as error:
            if error.name not in ("torch", "timm"):
                raise
            advice = "`make demo` leaves it out, and `make install` adds it"
            raise click.ClickException(f"This needs {error.name}, which is not installed: {advice}.") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"{error.strerror or error}: {error.filename or ''}".rstrip(": ")) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="frontispiece")
@library_option
@click.pass_context
def main(context: click.Context, library: Path | None) -> None:
    """Choose and crop the pages that show what a digitised book is.

    \b
    frontispiece ingest https://example.org/iiif/book/manifest.json
    frontispiece serve
    """
    context.obj = library or Path(os.environ.get("FRONTISPIECE_LIBRARY") or "library")


for module in (
    accounts,
    browse,
    catalogue,
    curate,
    describe,
    export,
    hiding,
    images,
    ingest,
    model,
    pictures,
    present,
    rank,
    review,
    search,
    serve,
    status,
):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
