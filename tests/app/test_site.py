import io
import re

import pytest
import requests
from PIL import Image

from cropping.boxes import Box
from manuscripts.imaging.cutting import cut
from manuscripts.library.patrons import feeds
from manuscripts.library.patrons import shelf as shelf_page
from manuscripts.store.shelf.listing import CONTENTS
from tests.support.cli import wait_for
from tests.support.documents import collection
from tests.support.pages import difference, drawn
from tests.support.server import Answer
from tests.support.site import Site


def picture(response):
    assert response.mimetype == "image/jpeg"
    return Image.open(io.BytesIO(response.data))


def test_an_empty_shelf_says_what_to_do(site):
    assert "frontispiece ingest" in site.get("/").text


def test_the_shelf_pages_and_searches(shelf, site, monkeypatch):
    monkeypatch.setattr(shelf_page, "BOOKS_PER_PAGE", 4)
    assert [site.get(f"/?page={page}").text.count("<h2") for page in (1, 2)] == [4, 2]
    assert site.get("/?page=3").status_code == 404
    assert [site.get("/", query_string={"q": words}).text.count("<h2") for words in ("HÉRBAL", "%", "' OR 1")] == [
        1,
        0,
        0,
    ]


def test_covers_are_sharp_with_the_source_down(server, cli, site):
    cli("ingest", server.book("text miniature"))
    server.close()
    book = cli.book()
    expected = cut(drawn("miniature").image, Box(*book["pages"][1]["crop"]))
    cover = picture(site.get(f"/books/{book['id']}/thumbnail.jpg"))
    assert cover.size == expected.size
    assert difference(cover, expected) < 3


def test_thumbnails_take_a_size_and_a_shape(shelf, sample, site):
    url = f"/books/{sample('hours')['id']}/thumbnail.jpg"
    assert max(picture(site.get(f"{url}?size=200")).size) == 200
    assert picture(site.get(f"{url}?size=300&aspect=3:1")).size == (300, 100)
    assert {site.get(f"{url}?{bad}").status_code for bad in ("size=5000", "size=x", "aspect=0:1")} == {400}


def test_a_new_cover_is_served_at_once_with_a_new_etag(shelf, sample, site):
    book_id = sample("chronicle")["id"]
    url = f"/books/{book_id}/thumbnail.jpg"
    cached = {"If-None-Match": site.get(url).headers["ETag"]}
    assert site.get(url, headers=cached).status_code == 304
    shelf("pin", book_id, 3)
    assert max(picture(site.get(url, headers=cached)).size) == 512


def test_serve_fetches_a_newly_chosen_crop(server, cli):
    cli("ingest", server.book("text miniature"))
    book_id = cli.book()["id"]
    with cli.serving() as address:
        assert address.startswith("http://127.0.0.1:")
        cli("pin", book_id, 1)
        wait_for(lambda: not cli.book()["awaiting_display_crop"])
        cover = Image.open(io.BytesIO(requests.get(f"{address}/books/{book_id}/thumbnail.jpg").content))
        assert max(cover.size) > 990
        assert "Cannot listen" in cli("serve", "--port", address.rpartition(":")[2], exits=1).stderr


def test_a_partly_scored_book_says_so(server, cli, site):
    url = server.book("text miniature")
    server.intercept = lambda request: Answer(404) if "text" in request.path else None
    cli("ingest", url, exits=1)
    assert "partly scored: 1 of 2" in site.get(f"/books/{cli.book()['id']}").text


def titles(site, query=""):
    return re.findall(r"<h2 dir=\"auto\">(.*?)</h2>", site.get(f"/?{query}").text)


@pytest.mark.both_databases
def test_the_shelf_sorts_and_filters(shelf, server, site):
    shelf("ingest", server.book("text", label="Zeno", rights="http://creativecommons.org/publicdomain/mark/1.0/"))
    books = {book["label"]: sum(page["kind"] == "picture" for page in book["pages"]) for book in shelf.books()}
    assert titles(site) == sorted(books, key=str.casefold)
    assert titles(site, "sort=newest")[0] == "Zeno"
    assert [books[title] for title in titles(site, "sort=illustrated")] == sorted(books.values(), reverse=True)
    assert set(titles(site, "has=pictures")) == {title for title, pictures in books.items() if pictures}
    assert sorted(title for has in CONTENTS for title in titles(site, f"has={has}")) == sorted(books)
    assert titles(site, "rights=open") == ["Zeno"]
    assert set(titles(site, "collection=1")) == books.keys() - {"Zeno"}
    assert "6 books" in site.get("/collections").text


