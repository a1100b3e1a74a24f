"""The site under load: its lines, and the documents that it keeps."""

import gzip
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.web import create_app, lines
from app.web.feeds import iiif
from app.web.second_site import SecondSite
from manuscripts import open_library
from tests.support.cli import wait_for
from tests.support.leaves import publish


@pytest.fixture
def built(monkeypatch):
    """The names of the documents that the site has built."""
    names = []
    for name in ("iiif_manifest", "iiif_collection"):
        build = getattr(iiif, name)
        monkeypatch.setattr(iiif, name, lambda *given, name=name, build=build: names.append(name) or build(*given))
    return names


@pytest.fixture
def book(cli, site, server):
    cli("ingest", publish(server, [1, 2, 3], "/one"), publish(server, [5, 6], "/other"))
    return next(book["id"] for book in cli.books() if len(book["pages"]) == 3)


@pytest.mark.both_databases
def test_a_document_is_built_once_for_each_change_and_never_for_a_304(cli, site, book, built):
    urls = f"/books/{book}/manifest.json", "/collection.json"
    first = [site.get(url) for url in urls]
    for url, reply in zip(urls, first, strict=True):
        assert gzip.decompress(site.get(url, headers={"Accept-Encoding": "gzip"}).data) == reply.data
    site.app.extensions["documents"].clear()
    for url, reply in zip(urls, first, strict=True):
        again = site.get(url, headers={"If-None-Match": reply.headers["ETag"]})
        assert (again.status_code, again.headers["Access-Control-Allow-Origin"]) == (304, "*")
    assert built == ["iiif_manifest", "iiif_collection"]


@pytest.mark.both_databases
def test_no_kept_document_outlives_a_change(cli, site, server, book):
    urls = f"/books/{book}/manifest.json", "/collection.json", "/collections/1/collection.json", "/sitemap.xml"
    for change in (
        ("hide", book, 2),
        ("alt-text", book, 1, "A lion"),
        ("edit", book, "--title", "Herbal", "--credit", "Ours"),
        ("add-collection", "Herbals", book),
        ("edit-collection", "Herbals", "--summary", "Plants"),
        ("edit-collection", "Herbals", "--name", "Flowers"),
        ("rank", "-k", 1),
        ("undo", 1),
        ("ingest", publish(server, [1, 2, 3, 7], "/one")),
        ("hide", book),
        ("release", book),
        ("remove", "--yes", book),
    ):
        before = [site.get(url) for url in urls]
        cli(*change)
        after = [
            site.get(url, headers={"If-None-Match": old.headers.get("ETag", "")})
            for url, old in zip(urls, before, strict=True)
        ]
        kept = [old.text if new.status_code == 304 else new.text for old, new in zip(before, after, strict=True)]
        site.app.extensions["documents"].clear()
        assert kept == [site.get(url).text for url in urls], change


def test_costly_requests_wait_in_a_bounded_line_and_the_shelf_does_not(site, book, monkeypatch):
    go_on, build, extra = threading.Event(), iiif.iiif_manifest, 5
    monkeypatch.setattr(iiif, "iiif_manifest", lambda *given: go_on.wait(60) and build(*given))
    url, count = f"/books/{book}/manifest.json", 1 + lines.MOST_WAITING + extra
    with ThreadPoolExecutor(count) as pool:
        asked = [pool.submit(site.app.test_client().get, url) for _ in range(count)]
        wait_for(lambda: sum(one.done() for one in asked) == extra)
        refused = {(one.result().status_code, one.result().headers["Retry-After"]) for one in asked if one.done()}
        served = {site.get(path).status_code for path in ("/", f"/books/{book}", f"/books/{book}/thumbnail.jpg")}
        go_on.set()
    assert (refused, served) == ({(503, "2")}, {200})
    assert sum(one.result().status_code == 200 for one in asked) == count - extra


def test_one_that_waits_too_long_is_refused_and_no_turn_is_lost(site, book, monkeypatch):
    monkeypatch.setattr(lines, "PATIENCE_SECONDS", 0.01)
    with site.app.extensions["lines"]["lists"].turn():
        assert {site.get("/api/books").status_code for _ in range(lines.MOST_WAITING + 1)} == {503}
    assert [site.get(path).status_code for path in ("/api/books/none", "/api/books?q=a&q=b", "/api/books")] == [
        404,
        400,
        200,
    ]


@pytest.fixture
def second_site(cli, book, monkeypatch):
    monkeypatch.setattr(lines, "LONG_BOOK", 2)
    with open_library(cli.library, base_url="https://example.org/books") as library:
        second = SecondSite(create_app, library)
        yield library, second
        second.process.shutdown()


@pytest.mark.both_databases
def test_the_second_site_answers_for_documents_and_long_books_as_the_first_would(cli, book, second_site, monkeypatch):
    library, second = second_site
    site, picture = create_app(library), next(library.pictures(library.book(book)))
    paths = [f"/books/{book}{rest}" for rest in ("", "/manifest.json", f"/pages/{picture.page_id}")]
    paths += [f"/pictures/{picture.id}", f"/api/books/{book}", "/collection.json", "/sitemap.xml"]

    def replies():
        found = [site.test_client().get(f"/books{path}") for path in paths]
        return [(one.status_code, one.data, {**one.headers, "Date": None}) for one in found]

    alone = replies()
    site.extensions["second site"] = second
    site.extensions.pop("documents")
    for name in (*lines.READ_A_WHOLE_BOOK, "feeds.api.book"):
        monkeypatch.setitem(site.view_functions, name, lambda **_: ("not public", 404))
    assert replies() == alone and {status for status, _, _ in alone} == {200}
    assert "documents" not in site.extensions
    cli("hide", book)
    assert not any(status == 200 and book.encode() in data for status, data, _ in replies())


def test_a_second_site_that_is_killed_starts_again(second_site):
    library, second = second_site
    site = create_app(library)
    site.extensions["second site"] = second
    os.kill(second.process.submit(os.getpid).result(), signal.SIGKILL)
    assert [site.test_client().get("/books/collection.json").status_code for _ in range(2)] == [503, 200]


def test_every_line_is_for_views_that_exist(site):
    views = {*site.app.view_functions, *site.app.blueprints}
    assert {*lines.LINES, *lines.ASK_THE_MODEL_FOR_WORDS, *lines.READ_A_WHOLE_BOOK} <= views
