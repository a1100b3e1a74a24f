import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from manuscripts import open_library
from manuscripts.analysis.query_model import QueryModel
from manuscripts.selection.taste.meaning import least_match, shipped_vectors, vocabulary
from tests.support import meanings
from tests.support.meanings import depict, picture_book, picture_of
from tests.support.site import Site

pytestmark = pytest.mark.both_databases


@pytest.fixture
def books(cli, catalogue, tmp_path):
    voyages = picture_book(cli, tmp_path / "travel/voyages", ["ships", "map", "ships"], tmp_path / "travel")
    return voyages, picture_book(cli, tmp_path / "bestiary", ["lion", "ships"])


def ids(site, query, part="pictures"):
    return [one["id"] for one in site.get(f"/api/pictures?{query}").json[part]]


def test_the_site_the_command_and_python_find_the_same_pictures(books, site, cli):
    ships = {*books[0]["pictures"][::2], books[1]["pictures"][1]}
    found = site.get("/api/pictures?q=Ships").json
    assert ({one["id"] for one in found["pictures"]}, found["total"]) == (ships, 3)
    assert [one["score"] for one in found["pictures"]] == sorted(
        (one["score"] for one in found["pictures"]), reverse=True
    )
    assert [row["id"] for row in cli.json("search", "ships")] == ids(site, "q=ships")
    with open_library(cli.library) as library:
        assert [match.picture.id for match in library.search("ships").best] == ids(site, "q=ships")
    assert "0 books and 3 pictures" in site.open("/?q=ships").text


def test_a_subject_that_is_not_there_finds_nothing_and_weaker_matches_stand_apart(books, site, cli):
    assert ids(site, "q=helicopter") == ids(site, "q=%00%3F") == []
    assert "No picture of “ helicopter ” was found" in site.open("/pictures?q=helicopter").text
    assert "No picture was found" in cli("search", "helicopter").stderr
    faint = books[1]["pictures"][0]
    for clearly in (0.04, 0.06, 0.08, 0.1, 0.12):
        depict(cli, faint, picture_of("owl", clearly=clearly))
        if ids(site, "q=owl", "weaker"):
            break
    assert (ids(site, "q=owl"), ids(site, "q=owl", "weaker")) == ([], [faint])
    assert "Weaker matches" in site.open("/pictures?q=owl").text


def test_a_match_must_be_better_among_more_pictures():
    assert least_match(0.13, 300) <= 0.13 < least_match(0.13, 3000)


def test_filters_narrow_the_results_and_outlive_a_change_of_words(books, site, cli):
    voyages, bestiary = books
    cli("set-kind", voyages["id"], f"picture:{voyages['pictures'][0]}", "print")
    [collection] = cli.json("list", "--collections")
    assert set(ids(site, f"q=ships&collection={collection['id']}")) == set(voyages["pictures"][::2])
    assert (
        ids(site, f"q=ships&book={bestiary['id']}") == ids(site, "q=ships&book_words=best") == bestiary["pictures"][1:]
    )
    assert ids(site, "q=ships&type=print") == ids(site, "type=print") == voyages["pictures"][:1]
    assert ids(site, "q=ships&rights=open") == []
    [search_box, filters] = site.open(f"/pictures?q=ships&type=print&book={voyages['id']}").forms
    for form in (search_box, filters):
        assert form["fields"].items() >= {"q": "ships", "type": "print", "book": voyages["id"]}.items()


def test_pages_of_results_hold_each_picture_once(books, site, monkeypatch):
    every = ids(site, "q=ships")
    monkeypatch.setattr("manuscripts.library.patrons.feeds.RECORDS_PER_PAGE", 2)
    following = site.get("/api/pictures?q=ships").json["next"]
    assert ids(site, "q=ships") + ids(site, following.partition("?")[2]) == every
    assert site.get("/api/pictures?q=ships&page=3").status_code == 404


