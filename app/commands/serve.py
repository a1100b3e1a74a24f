"""The long-running commands: the site, and workers."""

import logging
import os
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.terminal import notify
from app.workspace import NETWORK_SETTINGS, SCORING_SETTINGS, Workspace, with_workspace

if TYPE_CHECKING:
    from manuscripts.store.database.library import Library

RESTART_SECONDS = 10


def served_library(workspace: Workspace) -> "Library":
    """An empty folder may be an unmounted disk. An empty database cannot, and its workers may start first."""
    return workspace.library(create=bool(workspace.settings["catalogue_url"]))


def add_account_command(folder: Path) -> str:
    """One that works from any folder, and without the virtual environment on the PATH."""
    script = Path(sys.executable).with_name("frontispiece")
    program = [str(script)] if script.exists() else [sys.executable, "-m", "app"]
    return shlex.join([*program, "add-account", "NAME", "--library", str(folder.resolve())])


def keep_a_worker(folder: Path, stop: threading.Event) -> None:
    """In a process of its own, so that the site never loads the model, and outlives a worker that crashes."""
    command = [sys.executable, "-P", "-m", "app", "worker", "--library", str(folder), "--with-parent"]
    while not stop.is_set():
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as child:
            code = child.wait()
        if not stop.wait(1):
            notify(f"The worker stopped with status {code}; it starts again in {RESTART_SECONDS} seconds.")
            stop.wait(RESTART_SECONDS)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on; 0.0.0.0 is every one.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--no-worker", is_flag=True, help="Leave all jobs to `frontispiece worker` processes.")
@with_workspace("site_title", "base_url", "trusted_proxy")
def serve(workspace: Workspace, host: str, port: int, no_worker: bool) -> None:
    """Serve the site, with a worker for the books that librarians add.

    \b
    frontispiece serve --port 8000
    """
    from waitress.server import create_server

    from app.web import create_app
    from app.web.staff.unsent_forms import LARGEST_REQUEST
    from manuscripts.store.staff.accounts import list_accounts

    library = served_library(workspace)
    site, proxy = create_app(library, workspace.settings), workspace.settings["trusted_proxy"]
    options = {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for"} if proxy else {}
    try:
        server = create_server(
            site,
            host=host,
            port=port,
            threads=8,
            connection_limit=500,
            asyncore_use_poll=True,
            max_request_body_size=LARGEST_REQUEST,
            **options,
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host."
        ) from error
    # A shelf asks for dozens of images at once; that they queue is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    stop = threading.Event()
    if not no_worker:
        threading.Thread(target=keep_a_worker, args=(workspace.folder, stop), daemon=True).start()
    shown_host = f"[{host}]" if ":" in host else host
    click.echo(
        f"Serving {workspace.folder} at http://{shown_host}:{getattr(server, 'effective_port', port)}/ (Ctrl-C stops)"
    )
    with library.reading() as connection:
        if not list_accounts(connection):
            notify(f"To let a librarian sign in, run: {add_account_command(workspace.folder)}")
    try:
        server.run()
    finally:
        stop.set()


@click.command()
@click.option("--with-parent", is_flag=True, hidden=True, help="Stop when standard input closes.")
@with_workspace(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def worker(workspace: Workspace, with_parent: bool) -> None:
    """Take books from the queue until stopped. Any number can run, on any machine that reaches the catalogue.

    \b
    frontispiece worker --device cuda
    """
    from manuscripts.analysis.shared_model import SharedModel
    from manuscripts.jobs.worker import Worker

    library, queue_url = served_library(workspace), workspace.settings["queue_url"]
    model = SharedModel(workspace.model_of(library)[0])
    Worker(library, queue_url, model, lambda: workspace.new_client(notify, library.locks)).start()
    # Every finished page is stored and another worker takes up the rest, so there is nothing to wait for.
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: os._exit(0))
    click.echo(f"Working for {library.database.name} (Ctrl-C stops)")
    if with_parent:
        sys.stdin.read()
        os._exit(0)
    threading.Event().wait()
