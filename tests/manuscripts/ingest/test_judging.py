"""The judge's place in an ingest."""

import pytest

from manuscripts import open_library
from manuscripts.ingest.judging_queue import SHORTLIST
from tests.support.leaves import number_of, publish
from tests.support.stand_in import StandInModel

pytestmark = pytest.mark.both_databases


def watched(monkeypatch, before):
    judge = StandInModel.judge
    monkeypatch.setattr(
        StandInModel, "judge", lambda self, image, analysis: before(number_of(image)) or judge(self, image, analysis)
    )


def test_the_most_promising_pages_go_first_and_the_cover_does_not_wait_for_the_rest(cli, server, monkeypatch):
    leaves, order, covers = list(range(1, 30, 2)), [], []
    with open_library(cli.library) as library:

        def note(number):
            order.append(number)
            covers.extend(crop.picture_id for book in library.books() for crop in library.representative(book)[:1])

        watched(monkeypatch, note)
        library.ingest(publish(server, leaves))
    assert (order[:SHORTLIST], sorted(order)) == (leaves[::-1][:SHORTLIST], leaves)
    assert covers[-1] == cli.book()["pages"][-1]["picture_id"] is not None


def test_a_page_that_the_judge_cannot_take_fails_alone_and_is_tried_again(cli, server, monkeypatch):
    with monkeypatch.context() as faulty:
        watched(faulty, lambda number: 1 / (number - 3) and None)
        cli("ingest", publish(server, [1, 3, 5]), exits=1)
    assert [len(page["pictures"]) for page in cli.book()["pages"]] == [1, 0, 1]
    cli("retry")
    assert [(len(page["pictures"]), page["failure"]) for page in cli.book()["pages"]] == [(1, None)] * 3


def test_a_book_with_only_initials_shows_them_in_its_glimpses(cli, site, server):
    cli("ingest", server.book("initial initial-2 text"))
    book = cli.book()
    cover, glimpse = (book["pages"][index] for index in book["representative"])
    assert (cover["crop"], glimpse["crop"]) == ([0, 0, 1, 1], glimpse["pictures"][0]["box"])
    record = site.get(f"/api/books/{book['id']}").json
    assert record["representative"][1]["crop"] == record["pages"][glimpse["index"]]["crop"] == glimpse["crop"]
