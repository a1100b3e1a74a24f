"""Every book gets a provisional cover before any gets the rest of its pages."""

import re
import threading
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from manuscripts import open_library
from manuscripts.ingest.spread import SHORT, SPREAD, spread_of
from manuscripts.store.pages import UnfinishedPage
from tests.support.cli import wait_for
from tests.support.documents import collection
from tests.support.leaves import publish

BOOKS, LEAVES = "abc", list(range(1, 42))


@given(st.integers(0, 3000))
def test_a_spread_reaches_all_through_a_book_and_takes_both_sides(count):
    pages = [UnfinishedPage(number, None, 0, False, True, True) for number in range(count)]
    taken = [page.id for page in spread_of(pages, has_cover=False)]
    if count <= SHORT:
        assert len(taken) == count
    else:
        assert SPREAD * 2 // 3 <= len(set(taken)) == len(taken) <= SPREAD
        assert taken[0] < count / 8 and taken[-1] > count * 7 / 8 - 1
        assert min(Counter(number % 2 for number in taken).values()) >= 4
        assert spread_of(pages, has_cover=True) == []


def publish_all(server, books=BOOKS, leaves=LEAVES):
    return server.publish("/collection", collection(*(publish(server, leaves, f"/{one}", prefix=one) for one in books)))


def pages_asked_for(server):
    return [
        found.groups() for path in server.image_requests if (found := re.search(r"/image/(.)leaf(\d+).*/full/", path))
    ]


def stall_after(server, count):
    go_on = threading.Event()
    server.intercept = lambda request: None if len(pages_asked_for(server)) <= count else go_on.wait(60) and None
    return go_on


@pytest.mark.both_databases
def test_covers_come_first_are_marked_and_give_way_to_the_final_ones(cli, site, server):
    cli.settings("connections = 1")
    go_on = stall_after(server, len(BOOKS) * SPREAD)
    library = open_library(cli.library)  # The site's has read its settings already.
    ingest = threading.Thread(target=library.ingest, args=(publish_all(server),))
    ingest.start()
    try:
        wait_for(lambda: site.get("/").text.count("Provisional cover") == len(BOOKS))
        early = site.get("/api/books").json["books"]
        assert all(book["provisional"] and site.get(book["thumbnail_url"]).status_code == 200 for book in early)
        assert "Its cover is provisional" in site.open(early[0]["url"]).text
    finally:
        go_on.set()
        ingest.join()
        library.close()
    assert "rovisional" not in site.get("/").text
    assert [(book["provisional"], book["representative"][0]) for book in cli.books()] == [(False, len(LEAVES) - 1)] * 3
    first_asked = Counter(pages_asked_for(server))
    assert len(first_asked) == len(BOOKS) * len(LEAVES) and set(first_asked.values()) == {1}
    assert not any(book["awaiting_display_crop"] for book in cli.books())


def test_workers_too_give_every_book_a_cover_first(cli, server):
    cli("ingest", "--queue", publish_all(server, "ab", [2 * number for number in range(20)]))
    with cli.process("worker", "--connections", 1, "--interval", 0):
        wait_for(cli.idle)
    order = "".join(book for book, _ in dict.fromkeys(pages_asked_for(server)))
    assert re.fullmatch(r"(.)\1{7,11}(?!\1)(.)\2{7,11}\1+\2+", order) and len(order) == 40
    assert all(book["complete"] and not book["provisional"] for book in cli.books())
