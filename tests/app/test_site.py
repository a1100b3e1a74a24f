import io
from contextlib import closing

import pytest
import requests
from PIL import Image

from app.web import create_app
from app.web import shelf as shelf_page
from cropping.boxes import Box
from manuscripts.images import cut
from manuscripts.store.database.library import Library
from tests.support.cli import wait_for
from tests.support.pages import difference, drawn
from tests.support.server import Answer


@pytest.fixture
def site(cli, request):
    if "shelf" in request.fixturenames:
        request.getfixturevalue("shelf")
    with closing(Library(cli.library, create=True)) as library:
        yield create_app(library).test_client()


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


def test_a_hidden_book_is_nowhere(shelf, sample, site):
    book = sample("herbal")
    cover = book["pages"][book["representative"][0]]["id"]
    urls = [f"/books/{book['id']}{tail}" for tail in ("", "/thumbnail.jpg", f"/pages/{cover}/crop.jpg")]
    shelf("hide", book["id"])
    assert {site.get(url).status_code for url in urls} == {404}
    assert site.get(f"/books/{sample('hours')['id']}/pages/{cover}/crop.jpg").status_code == 404
    assert book["id"] not in site.get("/").text + site.get("/?q=herbal").text
    shelf("release", book["id"])
    assert {site.get(url).status_code for url in urls} == {200}


def test_no_page_shows_a_local_path(shelf, sample, site, ingested_samples):
    for url in ("/", f"/books/{sample('herbal')['id']}"):
        assert str(ingested_samples.parent) not in site.get(url).text


def test_a_partly_scored_book_says_so(server, cli, site):
    url = server.book("text miniature")
    server.intercept = lambda request: Answer(404) if "text" in request.path else None
    cli("ingest", url, exits=1)
    assert "partly scored: 1 of 2" in site.get(f"/books/{cli.book()['id']}").text
