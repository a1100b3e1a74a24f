"""One bad page or line harms only itself, and the ingest's page says what is going on."""

import pytest

from manuscripts.imaging import decoding as images
from manuscripts.ingest import page_fetcher
from tests.support.cli import causes, wait_for
from tests.support.documents import collection
from tests.support.leaves import leaf, number_of, publish
from tests.support.server import Answer
from tests.support.stand_in import StandInModel

CATALOGUE_PAGE = Answer(body=b'<html><script src="/js/altcha.min.js"></script><h1>Our catalogue</h1></html>')


def test_the_page_lists_every_failure_and_bad_line(trusting, server, cli):
    dead = [f"{server.url}/dead{number}" for number in range(15)]
    lines = [
        "Books for Monday",
        server.publish("/catalogue/12", CATALOGUE_PAGE),
        "\u3000" + publish(server, [1], "/a", label="Sound") + ",",
        publish(server, list(range(2, 14)), "/b", label="Damaged") + "\tMS 2",
        "www.example.org/forgot-the-scheme",
        server.publish("/collection", collection(*dead)),
        server.publish("/empty-collection", collection()),
    ]
    server.intercept = lambda request: Answer(404) if any(f"/leaf{n}." in request.path for n in range(3, 12)) else None
    address = trusting.send("/staff/", urls="\r\n".join(lines)).location
    with cli.process("worker"):
        wait_for(cli.idle)
        screen = trusting.open(address)
        for words in (
            *dead,
            "Line 1: expected one URL",
            "Line 5: expected one URL",
            "this is a web page",
            "lists no books",
        ):
            assert words in screen.text
        assert ", ".join(f"Page {number}" for number in range(2, 11)) + ": the server does not have it" in screen.text
        assert "2 books: 4 of 13 pages scored, 9 failed" in screen.text

        server.intercept = lambda request: None
        publish(server, [21], "/dead3", label="Back")
        screen.press("Retry what is unfinished")
        wait_for(cli.idle)
    assert "3 books: 14 of 14 pages scored" in trusting.open(address).text
    assert trusting.open(address).text.count(f"{server.url}/dead") == 15
    assert [one["label"] for one in cli.books()[0]["collections"]] == ["A collection"]


def test_pasted_rows_with_a_header_bring_their_catalogue_ties(trusting, server, cli):
    trusting.send("/staff/", urls=f"Shelfmark\tManifest URL\nMS 7\t{publish(server, [1])}\n")
    with cli.process("worker"):
        wait_for(cli.idle)
    assert cli.book()["shelfmark"] == "MS 7"


def test_a_pause_that_the_server_asks_for_is_explained_and_can_be_cancelled(trusting, server, cli):
    url = publish(server, [1, 2])
    server.intercept = lambda request: Answer(503, headers={"Retry-After": 1800}) if "/image/" in request.path else None
    address = trusting.send("/staff/", urls=url).location
    with cli.process("worker"):
        wait_for(lambda: "UTC , as the server asked" in trusting.open(address).text)
        cancelled = trusting.open(address).press("Cancel")
    assert "Waiting until" not in cancelled.text
    assert 'data-live="1"' in cancelled.html  # It goes on counting the pages that were on their way.


def test_a_private_address_on_the_site_names_the_setting_its_file_and_the_restart(librarian, server):
    said = librarian.open("/staff/").press("Add", urls=f"{publish(server, [1])}\nnonsense").text
    assert all(words in said for words in ("Line 1:", "allow_hosts", "settings.toml", "restart", "Line 2:"))
    assert "--allow-host" not in said


@pytest.mark.parametrize(
    ("place", "name", "cause"),
    [
        (images, "in_srgb", "not an image"),
        (page_fetcher, "reduced", "unexpected error"),
        (StandInModel, "analyse", "unexpected error"),
    ],
)
def test_an_unexpected_error_fails_only_its_page(cli, tmp_path, monkeypatch, place, name, cause):
    sound = getattr(place, name)

    def faulty(*arguments):
        result = sound(*arguments)
        if 2 in map(number_of, arguments[1] if name == "analyse" else [result]):
            raise ZeroDivisionError
        return result

    (tmp_path / "book").mkdir()
    for number in (1, 2, 3):
        leaf(number).save(tmp_path / "book" / f"{number}.png")
    monkeypatch.setattr(place, name, faulty)
    cli("ingest", tmp_path / "book", exits=1)
    cli("retry", exits=1)
    assert causes(cli.book()) == [None, cause, None]
    assert "Page 2: " in cli("status").stdout
