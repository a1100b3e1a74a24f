"""Every server here is one that the test has started on loopback. "localhost" plays the host that nobody named."""

import gzip
import io
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress

import pytest
from PIL import Image

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.network.addresses import is_public
from tests.support.cli import causes
from tests.support.documents import canvas, collection, image, manifest
from tests.support.pages import drawn, write_book
from tests.support.server import Answer, jpeg

OWN = {"127.0.0.1"}


def unnamed(url):
    return url.replace("127.0.0.1", "localhost")


def refusal(client, url):
    with pytest.raises(ReadError) as raised:
        client.json(url, OWN)
    return raised.value


def drip(out, head, note=lambda number: None):
    out.write(head)
    for number in range(600):
        note(number)
        out.write(b" ")
        time.sleep(0.05)


def test_which_addresses_are_public():
    private = "127.0.0.2 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fc00::1 fe80::1"
    wrapped = "::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::"
    assert not any(map(is_public, private.split() + wrapped.split()))
    assert all(map(is_public, ["194.199.8.10", "2a00:1:2::3"]))


@pytest.mark.parametrize("spelling", ["localhost", "LOCALHOST", "2130706433", "127.1", "127.0.0.1@localhost"])
def test_a_private_host_that_nobody_named_is_never_connected_to(server, make_client, spelling):
    url = server.publish("/doc", {}).replace("127.0.0.1", spelling)
    assert refusal(make_client(), url).cause == Cause.FORBIDDEN_ADDRESS
    assert not server.requests


def test_a_connection_made_for_a_named_host_is_not_lent_to_others(server, make_client):
    client, url = make_client(), unnamed(server.publish("/doc", {}))
    client.json(url, {"localhost"})
    assert refusal(client, url).cause == Cause.FORBIDDEN_ADDRESS


def test_redirects_are_followed_vetted_and_counted(start_server, make_client, tmp_path):
    server, inner = start_server(), start_server()

    def redirect(path, to):
        return server.publish(path, Answer(302, headers={"Location": to}))

    target = server.publish("/doc", {"ok": True})
    assert make_client().json(redirect("/old", "doc"), OWN) == ({"ok": True}, target)
    assert refusal(make_client(), redirect("/in", unnamed(inner.publish("/doc", {})))).cause == Cause.FORBIDDEN_ADDRESS
    assert refusal(make_client(), redirect("/file", tmp_path.as_uri())).cause == Cause.FORBIDDEN_ADDRESS
    assert "redirects more than" in str(refusal(make_client(), redirect("/loop", "/loop")))
    assert not inner.requests


@pytest.mark.parametrize("allowed_by", ["option", "settings"])
def test_a_manifest_reaches_a_private_host_only_when_allowed(start_server, cli, allowed_by):
    server, inner = start_server(), start_server()
    url = server.publish("/m", manifest(canvas(image(unnamed(inner.publish("/1.jpg", jpeg(drawn("text").image)))))))
    cli("ingest", url, exits=1)
    assert "--allow-host localhost" in cli("status").stdout
    assert not inner.requests
    cli.settings('allow_hosts = ["localhost"]' if allowed_by == "settings" else "")
    cli("retry", *["--allow-host", "localhost"] * (allowed_by == "option"))
    assert cli.book()["complete"]


def test_a_remote_document_cannot_name_a_local_file(server, cli, tmp_path):
    folder = write_book(tmp_path / "private", "text")
    page = folder / "1.jpg"
    book = server.publish("/m", manifest(canvas(image(page.as_uri())), canvas(image(str(page)))))
    cli("ingest", server.publish("/c", collection(book, str(folder), folder.as_uri())), exits=1)
    cli("retry", exits=1)
    assert causes(cli.book()) == ["address not allowed", "not found"]


