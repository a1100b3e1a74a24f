import io
import json

from manuscripts.domain import limits
from tests.support.cli import wait_for
from tests.support.documents import collection
from tests.support.server import Answer


def upload(content):
    return io.BytesIO(content if isinstance(content, bytes) else json.dumps(content).encode()), "manifest.json"


def test_the_form_takes_no_local_path_and_no_private_address(librarian, server, cli, tmp_path):
    url = server.book("text")
    for fields, words in (
        ({"urls": str(tmp_path)}, "command line"),
        ({"urls": tmp_path.as_uri()}, "only http and https"),
        ({"urls": url}, "allow_hosts"),
        ({"urls": url.replace("127.0.0.1", "localhost")}, "allow_hosts"),
        ({"urls": " \n"}, "one a line"),
        ({"manifest": upload(server.documents["/manifest.json"])}, "allow_hosts"),
        ({"manifest": upload(collection(url))}, "allow_hosts"),
        ({"manifest": upload(f"{url}\n".encode())}, "not valid JSON"),
        ({"manifest": upload(b"<html>")}, "web page"),
    ):
        reply = librarian.send("/staff/", **fields)
        assert (reply.status_code, words in reply.text) == (400, True), fields
        assert fields.get("urls", "").strip() in reply.text
    assert (cli.books(), cli.idle(), server.requests) == ([], True, [])


def test_an_allowed_host_cannot_lead_a_job_to_another_private_one(trusting, server, start_server, cli):
    other = start_server()
    inner = other.book("text").replace("127.0.0.1", "localhost")
    urls = (
        server.publish("/collection", collection(inner)),
        server.publish("/moved", Answer(302, b"", {"Location": inner})),
    )
    ingest = trusting.send("/staff/", urls="\r\n".join(urls)).location
    with cli.process("worker"):
        wait_for(cli.idle)
    assert trusting.get(ingest).text.count("private or loopback") == 2
    assert other.requests == []


def test_only_a_librarian_may_send_much_and_not_past_the_limit(site, trusting, server, monkeypatch):
    server.book("text")
    large = server.documents["/manifest.json"] | {"padding": "x" * 2_000_000}
    assert site.send("/staff/sign-in", manifest=upload(large)).status_code == 413
    assert trusting.send("/staff/", manifest=upload(large)).status_code == 303
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1000)
    assert "limit" in trusting.send("/staff/", manifest=upload(large)).text


def test_uploads_of_one_name_are_different_books_unless_they_are_the_same_manifest(trusting, server, cli):
    for path, names in (("/a", "text"), ("/b", "text-2"), ("/a", "text miniature")):
        server.book(names, path, label=path)
        trusting.send("/staff/", manifest=upload(server.documents[path]))
    assert [(book["label"], len(book["pages"])) for book in cli.books()] == [("/a", 2), ("/b", 1)]


def test_a_job_survives_a_killed_site_can_be_cancelled_and_then_retried(trusting, server, cli):
    def fetched():
        return len(server.page_requests)

    ingest = trusting.send("/staff/", manifest=upload(collection(server.long_book(60)))).location
    server.pace = 1
    with cli.serving():
        wait_for(lambda: fetched() > 2)
    wait_for(lambda: server.quiet_for(2))
    killed_at = fetched()
    with cli.serving():
        wait_for(lambda: fetched() > killed_at + 2)
        trusting.send(f"{ingest}/cancel")
        wait_for(lambda: server.quiet_for(3))
        assert "cancelled" in trusting.get(ingest).text
        assert fetched() < 60
        server.pace = 0
        trusting.send(f"{ingest}/retry")
        wait_for(cli.idle)
    assert cli.book()["complete"]
    assert cli.book()["collections"][0]["label"] == "A collection"
    assert fetched() <= 66  # with two in flight at the kill, and the crop of each passing cover
