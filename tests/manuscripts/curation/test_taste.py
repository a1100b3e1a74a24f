import json

import pytest

from manuscripts.analysis.query_model import QueryModel
from manuscripts.lab.training.corpus import Corpus, read_books
from tests.support.meanings import picture_book


def current(cli, book):
    return next(one for one in cli.books() if one["id"] == book["id"])


def why(site, book, index):
    return site.open(f"/books/{book['id']}/pages/{book['pages'][index]['id']}").text


@pytest.mark.both_databases
def test_words_steer_the_choice_and_are_named_and_need_no_model_afterwards(cli, site, tmp_path, monkeypatch):
    book = picture_book(cli, tmp_path / "book", ["ships", "lion", "battle"])
    assert book["representative"][0] == 3
    cli("rank", "--prefer", "ships,owl", "--avoid", " battle ")
    monkeypatch.delattr(QueryModel, "encode")
    assert cli.book()["representative"] == [1, 2]
    assert "prefers “ships, owl”; the model sees “ships” here" in why(site, book, 1)
    assert "passed over for what it seems to show" in why(site, book, 3)
    cli("ingest", tmp_path / "book")
    cli("pin", book["id"], 4)
    assert cli.book()["representative"] == [3, 1, 2]
    cli("unpin", book["id"])
    cli("rank", "--prefer", "")
    assert cli.book()["representative"] == [2, 1]
    assert "both preferred and avoided" in cli("rank", "--prefer", "owl", "--avoid", "owl", exits=1).stderr


def test_a_book_whose_pictures_are_all_avoided_shows_a_page_of_text(cli, site, tmp_path):
    book = picture_book(cli, tmp_path / "book", ["battle"])
    cli("rank", "--avoid", "battle")
    assert cli.book()["representative"] == [0]
    cli("hide", book["id"], 1)
    assert cli.book()["representative"] == [1]


@pytest.mark.both_databases
def test_options_belong_to_a_collection_and_reach_the_books_that_join_it(cli, catalogue, tmp_path):
    picture_book(cli, tmp_path / "sea/first", ["ships", "lion"], tmp_path / "sea")
    cli("rank", "-k", 2)
    cli("rank", "--collection", "sea", "--prefer", "ships")
    later = picture_book(cli, tmp_path / "sea/later", ["ships", "lion", "map"], tmp_path / "sea")
    apart = picture_book(cli, tmp_path / "apart", ["ships", "lion", "map"])
    assert (current(cli, later)["representative"], current(cli, apart)["representative"]) == ([1, 3], [3, 2])
    (tmp_path / "sea/apart").symlink_to(tmp_path / "apart")
    cli("ingest", tmp_path / "sea")
    assert current(cli, apart)["representative"] == [1, 3]
    cli("rank", "--undo")
    last = picture_book(cli, tmp_path / "sea/last", ["ships"], tmp_path / "sea")
    assert {(book["selection"]["prefer"], book["selection"]["count"]) for book in [*cli.books(), last]} == {("", 2)}


def test_a_title_page_can_be_put_first_and_is_shown_whole(cli, site, catalogue, tmp_path):
    book = picture_book(cli, tmp_path / "book", ["lion", "map"])
    with catalogue.writing() as connection:
        for page in book["pages"][:2]:
            chance = 0.6 + page["index"] / 10
            connection.exec_driver_sql(
                "UPDATE analyses SET parts = json_set(parts, '$.title_page', ?) WHERE page_id = ?", (chance, page["id"])
            )
    cli("rank", "--cover", "title")
    assert (cli.book()["representative"], cli.book()["pages"][1]["crop"]) == ([1, 2], [0, 0, 1, 1])
    cli("exclude", book["id"], 2)
    assert cli.book()["representative"] == [0, 2]
    assert "title page, which this library puts first" in why(site, book, 0)


def test_the_learned_method_follows_picks_and_declines_without_good_ones(cli, site, tmp_path):
    books = [picture_book(cli, tmp_path / f"book {number}", ["owl", "ships", "map"]) for number in range(12)]
    for book in books[:9]:
        cli("pin", book["id"], 4)
    assert "too little to learn from: 9 books" in cli("rank", "--method", "learned", exits=1).stderr
    cli("pin", books[9]["id"], 4)
    assert "no better" in cli("rank", "--method", "learned", exits=1).stderr
    assert current(cli, books[11])["selection"]["method"] == "balanced"
    for book in books[:9]:
        cli("pin", book["id"], 2)
    cli("exclude", books[9]["id"], 4)
    cli("reject", books[10]["id"], 4)
    report = cli("rank", "--method", "learned").stderr
    assert "agrees with 11 of 11 picks (100%), and the default with 0 (0%)" in report
    assert current(cli, books[11])["representative"][0] == 1
    assert "learned from its librarians' choices" in why(site, books[11], 1)
    cli("rank", "--undo")
    assert current(cli, books[11])["representative"][0] == 3


def test_a_librarian_previews_before_anything_is_stored(cli, librarian, tmp_path):
    picture_book(cli, tmp_path / "book", ["ships", "lion"])
    cli("rank", cli.book()["id"], "-k", 1)
    assert "x will not do" in librarian.open("/staff/taste").press("Preview", count="x").text
    preview = librarian.open("/staff/taste").press("Preview", prefer="ships, <b>")
    assert "Of 1 book, 1 would change" in preview.text and "<b>" not in preview.html
    assert cli.book()["representative"] == [2]
    applied = preview.press("Apply")
    assert cli.book()["representative"] == [1]
    applied.press("Undo the last ranking")
    assert cli.book()["representative"] == [2]


def test_corrections_are_exported_as_a_corpus_without_what_is_hidden(cli, catalogue, tmp_path):
    book = picture_book(cli, tmp_path / "book", ["ships", "lion", "map", "owl"])["id"]
    picture_book(cli, tmp_path / "untouched", ["ships"])
    for decision in (
        ["redraw", book, 2, "0.2,0.2,0.8,0.7"],
        ["pin", book, 2],
        ["reject", book, 3],
        ["reject", book, 4],
    ):
        cli(*decision)
    cli("hide", book, 4)
    cli("export", "--format", "labels", "--out", tmp_path / "labels")
    [entries] = read_books(tmp_path / "labels")
    assert [(one.kind, one.pictures, one.best) for one in entries] == [
        ("text", (), False),
        ("picture", ((0.2, 0.2, 0.8, 0.7),), True),
        ("text", (), False),
    ]
    assert Corpus(entries).is_usable
    about = json.loads((tmp_path / "labels" / book / "book.json").read_text())
    assert [page["corrected"] for page in about["pages"]] == [False, True, True]
    cli("hide", book)
    cli("export", "--format", "labels", "--out", tmp_path / "labels")
    assert not (tmp_path / "labels" / book).exists()