@pytest.fixture
def secure(start_server, tmp_path):
    """A server with a certificate of its own making, and that certificate."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return start_server(tls=tls), certificate


def test_a_bad_certificate_is_never_accepted(secure, make_client, monkeypatch):
    server, certificate = secure
    url = server.publish("/a%2fb", {"ok": True})
    assert refusal(make_client(), url).cause == Cause.CERTIFICATE
    assert refusal(make_client(), unnamed(url)).cause == Cause.FORBIDDEN_ADDRESS
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert make_client().json(url, OWN)[0] == {"ok": True}


def test_a_proxy_is_used_but_opens_no_private_host(start_server, make_client, monkeypatch):
    proxy, inner = start_server(), start_server()
    proxy.intercept = lambda request: Answer(body=b"{}")
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    make_client().json(f"{inner.url}/doc", OWN)
    assert refusal(make_client(), unnamed(f"{inner.url}/doc")).cause == Cause.FORBIDDEN_ADDRESS
    assert [request.path for request in proxy.requests] == [f"{inner.url}/doc"]


@pytest.mark.parametrize(
    "answer",
    [
        Answer(headers={"Content-Length": 10**12}),
        Answer(body=gzip.compress(b" " * 3_000_000), headers={"Content-Encoding": "gzip"}),
        Answer(stream=lambda out: out.write(b"HTTP/1.1 200 OK\r\n\r\n" + b" " * 3_000_000)),
    ],
    ids=["declared", "compressed", "undeclared"],
)
def test_a_document_past_the_limit_is_refused_at_once(server, make_client, monkeypatch, answer):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1_000_000)
    assert refusal(make_client(), server.publish("/doc", answer)).cause == Cause.TOO_LARGE
    assert len(server.requests) == 1


def test_an_image_with_too_many_pixels_is_refused_undecoded(server, make_client):
    saved = io.BytesIO()
    Image.new("1", (20_000, 20_000)).save(saved, "PNG")
    with pytest.raises(ReadError, match="20000 x 20000") as raised:
        make_client().image(server.publish("/big.png", Answer(body=saved.getvalue())), 512, OWN)
    assert raised.value.cause == Cause.TOO_LARGE


@pytest.mark.parametrize("head", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n"])
def test_a_dripping_answer_is_cut_off(server, make_client, head):
    error = refusal(
        make_client(request_seconds=0.5, attempts=1), server.publish("/doc", Answer(stream=lambda out: drip(out, head)))
    )
    assert "within 0.5 seconds" in str(error)


def test_through_a_proxy_an_id_keeps_its_spelling_and_the_time_limit_holds(start_server, make_client, monkeypatch):
    proxy, inner, drops = start_server(), start_server(), []
    proxy.publish(url := f"{inner.url}/a%2fb%7E", {"ok": True})
    proxy.publish(
        f"{inner.url}/slow", Answer(stream=lambda out: drip(out, b"HTTP/1.1 200 OK\r\nX-Slow: ", drops.append))
    )
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    client = make_client(request_seconds=0.5, attempts=1)
    assert client.json(url, OWN)[0] == {"ok": True}
    assert "within 0.5 seconds" in str(refusal(client, f"{inner.url}/slow"))
    assert drops[-1] < 500


def test_the_same_holds_through_a_tunnel(secure, make_client, monkeypatch):
    (server, certificate), asked = secure, []

    def relay(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)

    def tunnel(listener):
        with listener.accept()[0] as near, socket.create_connection(server.http.server_address) as far:
            asked.append(near.recv(65536).split()[0])
            near.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            threading.Thread(target=relay, args=(far, near), daemon=True).start()
            relay(near, far)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=tunnel, args=(listener,), daemon=True).start()
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{listener.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.delenv("NO_PROXY", raising=False)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        client, drops = make_client(request_seconds=2, attempts=1), []
        assert client.json(server.publish("/a%2fb%7E", {"ok": True}), OWN)[0] == {"ok": True}
        slow = server.publish(
            "/slow", Answer(stream=lambda out: drip(out, b"HTTP/1.1 200 OK\r\nX-Slow: ", drops.append))
        )
        assert "within 2 seconds" in str(refusal(client, slow))
    assert (asked, drops[-1] < 500) == ([b"CONNECT"], True)
