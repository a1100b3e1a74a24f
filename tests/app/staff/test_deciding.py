"""A form means what its sender saw, and every message says what really happened."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from app.web.staff import sign_in
from manuscripts.domain.clock import now
from manuscripts.store.database.catalogue import Catalogue
from tests.support.cli import NAME, PASSWORD
from tests.support.leaves import public_leaves, publish
from tests.support.site import Site

pytestmark = pytest.mark.both_databases

LEAVES = [15, 13, 11, 9, 7, 5, 3, 2]  # Pages 1 to 7 are pictures, the best first.


@pytest.fixture
def book(server, cli, catalogue):
    cli("ingest", publish(server, LEAVES))
    cli("rank", "--variety", 0)
    return cli.book()


@pytest.fixture
def colleague(cli, catalogue):
    cli.add_account("colleague")
    return Site(catalogue).sign_in("colleague")


def home(book):
    return f"/staff/books/{book['id']}"


def editor(book, page):
    return f"{home(book)}/pages/{book['pages'][page - 1]['id']}"


def chosen(cli):
    return [index + 1 for index in cli.book()["representative"]]


@pytest.mark.parametrize(
    ("screen", "button", "typed"),
    [
        (home, "Earlier", {}),
        (lambda book: editor(book, 8), "Add to the chosen", {}),
        (lambda book: editor(book, 1), "Save", {"alt_text": "My words"}),
        (lambda book: "/staff/review", "Pin the selected cover", {}),
    ],
)
def test_a_stale_form_is_refused_with_the_change_shown(cli, book, librarian, colleague, screen, button, typed):
    opened = librarian.open(screen(book))
    colleague.open(editor(book, 6)).press("Pin as the cover")
    colleague.open(editor(book, 2)).press("Exclude")
    before, answer = cli.book(), opened.press(button, **typed)
    assert "Nothing was saved" in answer.text
    assert "Pinned Page 6 as the cover, by colleague. Excluded Page 2, by colleague" in answer.text
    assert cli.book() == before
    if typed:
        answer.press("Save")
        assert cli.book()["pages"][0]["alt_text"] == "My words"


def test_a_refused_editor_keeps_what_was_typed_and_takes_the_colleagues_other_changes(cli, book, librarian, colleague):
    opened = librarian.open(editor(book, 1))
    colleague.open(editor(book, 1)).press("Save", alt_text="Their words")
    opened.press("Save", left="20").press("Save")
    page = cli.book()["pages"][0]
    assert (page["alt_text"], page["crop"][0]) == ("Their words", 0.2)


def test_a_ranking_or_an_undoing_makes_a_form_stale_but_hiding_never_waits(cli, book, librarian):
    cli("exclude", book["id"], 7)
    opened = librarian.open(home(book))
    cli("rank", "-k", 2)
    assert "Other pages are chosen now" in opened.press("Later").text
    cli("undo", 1)
    assert "Excluded Page 7, undone by" in opened.press("Pin").text
    assert "Hid the book" in opened.press("Hide the book").text


@pytest.mark.parametrize(
    ("before", "screen", "button"),
    [
        ([], lambda book: "/staff/review", "Pin the selected cover"),
        ([], home, "Hide the book"),
        (["hide"], home, "Release to patrons"),
        (["hide", 3], lambda book: editor(book, 3), "Show the page"),
        ([], home, "Later"),
    ],
)
def test_a_form_sent_twice_is_one_decision_that_one_undo_takes_back(cli, book, librarian, before, screen, button):
    if before:
        cli(before[0], book["id"], *before[1:])
    state, opened = cli.book() | {"awaiting_display_crop": None}, librarian.open(screen(book))
    opened.press(button)
    answer = opened.press(button)
    assert len(cli.json("log")) == 1 + bool(before)
    assert "Undone." in answer.press("Undo").text
    assert cli.book() | {"awaiting_display_crop": None} == state


def test_a_command_that_changes_nothing_says_so(cli, book):
    for command in (
        ["pin", 2],
        ["hide", 3],
        ["alt-text", 1, "A"],
        ["redraw", 1, "0,0,.5,.5"],
        ["uncrop"],
        ["hide"],
        ["release"],
    ):
        cli(command[0], book["id"], *command[1:])
        assert "already so" in cli(command[0], book["id"], *command[1:]).stdout
    cli("pin", book["id"], 4)
    said = cli("undo", 1).stdout
    assert ("changes nothing" in said, "the cover is Page 4" in said) == (True, True)


@pytest.mark.parametrize(
    ("made", "reversed_by"),
    [(["pin", 6], ["unpin"]), (["reorder", 6, 7], ["reorder", "--reset"]), (["exclude", 1], ["include", 1])],
)
def test_undoing_a_ranking_selects_with_todays_decisions(cli, book, made, reversed_by):
    cli(made[0], book["id"], *made[1:])
    cli("rank", "-k", 1)
    cli(reversed_by[0], book["id"], *reversed_by[1:])
    cli("rank", "--undo")
    assert chosen(cli) == [1, 2, 3, 4, 5]


def test_moving_other_pages_does_not_fix_the_cover(cli, book, librarian):
    cli("pin", book["id"], 6)
    librarian.open(home(book)).press("Later", 2)
    assert cli.json("log")[0]["decision"] == "Ordered the pages after the cover: Page 1, Page 3, Page 2, Page 4"
    assert "the cover is Page 1" in cli("undo", 1).stdout
    assert (chosen(cli), cli.book()["reviewed"]) == ([1, 3, 2, 4, 5], False)
    librarian.open(home(book)).press("Later").press("Later", 1)
    assert (chosen(cli), cli.book()["reviewed"]) == ([3, 2, 1, 4, 5], True)


def test_any_button_of_the_editor_saves_all_and_one_undo_takes_all_back(cli, book, librarian):
    answer = librarian.open(editor(book, 6)).press("Pin as the cover", left="20", alt_text="A hare")
    page = cli.book()["pages"][5]
    assert (page["pinned"], page["crop"], page["alt_text"]) == (True, [0.2, 0.1, 0.9, 0.6], "A hare")
    answer.press("Undo")
    assert cli.book() == book
    refused = librarian.open(editor(book, 6)).press("Save", left="95", alt_text="A hound")
    assert ("within the page" in refused.text, "A hound" in refused.text, cli.book()) == (True, True, book)


@pytest.mark.parametrize("signed_in_again", [False, True])
def test_what_was_typed_outlives_the_session(cli, book, librarian, signed_in_again):
    opened = librarian.open(editor(book, 1))
    librarian.send("/staff/sign-out")
    if signed_in_again:
        librarian.sign_in()
    screen = opened.press("Save", alt_text="A <hare> & a hound")
    if not signed_in_again:
        screen = screen.press("Sign in", name=NAME, password="mistyped").press("Sign in", name=NAME, password=PASSWORD)
    assert cli.json("log") == []
    screen.press("Send it now")
    assert cli.book()["pages"][0]["alt_text"] == "A <hare> & a hound"


def test_a_session_ends_twelve_hours_after_signing_in(book, librarian, monkeypatch):
    for hours, status in ((11, 200), (13, 303)):
        monkeypatch.setattr(sign_in, "now", lambda hours=hours: now() + timedelta(hours=hours))
        librarian.decide(book, "uncrop")
        assert librarian.get("/staff/").status_code == status


def test_a_page_has_one_name_and_its_number_is_the_one_that_commands_take(server, cli, site, librarian):
    cli("ingest", publish(server, [1, 2, 3], labels=["2", "3", "f. 2r"]))
    book = cli.book()
    name = "Page 2 (numbered 3)"
    assert name in site.open(f"/books/{book['id']}").text
    assert f"Hid {name}." in cli("hide", book["id"], 2).stdout
    assert all(f"Hid {name}" in text for text in (cli("log").stdout, librarian.open("/staff/log").text))
    assert "Pinned f. 2r as the cover" in cli("pin", book["id"], 3).stdout


@pytest.mark.parametrize("fate", ["is hidden", "is no longer in the source"])
def test_a_book_whose_pin_cannot_be_kept_is_back_in_the_queue(server, cli, book, librarian, fate):
    cli("pin", book["id"], 6)
    assert cli.json("review") == []
    cli("hide", book["id"], 6) if fate == "is hidden" else cli("ingest", publish(server, LEAVES[:5]))
    [waiting] = cli.json("review")
    assert (fate in waiting["notice"], cli.book()["reviewed"]) == (True, False)
    assert fate in librarian.open("/staff/review").text
    assert "pinned cover" not in librarian.open(home(book)).text


def test_a_held_book_is_published_only_by_a_button_that_says_so(server, cli, site, librarian):
    cli.settings("hold_for_review = true")
    cli("ingest", publish(server, LEAVES))
    book = cli.book()
    librarian.open(editor(book, 8)).press("Add to the chosen")
    answer = librarian.open(home(book)).press("Later")
    assert ("hidden until its cover is reviewed" in answer.text, public_leaves(site, book["id"])) == (True, None)
    assert "The book is public" in answer.press("Pin and publish").text
    assert public_leaves(site, book["id"]) == LEAVES


def test_a_pin_keeps_what_there_was_to_choose_from(cli, book, librarian):
    cli("exclude", book["id"], 1)
    ids = [page["id"] for page in book["pages"]]
    librarian.open("/staff/review").press("Pin the selected cover", page=ids[6])
    kept = cli.json("log")[0]["context"]
    assert [candidate["page_id"] for candidate in kept["candidates"]] == ids[1:]
    assert (kept["pinned"]["page_id"], kept["automatic_cover"]["page_id"]) == (ids[6], ids[1])
    assert kept["model_version"] == book["pages"][6]["model_version"]


def test_an_excluded_page_is_no_longer_marked_and_the_reason_is_true(cli, book, site):
    def why(page):
        return site.open(f"/books/{book['id']}/pages/{book['pages'][page - 1]['id']}").text

    cli("exclude", book["id"], 1)
    assert "a librarian has set aside the model's first choice" in why(2)
    assert site.get(f"/books/{book['id']}").text.count('<rect class="picture"') == 6
    assert "annotations" not in site.get(f"/books/{book['id']}/manifest.json").json["items"][0]
    for page in range(2, 8):
        cli("exclude", book["id"], page)
    assert "set aside" in why(8)
    cli("alt-text", book["id"], 8, "Twelve lines of script")
    assert "Twelve lines of script" in site.get(f"/books/{book['id']}/manifest.json").text


def test_of_two_curators_at_one_moment_one_decides_and_the_other_is_told(cli, book, catalogue):
    cli.add_account()
    cli.add_account("colleague")
    other = Catalogue(catalogue.folder, url=catalogue.url)  # as a second server would
    desks, together = [Site(catalogue).sign_in(), Site(other).sign_in("colleague")], threading.Barrier(2)

    def pin(desk, page):
        opened = desk.open(editor(book, page))
        together.wait(30)
        return "Nothing was saved" in opened.press("Pin as the cover").text

    with ThreadPoolExecutor(2) as threads:
        for turn, pages in enumerate([(2, 3), (4, 5), (6, 7)] * 2, 1):
            refused = list(threads.map(pin, desks, pages))
            assert sorted(refused) == [False, True]
            assert (chosen(cli)[0], len(cli.json("log"))) == (pages[refused.index(False)], turn)
    other.close()
