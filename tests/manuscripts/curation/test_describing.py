"""Librarians' edits to books and collections, and decisions on many books at once."""

import pytest

from tests.support.documents import collection
from tests.support.leaves import publish

pytestmark = pytest.mark.both_databases


@pytest.fixture
def source(cli, server, tmp_path):
    urls = [publish(server, [number], f"/{name}", label=name) for number, name in enumerate("abc", 1)]
    (tmp_path / "list.csv").write_text("url,record_id\n" + "\n".join(f"{url},r{url[-1]}" for url in urls))
    sources = server.publish("/collection", collection(*urls[:2], label="Loans")), tmp_path / "list.csv"
    cli("ingest", *sources)
    return sources


def titles(site, query=""):
    return [book["label"] for book in site.get(f"/api/books{query}").json["books"]]


def collections(site):
    return {
        one["label"]: titles(site, f"?collection={one['id']}")
        for one in site.get("/api/collections").json["collections"]
    }


def test_edits_outlive_an_ingest_and_can_be_taken_back(cli, site, source):
    cli("edit", "ra", "--title", "Zoology", "--record-id", "991", "--rights", "CC0", "--date", "c. 1450")
    cli("ingest", *source)
    [book] = site.get("/api/books?q=zoology&rights=open").json["books"]
    assert (book["record_id"], book["date"]) == ("991", "c. 1450")
    cli("edit", "991", "--reset", "title")
    assert titles(site, "?record_id=991") == ["a"]
    assert "https://" in cli("edit", "991", "--record-url", "javascript:alert(1)", exits=1).stderr


def test_collections_are_made_renamed_and_deleted_for_good(cli, site, source):
    cli("add-collection", "Herbals", "rb", "rc", "--summary", "Plants & <roots>")
    cli("edit-collection", "Loans", "--name", "Deposits", "--drop", "ra", "--add", "rc")
    cli("ingest", *source)
    assert collections(site) == {"Deposits": ["b", "c"], "Herbals": ["b", "c"]}
    cli("remove-collection", "Deposits", "--yes")
    cli("sync")
    assert (collections(site), titles(site)) == ({"Herbals": ["b", "c"]}, ["a", "b", "c"])
    assert "Plants &" in site.open("/collections").text


def test_one_undo_takes_back_a_whole_batch_and_no_more(cli, site, source):
    cli("hide", "ra")
    cli("hide", "ra", "rb", "rc")
    assert titles(site) == []
    cli("undo", cli.json("log")[0]["number"])
    assert titles(site) == ["b", "c"]
    cli("release", "--collection", "Loans")
    assert titles(site) == ["a", "b", "c"]


def test_a_mistyped_book_stops_the_whole_batch(cli, site, source):
    for command in (["hide"], ["remove", "--yes"]):
        cli(*command, "ra", "rb", "nonesuch", exits=1)
    assert titles(site) == ["a", "b", "c"]


def test_a_collection_is_uncropped_exported_and_removed(cli, source):
    cli("uncrop", "--collection", "Loans")
    assert [book["uncropped"] for book in cli.books()] == [True, True, False]
    assert len(cli("export", "--format", "csv", "--collection", "Loans").stdout.splitlines()) == 3
    cli("remove", "--collection", "Loans", input="n\n", exits=1)
    cli("remove", "--collection", "Loans", input="y\n")
    assert cli.book()["label"] == "c"


def test_a_restricted_book_is_not_released_among_others(cli, site, server, source):
    server.documents["/a"]["service"] = [{"id": f"{server.url}/login", "type": "AuthAccessService2"}]
    cli("sync")
    cli("hide", "rb")
    assert "one by one" in cli("release", "--collection", "Loans").stdout
    assert titles(site) == ["b", "c"]
