"""A hidden leaf stays hidden when its source changes, and the librarian is told what is withheld on its account."""

import re

import pytest

from tests.support.leaves import leaf, linked_leaves, number_of, public_leaves, publish
from tests.support.server import Answer

pytestmark = pytest.mark.both_databases

LEAVES = [1, 2, 3, 4, 9, 6]


def hiding(cli, url, page):
    cli("ingest", url)
    cli("hide", book_id := cli.book()["id"], page)
    return book_id


def test_after_a_relink_no_page_shows_before_the_hidden_one_is_found(server, start_server, cli, site):
    book_id, new, seen = hiding(cli, publish(server, LEAVES), 5), start_server(), set()
    new.intercept = lambda request: seen.update(linked_leaves(site, new, book_id))
    cli("relink", book_id, publish(new, [7, *LEAVES], by_position=True))
    assert 9 not in seen
    assert public_leaves(site, book_id) == [7, 1, 2, 3, 4, 6]
    assert cli.json("status")["withheld"] == []


def test_while_a_hidden_page_is_unaccounted_for_the_new_pages_are_withheld(server, cli, site, librarian):
    book_id = hiding(cli, publish(server, LEAVES), 5)
    rescanned = publish(server, LEAVES, "/new", prefix="new", photographs={9: 1})
    assert "6 pages withheld" in cli("relink", book_id, rescanned).stdout
    assert public_leaves(site, book_id) == []
    for screen in (cli("status").stdout, librarian.open("/staff/").text):
        assert "6 pages withheld: a hidden page (labelled '5') is unaccounted for" in screen
    missing = re.search(r'src="([^"]+)" alt="The hidden page', librarian.get(f"/staff/books/{book_id}").text)[1]
    assert number_of(librarian.get(missing).data) == 9
    assert site.get(missing.removeprefix("/staff")).status_code == 404

    cli("hide", book_id, 5)
    after = librarian.open(f"/staff/books/{book_id}").press("Show the withheld pages")
    assert "Showed 5 withheld pages" in after.text
    assert public_leaves(site, book_id) == [1, 2, 3, 4, 6]
    after.press("Undo")
    assert public_leaves(site, book_id) == []
    cli("release", book_id, 2)
    assert public_leaves(site, book_id) == [2]


def test_pages_that_come_after_the_librarian_looked_are_not_let_out(server, cli, site, librarian):
    book_id = hiding(cli, publish(server, LEAVES), 5)
    cli("ingest", publish(server, [1, 2, 7]))
    screen = librarian.open(f"/staff/books/{book_id}")
    cli("ingest", publish(server, [1, 2, 7, 9], photographs={9: 1}))
    assert "Other pages are withheld now" in screen.press("Show the withheld pages").text
    assert public_leaves(site, book_id) == [1, 2]


@pytest.mark.parametrize("changed", [[7, *LEAVES], [1, 2, 3, 4, 7, 9, 6], LEAVES[1:], [1, 2, 3, 9, 4, 6]])
def test_decisions_follow_their_leaves_when_addresses_shift(server, cli, site, changed):
    book_id = hiding(cli, publish(server, LEAVES, by_position=True), 5)
    cli("pin", book_id, 3)
    cli("ingest", publish(server, changed, by_position=True))
    shown = [number for number in changed if number != 9]
    assert (public_leaves(site, book_id), linked_leaves(site, server, book_id)) == (shown, sorted(shown))
    assert number_of(site.get(f"/books/{book_id}/thumbnail.jpg").data) == 3


def test_a_shift_is_found_in_a_book_without_decisions_and_a_sample_is_enough_without_one(server, cli, site):
    leaves = list(range(2, 60, 2))
    cli("ingest", publish(server, leaves, by_position=True))
    asked = len(server.image_requests)
    assert "1 page scored, 29 unchanged" in cli("ingest", publish(server, [*leaves, 60], by_position=True)).stdout
    assert len(server.image_requests) - asked == 5
    cli("ingest", publish(server, shifted := [*leaves[:20], 1, *leaves[20:], 60], by_position=True))
    assert public_leaves(site, cli.book()["id"]) == shifted


def test_a_changed_book_is_withheld_until_its_hidden_page_can_be_checked(server, cli, site):
    book_id = hiding(cli, publish(server, LEAVES, by_position=True), 5)
    server.intercept = lambda request: Answer(404) if "/place5/" in request.path else None
    cli("ingest", publish(server, [*LEAVES, 7], by_position=True), exits=1)
    assert public_leaves(site, book_id) == []
    assert "not yet fetched and compared" in cli("status").stdout
    server.intercept = lambda request: None
    cli("retry")
    assert public_leaves(site, book_id) == [1, 2, 3, 4, 6, 7]
    assert cli.json("status")["failures"] == []


def test_a_holder_that_refuses_the_hidden_page_of_an_unchanged_book_costs_nothing(server, cli, site):
    book_id = hiding(cli, url := publish(server, LEAVES), 5)
    server.intercept = lambda request: Answer(403) if "/leaf9" in request.path else None
    cli("ingest", url)
    assert public_leaves(site, book_id) == [1, 2, 3, 4, 6]


def test_a_crop_or_a_late_page_fetched_after_an_unread_shift_is_not_the_hidden_leaf(server, cli, site):
    server.intercept = lambda request: Answer(404) if "/place7/" in request.path else None
    cli("ingest", publish(server, [*LEAVES, 8], by_position=True), exits=1)
    cli("hide", book_id := cli.book()["id"], 5)
    cli("pin", book_id, 6)
    server.intercept = lambda request: None
    server.images |= {"place6": leaf(9), "place7": leaf(9)}
    cli("retry")
    assert 9 not in public_leaves(site, book_id)
    assert number_of(site.get(f"/books/{book_id}/thumbnail.jpg").data) != 9


def test_a_page_hidden_before_it_had_an_image_cannot_be_followed(server, cli, site):
    cli("ingest", "--queue", publish(server, LEAVES, by_position=True))
    cli("hide", book_id := cli.book()["id"], 5)
    cli("ingest", publish(server, [7, *LEAVES], by_position=True))
    assert public_leaves(site, book_id) == []
    cli("hide", book_id, 6)
    cli("release", book_id, "--withheld")
    assert public_leaves(site, book_id) == [7, 1, 2, 3, 6]


def test_a_second_copy_of_a_hidden_file_is_withheld(cli, site, tmp_path):
    (folder := tmp_path / "book").mkdir()
    for number in (1, 2):
        leaf(number).save(folder / f"{number}.png")
    book_id = hiding(cli, folder, 1)
    leaf(1).save(folder / "3.jpg")
    leaf(4).save(folder / "4.jpg")
    cli("ingest", folder)
    assert public_leaves(site, book_id) == [2, 4]
    assert "one by one" in cli("release", book_id, "--withheld", exits=1).stderr


def test_no_link_leads_to_the_holders_manifest_while_a_page_is_hidden(server, cli, site):
    url = f"{server.url}/book"
    links = {"homepage": [{"id": f"{server.url}/viewer/12"}], "metadata": [{"label": "IIIF", "value": url}]}
    book_id = hiding(cli, publish(server, LEAVES, **links), 5)

    def said():
        screens = (
            site.get(path).text
            for path in (f"/books/{book_id}", f"/books/{book_id}/manifest.json", f"/api/books/{book_id}")
        )
        return [url in text or "/viewer/" in text for text in (*screens, cli("export", "--format", "csv").stdout)]

    assert said() == [False] * 4
    cli("release", book_id, 5)
    assert said() == [True] * 4
