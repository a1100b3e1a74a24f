"""Handing the results to other systems."""

from datetime import datetime
from pathlib import Path

import click

from app.commands.images import OUT_FOLDER, aspect_option
from app.terminal import emit, notify
from app.workspace import Workspace, with_workspace

OPTIONS_OF_FORMAT = {
    "json": {"--changed-since"},
    "csv": {"--changed-since", "--base-url"},
    "covers": {"--changed-since", "--out", "--size", "--aspect"},
    "iiif": {"--out", "--base-url"},
}


def read_moment(context: click.Context, parameter: click.Parameter, text: str | None) -> datetime | None:
    from manuscripts.publish.links import parse_moment

    try:
        return None if text is None else parse_moment(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def check_options(form: str, given: dict[str, object]) -> None:
    if extra := {name for name, value in given.items() if value} - OPTIONS_OF_FORMAT[form]:
        raise click.UsageError(f"--format {form} does not take {min(extra)}.")
    if "--out" in OPTIONS_OF_FORMAT[form] and not given["--out"]:
        raise click.UsageError(f"--format {form} needs --out, the folder to write to.")
    # Not the setting: that is the site's address, and these files will live elsewhere.
    if form == "iiif" and not given["--base-url"]:
        raise click.UsageError("--format iiif needs --base-url, the address at which the folder will be served.")


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(list(OPTIONS_OF_FORMAT)),
    default="json",
    show_default=True,
    help="What to write.",
)
@click.option("--out", type=OUT_FOLDER, help="The folder for covers or iiif.")
@click.option(
    "--changed-since", metavar="WHEN", callback=read_moment, help="Only books changed since, such as 2027-01-31."
)
@click.option("--size", type=click.IntRange(16, 1000), help="The covers' longest side.  [default: 1000]")
@aspect_option
@with_workspace("base_url")
def export(
    workspace: Workspace,
    form: str,
    out: Path | None,
    changed_since: datetime | None,
    size: int | None,
    aspect: float | None,
) -> None:
    """Write the library as JSON or CSV to standard output, or as cover files or IIIF to a folder.

    JSON is the staff's view, with every book and page. The others hold only what is public, and exporting to a folder
    again deletes the files that were written there for what is now hidden.

    \b
    frontispiece export --format csv --changed-since 2027-01-31 > covers.csv
    frontispiece export --format iiif --out site/ --base-url https://example.org/iiif
    """
    from manuscripts.images import DISPLAY_SIDE
    from manuscripts.publish.csv_export import csv_export
    from manuscripts.publish.export_folder import ExportFolder
    from manuscripts.publish.json_export import json_export
    from manuscripts.store.display_crops import missing_crops
    from manuscripts.text import counted

    given = {"--out": out, "--changed-since": changed_since, "--size": size, "--aspect": aspect}
    check_options(form, given | {"--base-url": workspace.options["base_url"]})
    library, base_url = workspace.library(), workspace.settings["base_url"]
    with library.reading() as connection:
        if out:
            from manuscripts.publish.static_files import export_covers, export_iiif

            folder = ExportFolder(out, f"{form}-{library.id}")
            if form == "iiif":
                export_iiif(connection, folder, base_url, workspace.settings["site_title"])
            else:
                export_covers(connection, folder, size or DISPLAY_SIDE, aspect, changed_since)
            kept = len(folder.current) - folder.written
            click.echo(
                f"{out}: {counted(folder.written, 'file')} written, {kept:,} unchanged, {folder.deleted:,} deleted."
            )
        elif form == "csv":
            emit(csv_export(connection, base_url, changed_since))
        else:
            emit(json_export(connection, changed_since))
        if missing := len(missing_crops(connection)):
            notify(f"Still to fetch at display size: {counted(missing, 'crop')}. `frontispiece retry` fetches them.")
