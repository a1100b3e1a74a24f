"""Handing the results to patrons and to other systems."""

import logging
import threading

import click

from app.terminal import emit, notify
from app.workspace import Workspace, with_workspace


@click.command()
@click.option(
    "--format", "form", type=click.Choice(["json", "csv"]), default="json", show_default=True, help="What to write."
)
@with_workspace()
def export(workspace: Workspace, form: str) -> None:
    """Write the library to standard output.

    JSON is the staff's view, with every book and page. CSV has a row for each public book.

    \b
    frontispiece export --format csv > covers.csv
    """
    from manuscripts.publish.csv_export import csv_export
    from manuscripts.publish.json_export import json_export
    from manuscripts.store.selections import missing_crops
    from manuscripts.text import counted

    with workspace.library().reading() as connection:
        emit(json_export(connection) if form == "json" else csv_export(connection))
        if missing := len(missing_crops(connection)):
            notify(f"Still to fetch at display size: {counted(missing, 'crop')}. `frontispiece retry` fetches them.")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on; 0.0.0.0 is every one.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@with_workspace("site_title")
def serve(workspace: Workspace, host: str, port: int) -> None:
    """Serve the shelf.

    \b
    frontispiece serve --port 8000
    """
    from waitress.server import create_server

    from app.web import create_app
    from manuscripts.ingest.crops import keep_crops_sharp

    library, stop = workspace.library(create=True), threading.Event()
    site = create_app(library, workspace.settings["site_title"])
    try:
        server = create_server(site, host=host, port=port, threads=8)
    except (OSError, ValueError) as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host."
        ) from error
    # A shelf asks for dozens of images at once; that they queue is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    threading.Thread(
        target=keep_crops_sharp, args=(library, lambda: workspace.new_client(notify), stop), daemon=True
    ).start()
    shown_host = f"[{host}]" if ":" in host else host
    click.echo(
        f"Serving {workspace.folder} at http://{shown_host}:{getattr(server, 'effective_port', port)}/ (Ctrl-C stops)"
    )
    try:
        server.run()
    finally:
        stop.set()
