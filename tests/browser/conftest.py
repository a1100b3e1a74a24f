import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.cli import NAME, PASSWORD, wait_for

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
DEPLOYMENT = Path(__file__).parents[2] / "docs/deployment.md"
PACKAGES = Path(__file__).parents[1] / "node_modules"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (CHROMIUM or os.environ.get("CI")):
        pytest.skip("needs chromium on PATH, or CHROMIUM set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def packages():
    if not (PACKAGES.is_dir() or os.environ.get("CI")):
        pytest.skip("needs the npm packages that `make test` installs where there is npm")
    return PACKAGES


@pytest.fixture
def open_tab(browser):
    """A script's error, or anything that the Content-Security-Policy blocks, fails the test."""
    contexts, faults = [], []

    def open_(width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        tab = contexts[-1].new_page()
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        return tab

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def sign_in(cli):
    def sign_in(tab, site):
        if NAME not in cli("accounts", exits=None).stdout:
            cli.add_account()
        tab.goto(site)
        tab.get_by_role("link", name="For librarians").click()
        tab.get_by_label("Name").fill(NAME)
        tab.get_by_label("Password").fill(PASSWORD)
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("heading", level=1)).to_have_text("Add books")
        return tab

    return sign_in


@pytest.fixture
def proxy(tmp_path):
    """Serves a library behind nginx under /covers/, with the `location` block of the deployment page."""
    if not (NGINX or os.environ.get("CI")):
        pytest.skip("needs nginx")

    @contextmanager
    def serve(cli):
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        location = re.search(r"```nginx\n(.*?)```", DEPLOYMENT.read_text("utf-8"), re.DOTALL)[1]
        folders = "".join(
            f"{name}_temp_path {tmp_path};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        with cli.serving(
            "--no-worker", "--base-url", f"http://{address}/covers", "--trusted-proxy", "127.0.0.1"
        ) as site:
            server = f"server {{ listen {address}; {location.replace('http://127.0.0.1:8000', site)} }}"
            (tmp_path / "nginx.conf").write_text(
                f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
                f"http {{ access_log off; {folders} {server} }}"
            )
            with subprocess.Popen([NGINX, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
                try:
                    wait_for((tmp_path / "pid").exists, 30)
                    yield f"http://{address}/covers/"
                finally:
                    nginx.terminate()

    return serve
