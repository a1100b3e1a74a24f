"""What is hidden appears nowhere public. The site is crawled, so a new page is covered without a new test."""

import re

import pytest

from tests.support import documents
from tests.support.site import crawl

pytestmark = pytest.mark.both_databases


def addresses_of(book, page):
    tails = ["", "/similar", "/crop.jpg", "/page.jpg", "/saliency.jpg"]
    home = f"/books/{book['id']}/pages/{page['id']}"
    return [home + tail for tail in tails] + [f"/api{home}/similar"]


def test_a_hidden_book_and_a_hidden_page_are_nowhere(shelf, sample, site, librarian, ingested_samples):
    book, other = sample("herbal"), sample("hours")
    cover, page = (one["pages"][one["representative"][0]] for one in (book, other))
    whole = [f"/books/{book['id']}{tail}" for tail in ("", "/thumbnail.jpg", "/manifest.json")] + [
        f"/api/books/{book['id']}"
    ]
    urls = whole + addresses_of(book, cover) + addresses_of(other, page)
    old_cover = site.get(f"/books/{other['id']}/thumbnail.jpg")
    shelf("pin", other["id"], page["index"] + 1)
    shelf("hide", book["id"])
    shelf("hide", other["id"], page["index"] + 1)

    said = crawl(site)
    assert len(said) > 50
    text = "".join(said.values()) + shelf("export", "--format", "csv").stdout
    assert book["id"] not in text
    assert book["label"] not in text
    assert not re.search(rf'/pages/{page["id"]}\b|"page_id":{page["id"]}\b', text)
    assert str(ingested_samples.parent) not in text
    assert {visitor.get(url).status_code for url in urls for visitor in (site, librarian)} == {404}
    assert site.get(f"/books/{other['id']}/pages/{cover['id']}/crop.jpg").status_code == 404
    cached = {"If-None-Match": old_cover.headers["ETag"]}
    assert site.get(f"/books/{other['id']}/thumbnail.jpg", headers=cached).data not in (b"", old_cover.data)

    shelf("release", book["id"])
    shelf("release", other["id"], page["index"] + 1)
    assert {site.get(url).status_code for url in urls} == {200}
    assert sample("hours")["representative"] == other["representative"]


def test_a_collection_of_hidden_books_is_hidden(server, cli, site):
    cli("ingest", server.publish("/c", documents.collection(server.book("text"), label="Embargoed")))
    assert "Embargoed" in site.get("/collections").text
    cli("hide", cli.book()["id"])
    assert "Embargoed" not in "".join(crawl(site).values())
    assert {site.get(url).status_code for url in ("/?collection=1", "/collections/1/collection.json")} == {404}


def test_a_page_stays_hidden_when_its_image_is_repeated_or_replaced(server, cli, site):
    def publish(*names):
        canvases = [documents.canvas(server.body(name), id=f"{server.url}/{place}") for place, name in enumerate(names)]
        return server.publish("/m", documents.manifest(*canvases))

    def public_indexes():
        return [page["index"] for page in site.get(f"/api/books/{book_id}").json.get("pages", [])]

    cli("ingest", publish("miniature", "text", "miniature"))
    book_id = cli.book()["id"]
    cli("hide", book_id, 1)
    assert public_indexes() == [1]
    assert "repeats the image" in cli("release", book_id, 3, exits=1).stderr
    cli("ingest", "--queue", publish("miniature-9", "text", "text-2"))
    assert public_indexes() == []
    cli("retry")
    assert public_indexes() == [1]
    assert cli.book()["representative"] != [0]


def test_new_books_are_held_until_reviewed_if_the_setting_says_so(server, cli, site):
    def on_shelf():
        return [book["label"] for book in site.get("/api/books").json["books"]]

    old = server.book("text", "/old", label="Old")
    cli("ingest", old)
    cli.settings("hold_for_review = true")
    assert (
        "1 book hidden until its cover is reviewed"
        in cli("ingest", old, server.book("text-2 text-3", "/new", label="New")).stdout
    )
    new = cli.books()[0]["id"]
    assert on_shelf() == ["Old"]
    cli("pin", new, 1)
    assert on_shelf() == ["New", "Old"]
    cli("undo", 1)
    assert on_shelf() == ["Old"]
    cli("pin", new, 1)
    cli("exclude", new, 1)
    assert on_shelf() == ["New", "Old"]
