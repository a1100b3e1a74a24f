import pytest

pytestmark = pytest.mark.both_databases


def selections(cli):
    return [(book["representative"], book["selection"]) for book in cli.books()]


def test_a_dry_run_says_what_the_real_one_does_and_changes_nothing(shelf, tmp_path):
    before = shelf.books()
    *forecast, total = shelf("rank", "-k", 1, "--dry-run", "--sheet", tmp_path / "sheet.html").stdout.splitlines()
    assert shelf.books() == before
    assert f"{len(forecast)} would change" in total
    assert forecast == shelf("rank", "-k", 1).stdout.splitlines()[:-1] != []
    sheet = (tmp_path / "sheet.html").read_text("utf-8")
    shown = sum(len(book["representative"]) + 1 for book in before if len(book["representative"]) > 1)
    assert (sheet.count("<section"), sheet.count("data:image/jpeg")) == (len(forecast), shown)


def test_undo_steps_back_through_the_rankings_that_changed_something(shelf, sample):
    first = selections(shelf)
    shelf("rank", "-k", 1)
    second = selections(shelf)
    shelf("rank", sample("herbal")["id"], "-k", 2, "--method", "colour")
    shelf("rank")
    third = selections(shelf)
    shelf("rank", "--undo", "--dry-run")
    assert selections(shelf) == third != second
    for expected in (second, first):
        shelf("rank", "--undo")
        assert selections(shelf) == expected
    assert "no ranking to undo" in shelf("rank", "--undo", exits=1).stderr


def test_undo_keeps_later_decisions_and_can_be_limited_to_a_book(shelf, sample):
    book = sample("herbal")
    shelf("rank", "-k", 1)
    shelf("hide", book["id"], book["representative"][1] + 1)
    shelf("pin", book["id"], 1)
    shelf("rank", "--undo", book["id"])
    assert sample("herbal")["representative"] == [0, book["representative"][0], *book["representative"][2:]]
    assert sample("hours")["selection"]["count"] == 1