def test_alt_text_comes_first_by_whole_words_in_any_script(books, site, cli):
    lion = books[1]["pictures"][0]
    cli("alt-text", books[1]["id"], f"picture:{lion}", "Two SHIPS, a café and worshippers; 大きな船")
    assert site.get("/api/pictures?q=ships").json["pictures"][0].items() >= {"id": lion, "relation": "alt text"}.items()
    assert ids(site, "q=ship+cafe") == ids(site, "q=船") == [lion]
    assert ids(site, "q=hipper") == ids(site, "q=cafe+dragon") == []


@pytest.mark.parametrize("hiding", ["book", "page", "picture", "reject", "remove"])
def test_what_is_hidden_leaves_every_result_and_count_at_once(books, site, cli, hiding):
    book, [lion, ship] = books[1]["id"], books[1]["pictures"]
    assert "Lion (1)" in site.open("/subjects").text and ids(site, "q=lion") == [lion]
    cli("alt-text", book, 2, "a secret")
    cli(
        *{
            "book": ["hide", book],
            "page": ["hide", book, 2],
            "picture": ["hide", book, f"picture:{lion}"],
            "reject": ["reject", book, 2],
            "remove": ["remove", "--yes", book],
        }[hiding]
    )
    for query in ("q=lion", "q=secret", "subject=lion"):
        assert site.get(f"/api/pictures?{query}").json == {"total": 0, "next": None, "pictures": [], "weaker": []}
    assert "Lion" not in site.open("/subjects").text
    assert lion not in [
        one["id"] for one in site.get(f"/api/pictures/{books[0]['pictures'][0]}/similar").json["pictures"]
    ]
    assert site.get(f"/pictures/{ship}/beside/{lion}").status_code == 404


def test_the_subjects_are_those_that_the_library_has_and_need_no_model(books, site, monkeypatch):
    monkeypatch.delattr(QueryModel, "encode")
    screen = site.open("/subjects")
    assert all(words in screen.text for words in ("Ships (3)", "Map (1)", "Lion (1)", "a model\u2019s guesses"))
    assert "Dragon" not in screen.text
    assert len(ids(site, "subject=ships")) == 3
    assert site.get("/pictures?subject=handwriting").status_code == 404
    assert len(shipped_vectors()["subjects"]) == len(vocabulary().names)


def test_a_long_query_is_refused_but_still_finds_books(books, site):
    assert site.get(f"/api/pictures?q={'ships+' * 50}").status_code == 400
    assert "1 book" in site.open(f"/?q={'voyages+' * 30}").text


def test_the_shelf_waits_only_a_moment_for_the_model(books, site, monkeypatch):
    go_on = threading.Event()
    monkeypatch.setattr(QueryModel, "encode", staticmethod(lambda *query: go_on.wait(60) and meanings.encode(*query)))
    assert "The picture search is starting" in site.open("/?q=voyages").text
    go_on.set()
    assert len(ids(site, "q=ships")) == 3
    go_on.clear()
    with ThreadPoolExecutor(8) as pool:
        asked = [pool.submit(site.app.test_client().get, f"/api/pictures?q=word{number}") for number in range(8)]
        for words in ("voyages", "voyage", "voyag", "voya"):
            text = site.open(f"/?q={words}").text
            assert "1 book" in text and "Wait for the pictures" in text
        go_on.set()
    assert [one.result().status_code for one in asked] == [200] * 8


def test_without_the_models_files_the_site_works_and_says_what_is_missing(books, catalogue, cli, tmp_path, monkeypatch):
    cli("alt-text", books[1]["id"], 2, "a lion")
    monkeypatch.undo()
    site = Site(catalogue, trunk_dir=tmp_path / "no models")
    for path in ("/pictures?q=lion", "/?q=lion"):
        text = site.open(path).text
        assert "SigLIP 2 model are missing" in text and "1 picture" in text and "no models" not in text
    assert site.get("/api/pictures?q=lion").status_code == 503
    assert site.get(f"/pictures/{books[1]['pictures'][0]}/similar").status_code == 200
