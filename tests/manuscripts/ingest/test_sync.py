"""Staying in step with sources that add, change, drop and lose books."""

import csv
import hashlib
import json
from datetime import UTC, datetime

import pytest

from manuscripts.ingest import departures
from tests.support.documents import collection
from tests.support.leaves import leaf, public_leaves, publish
from tests.support.server import Answer


def holding(server, *names):
    urls = [publish(server, [ord(name) - 96], f"/{name}", label=name) for name in names]
    return server.publish("/collection", collection(*urls))


def on_shelf(site, query=""):
    return "".join(book["label"] for book in site.get(f"/api/books{query}").json["books"])


def ids(cli):
    return {book["label"]: book["id"] for book in cli.books()}


@pytest.mark.both_databases
def test_sync_adds_changes_drops_and_withdraws_and_a_dry_run_only_says_so(cli, site, server):
    cli("ingest", holding(server, *"abcd"))
    before, since = cli.books(), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    holding(server, *"abe")
    publish(server, [2, 9], "/b", label="b")
    del server.documents["/d"]
    summary = "Books: 1 added, 1 changed, 0 returned, 2 dropped by a collection, 1 withdrawn."
    assert summary in cli("sync", "--dry-run").stdout
    assert cli.books() == before
    assert summary in cli("sync").stdout
    gone = ids(cli)["d"]
    assert (on_shelf(site), on_shelf(site, "?collection=1")) == ("abce", "abe")
    assert (public_leaves(site, ids(cli)["b"]), public_leaves(site, gone)) == ([2, 9], None)
    assert site.get(f"/api/books?changed_since={since}").json["withdrawn"] == [gone]
    assert json.loads(cli("export", "--collection", 1, "--changed-since", since).stdout)["withdrawn"] == [gone]
    *_, last = csv.DictReader(cli("export", "--format", "csv", "--changed-since", since).stdout.splitlines())
    assert {name: value for name, value in last.items() if value} == {"id": gone, "withdrawn": "true"}
    assert "0 added, 0 changed, 0 returned, 0 dropped by a collection, 0 withdrawn" in cli("sync").stdout

    holding(server, *"abde")
    assert "1 returned" in cli("sync").stdout
    assert (on_shelf(site, "?collection=1"), public_leaves(site, gone)) == ("abde", [4])


@pytest.mark.parametrize("command", ["sync", "ingest"])
@pytest.mark.parametrize(
    ("status", "listed", "withdrawn"),
    [(410, True, True), (404, False, True), (404, True, False), (500, False, False), (403, False, False)],
)
def test_only_a_manifest_that_is_gone_for_good_is_withdrawn(cli, site, server, command, status, listed, withdrawn):
    cli("ingest", url := holding(server, *"ab"))
    holding(server, *("ab" if listed else "a"))
    server.documents["/b"] = Answer(status)
    cli(command, *[url] * (command == "ingest"), exits=0 if withdrawn else 1)
    assert on_shelf(site) == ("a" if withdrawn else "ab")
    assert [book["withdrawn"] for book in cli.books()] == [False, withdrawn]


@pytest.mark.parametrize("status", [404, 500])
def test_a_collection_that_cannot_be_read_drops_nothing(cli, site, server, status):
    cli("ingest", holding(server, *"ab"))
    server.intercept = lambda request: Answer(status)
    cli("sync", exits=1)
    assert on_shelf(site, "?collection=1") == "ab"


def test_a_book_that_returns_is_as_hidden_as_it_was(cli, site, server):
    cli("ingest", holding(server, *"ab"))
    cli("hide", ids(cli)["b"])
    server.documents["/b"] = Answer(410)
    cli("sync")
    holding(server, *"ab")
    cli("sync")
    assert on_shelf(site) == "a"


def test_much_of_a_library_is_withdrawn_only_when_asked(cli, site, server, monkeypatch):
    monkeypatch.setattr(departures, "FEW_BOOKS", 1)
    cli("ingest", holding(server, *"abc"))
    server.documents |= dict.fromkeys(["/b", "/c"], Answer(410))
    for answer in ("", "n\n"):
        assert "none was withdrawn" in cli("sync", input=answer, exits=1).stderr
        assert on_shelf(site) == "abc"
    cli("sync", input="y\n")
    assert on_shelf(site) == "a"


def test_unchanged_documents_are_not_sent_again(cli, server):
    def with_etag(request):
        if request.path in server.documents:
            body = server.answer(request.path).body
            tag = f'"{hashlib.sha256(body).hexdigest()}"'
            return Answer(304) if request.headers.get("If-None-Match") == tag else Answer(200, body, {"ETag": tag})
        return None

    server.intercept = with_etag
    cli("ingest", holding(server, *"ab"))
    publish(server, [2, 3], "/b", label="b")
    server.requests.clear()
    cli("sync")
    asked = {request.path: request.status for request in server.requests if request.path in server.documents}
    assert asked == {"/collection": 304, "/a": 304, "/b": 200}


def test_sync_reads_lists_and_folders_and_leaves_a_removed_book_away(cli, site, server, tmp_path):
    (tmp_path / "list.txt").write_text(publish(server, [1], "/a", label="a"))
    for number, name in enumerate("xyz", 5):
        (tmp_path / "scans" / name).mkdir(parents=True)
        leaf(number).save(tmp_path / "scans" / name / "1.png")
    (tmp_path / "scans/z").rename(tmp_path / "z")
    cli("ingest", tmp_path / "list.txt", tmp_path / "scans")
    cli("remove", ids(cli)["x"], "--yes")
    (tmp_path / "z").rename(tmp_path / "scans/z")
    (tmp_path / "list.txt").write_text(f"{server.url}/a\n{publish(server, [2], '/b', label='b')}")
    cli("sync")
    assert on_shelf(site) == "abyz"
    (tmp_path / "scans").rename(tmp_path / "unmounted")
    cli("sync", exits=1)
    assert on_shelf(site) == "abyz"
