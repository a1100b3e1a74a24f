"""Against Debian's iipimage-server behind lighttpd."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests

from cropping.boxes import Box
from tests.support.cli import chosen_labels, wait_for
from tests.support.documents import canvas_2, image, manifest_2
from tests.support.pages import drawn

IIPSRV = Path("/usr/lib/iipimage-server/iipsrv.fcgi")
LIGHTTPD = shutil.which("lighttpd", path=f"{os.environ['PATH']}:/usr/sbin")
NAMES = ["binding", "text", "miniature"]

pytestmark = pytest.mark.skipif(
    not (os.environ.get("CI") or (IIPSRV.exists() and LIGHTTPD and shutil.which("vips"))),
    reason="needs Debian's iipimage-server, lighttpd and libvips-tools",
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def iipimage(tmp_path):
    for name in NAMES:
        drawn(name).image.resize((1800, 2520)).save(tmp_path / f"{name}.jpg")
        subprocess.run(
            ["vips", "tiffsave", f"{name}.jpg", f"{name}.tif", "--tile", "--pyramid"], cwd=tmp_path, check=True
        )
    backend, port = free_port(), free_port()
    (tmp_path / "lighttpd.conf").write_text(f"""
        server.document-root = "{tmp_path}"
        server.bind = "127.0.0.1"
        server.port = {port}
        server.modules = ("mod_fastcgi")
        fastcgi.server = ("/iip" => (("host" => "127.0.0.1", "port" => {backend}, "check-local" => "disable")))
    """)
    commands = {
        backend: [IIPSRV, "--bind", f"127.0.0.1:{backend}"],
        port: [LIGHTTPD, "-D", "-f", tmp_path / "lighttpd.conf"],
    }
    with ExitStack() as running:
        for number, command in commands.items():
            process = running.enter_context(subprocess.Popen(command, env={"FILESYSTEM_PREFIX": f"{tmp_path}/"}))
            running.callback(process.kill)
            wait_for(lambda number=number: listening(number), 20)
        yield f"http://127.0.0.1:{port}/iip?IIIF="


def test_a_book_is_ingested_from_iipimage(iipimage, server, cli):
    services = [{"@id": f"{iipimage}{name}.tif", "profile": "http://iiif.io/api/image/2/level1.json"} for name in NAMES]
    canvases = [
        canvas_2(image(None, service=service), label=name) for name, service in zip(NAMES, services, strict=True)
    ]
    cli("ingest", server.publish("/m", manifest_2(*canvases)))
    book = cli.book()
    assert (chosen_labels(book), book["awaiting_display_crop"]) == (["miniature"], [])
    assert Box(*book["pages"][2]["crop"]).iou(drawn("miniature").picture) > 0.8
    assert requests.get(book["pages"][2]["crop_url"]).headers["Content-Type"] == "image/jpeg"