@pytest.mark.both_databases
def test_odd_addresses_get_an_explanation_not_a_crash(shelf, sample, site):
    book = f"/books/{sample('herbal')['id']}"
    huge = "9" * 30
    expected = {"/?sort=x": 400, f"/?page={huge}": 400, "/?page=0": 404, "/?collection=77": 404, "/?q=%00%22*": 200}
    expected |= {
        "/books/%00": 404,
        f"{book}/pages/{huge}": 404,
        f"{book}/pages/0/page.jpg": 404,
        "/?_anchor=&_method=": 200,
    }
    expected |= {
        "/pictures?collection=77": 404,
        "/api/books?changed_since=soon": 400,
        "/collections/0/collection.json": 404,
    }
    assert {url: site.get(url).status_code for url in expected} == expected
    assert "error" in site.get("/api/books/none").json


def test_every_listing_that_shows_a_cover_shows_its_credit(server, cli, site):
    book = server.book("miniature", requiredStatement={"label": "Credit", "value": "Courtesy of a library"})
    cli("ingest", server.publish("/c", collection(book)))
    assert all("Courtesy of a library" in site.get(url).text for url in ("/", "/collections", "/pictures"))


def test_patrons_get_no_cookie(shelf, sample, site):
    for url in ("/", "/pictures", f"/books/{sample('herbal')['id']}"):
        assert "Set-Cookie" not in site.get(url).headers


@pytest.mark.both_databases
def test_the_wall_takes_turns_among_books_and_like_finds_like(shelf, sample, site):
    books = shelf.books()
    pictures = {page["picture_id"]: book["id"] for book in books for page in book["pages"] if page["kind"] == "picture"}
    wall = [int(found) for found in re.findall(r'href="/pictures/(\d+)"', site.get("/pictures").text)]
    assert sorted(wall) == sorted(pictures)
    illustrated = set(pictures.values())
    assert {pictures[picture_id] for picture_id in wall[: len(illustrated)]} == illustrated
    herbal = sample("herbal")
    plant = herbal["pages"][herbal["representative"][0]]["id"]
    alike = site.get(f"/api/books/{herbal['id']}/pages/{plant}/similar").json["pictures"]
    assert alike[0]["book_id"] == herbal["id"]
    assert plant not in [picture["page_id"] for picture in alike]
    assert "From other books only" in site.open(f"/pictures/{alike[0]['id']}/similar").text
    others = site.get(f"/api/books/{herbal['id']}/pages/{plant}/similar?other_books=1").json["pictures"]
    assert others == [picture for picture in alike if picture["book_id"] != herbal["id"]]


def test_the_site_lives_under_its_base_url_whether_or_not_the_proxy_strips_it(shelf, sample, catalogue):
    site = Site(catalogue, base_url="https://example.org/our%20covers/")
    book_id = sample("herbal")["id"]
    for prefix in ("", "/our%20covers"):
        for url in ("/", f"/books/{book_id}", "/pictures", "/staff/sign-in"):
            links = re.findall(r'(?:href|src|action)="(/[^"]*)"', site.get(prefix + url).text)
            assert links
            assert all(link.startswith("/our%20covers/") for link in links)
        address = f"https://example.org/our%20covers/books/{book_id}/manifest.json"
        assert site.get(f"{prefix}/books/{book_id}/manifest.json").json["id"] == address


def test_the_api_pages_through_every_book(shelf, site, monkeypatch):
    monkeypatch.setattr(feeds, "RECORDS_PER_PAGE", 4)
    first = site.get("/api/books?sort=illustrated")
    second = site.get(first.json["next"]).json
    assert first.headers["Access-Control-Allow-Origin"] == "*"
    assert (first.json["total"], second["next"]) == (6, None)
    assert {book["id"] for book in first.json["books"] + second["books"]} == {book["id"] for book in shelf.books()}
    assert site.get("/api/books?sort=illustrated", headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
    assert site.post("/api/books").status_code == 405
    assert picture(site.get(first.json["books"][0]["representative"][0]["image_url"]))


def test_a_closing_slash_redirects_and_a_page_past_the_end_is_called_that(sample, site):
    address = f"/books/{sample('herbal')['id']}"
    assert site.get(f"{address}/?page=1").location == f"{address}?page=1"
    for path, words in (
        ("/?page=99", "only 1 page"),
        ("/nothing", "nothing at this address"),
        ("/books/x", "withdrawn"),
    ):
        screen = site.open(path)
        assert (screen.status, words in screen.text, "withdrawn" in screen.text) == (404, True, words == "withdrawn")
