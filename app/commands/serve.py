"""The long-running commands: the site, and workers."""

import logging
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.options import with_library
from app.terminal import notify
from manuscripts.domain.errors import NoLibrary
from manuscripts.library.settings import NETWORK_SETTINGS, SCORING_SETTINGS

if TYPE_CHECKING:
    from flask import Flask

    from manuscripts.library.api import Library


RESTART_SECONDS = 10


def add_account_command(folder: Path) -> str:
    """One that works from any folder, and without the virtual environment on the PATH."""
    script = Path(sys.executable).with_name("frontispiece")
    program = [str(script)] if script.exists() else [sys.executable, "-m", "app"]
    return shlex.join([*program, "add-account", "NAME", "--library", str(folder.resolve())])


def wait_for(library: "Library", quietly: bool) -> None:
    while True:
        try:
            return library.check_writable()
        except NoLibrary as error:
            if not quietly:
                notify(f"{error} The worker waits for one.")
            quietly = True
        time.sleep(1)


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
@with_library("site_title", "base_url", "trusted_proxy")
def serve(library: "Library", host: str, port: int, no_worker: bool) -> None:
    """Serve the site, with a worker for the books that librarians add.

    \b
    frontispiece serve --port 8000
    """
    from waitress.server import create_server

    from app.web import create_app
    from app.web.lines import THREADS
    from app.web.second_site import SecondSite
    from app.web.staff.unsent_forms import LARGEST_REQUEST
    from app.web.waiting import WaitingSite
    from manuscripts.library.searching import prepare
    from manuscripts.library.staff.accounts import account_names

    proxy, stop = library.settings["trusted_proxy"], threading.Event()

    def open_site() -> "Flask":
        library.check_writable()
        site = create_app(library)
        site.extensions["second site"] = SecondSite(create_app, library)
        library.query_model(own_process=True)
        threading.Thread(target=prepare, args=(library,), daemon=True).start()
        if not account_names(library):
            notify(f"To let a librarian sign in, run: {add_account_command(library.folder)}")
        return site

    try:
        site: Any = open_site()
    except NoLibrary as error:
        notify(f"{error} The site waits for one: {add_account_command(library.folder)}")
        site = WaitingSite(open_site)
    options = {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for"} if proxy else {}
    try:
        server = create_server(
            site,
            host=host,
            port=port,
            threads=THREADS,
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
    if not no_worker:
        threading.Thread(target=keep_a_worker, args=(library.folder, stop), daemon=True).start()
    shown_host = f"[{host}]" if ":" in host else host
    click.echo(
        f"Serving {library.folder} at http://{shown_host}:{getattr(server, 'effective_port', port)}/ (Ctrl-C stops)"
    )
    sys.setswitchinterval(0.0005)  # Beside a costly request, a cheap one waits this long after each query.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the model's process is ended in good order
    try:
        server.run()
    finally:
        stop.set()


@click.command()
@click.option("--with-parent", is_flag=True, hidden=True, help="Stop when standard input closes.")
@with_library(*NETWORK_SETTINGS, *SCORING_SETTINGS)
def worker(library: "Library", with_parent: bool) -> None:
    """Take books from the queue until stopped. Any number can run, on any machine that reaches the catalogue.

    \b
    frontispiece worker --device cuda
    """
    from manuscripts.library.ingesting import start_worker

    def stop_with_parent() -> None:
        os.read(0, 1)  # not sys.stdin, whose lock a daemon thread must not hold at exit
        os._exit(0)

    # Every finished page is stored and another worker takes up the rest, so there is nothing to wait for.
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: os._exit(0))
    if with_parent:
        threading.Thread(target=stop_with_parent, daemon=True).start()
    wait_for(library, quietly=with_parent)
    start_worker(library)
    click.echo(f"Working for {library.location} (Ctrl-C stops)")
    threading.Event().wait()
