import shutil

import pytest

from tests.support.cli import chosen_labels
from tests.support.pages import drawn, write_book
from tests.support.server import Answer

pytestmark = pytest.mark.both_databases

PAGES = "text miniature plant diagram"


@pytest.fixture
def curated(server, cli):
    """A book whose text page is pinned and whose miniature is excluded."""
    cli("ingest", server.book(PAGES))
    book_id = cli.book()["id"]
    cli("pin", book_id, 1)
    cli("exclude", book_id, 2)
    cli("retry")
    return cli.book()


def flagged(book, flag):
    return [page["index"] for page in book["pages"] if page[flag]]


def test_analyses_and_decisions_follow_their_pages(server, cli, curated):
    asked = len(server.page_requests)
    assert "1 page scored, 3 unchanged" in cli("ingest", server.book("binding plant miniature text")).stdout
    new_and_rechecked = [f"/image/{name}/full/365,/0/default.jpg" for name in ("binding", "miniature", "plant", "text")]
    assert sorted(server.page_requests[asked:]) == new_and_rechecked
    book = cli.book()
    assert chosen_labels(book) == ["text", "plant"]
    assert (flagged(book, "pinned"), flagged(book, "excluded")) == ([3], [2])
    before = {page["label"]: (page["id"], page["score"]) for page in curated["pages"]}
    assert all((page["id"], page["score"]) == before[page["label"]] for page in book["pages"][1:])


def test_a_decision_waits_for_a_page_that_left_and_does_not_pass_to_a_stranger(server, cli, curated):
    cli("ingest", server.book("text-2 miniature-2 plant"))
    book = cli.book()
    assert flagged(book, "pinned") == flagged(book, "excluded") == []
    assert "'text' has left the source" in cli("show", book["id"]).stdout
    cli("ingest", server.book(PAGES))
    assert cli.book() == curated


def test_relink_keeps_the_id_and_finds_the_decided_pages_by_their_look(start_server, cli, curated):
    new = start_server(version=2)
    names = {"p1": "text-2", "p2": "text", "p3": "miniature-2", "p4": "miniature"}
    new.images |= {label: drawn(name).image.resize((700, 980)) for label, name in names.items()}
    url = new.book("p1 p2 p3 p4")
    cli("relink", curated["id"], url)
    book = cli.book()
    assert (book["id"], book["source"], chosen_labels(book)) == (curated["id"], url, ["p2", "p3"])
    assert (flagged(book, "pinned"), flagged(book, "excluded")) == ([1], [3])
    assert book["pages"][1]["id"] == curated["pages"][0]["id"]
    assert "0 pages scored, 4 unchanged" in cli("ingest", url).stdout


def test_relink_changes_nothing_if_the_new_source_is_unfit(start_server, server, cli, curated):
    new = start_server()
    url = new.book(PAGES)
    new.intercept = lambda request: None if request.path == "/manifest.json" else Answer(403)
    for unfit in (url, f"{new.url}/missing"):
        assert "unchanged" in cli("relink", curated["id"], unfit, exits=1).stderr
    assert cli.book() == curated
    other = server.book("text", "/other", label="Other")
    cli("ingest", other)
    assert "already the source" in cli("relink", curated["id"], other, exits=1).stderr


def test_files_may_be_renamed_saved_again_or_moved(cli, tmp_path):
    folder = write_book(tmp_path / "book", "text miniature")
    cli("ingest", folder)
    book_id = cli.book()["id"]
    cli("pin", book_id, 1)
    (folder / "1.jpg").rename(folder / "9.jpg")
    assert "0 pages scored" in cli("ingest", folder).stdout
    (folder / "9.jpg").unlink()
    drawn("text").image.save(folder / "cover.png")
    cli("ingest", folder)
    assert chosen_labels(cli.book())[0] == "cover"

    moved = shutil.move(folder, tmp_path / "moved")
    folder.mkdir()  # as an unmounted disk leaves it
    cli("ingest", folder, exits=1)
    assert len(cli.book()["pages"]) == 2
    assert "0 pages scored, 2 unchanged" in cli("relink", book_id, moved).stdout
    assert cli.json("status")["failures"] == []


def test_decisions_follow_pages_that_another_network_reads_among_many_alike(cli, tmp_path):
    names = [f"text-{number}" for number in range(1, 61)]
    folder = write_book(tmp_path / "book", " ".join(names))
    cli("ingest", folder, "--pace", "thorough")
    before = cli.book()
    for number in range(1, 9):
        cli("exclude", before["id"], number)
    for number, name in enumerate(names, 1):
        (folder / f"{number}.jpg").unlink()
        drawn(name).image.save(folder / f"leaf-{number}.jpg", quality=70)
    cli("ingest", folder)
    assert [page["id"] for page in cli.book()["pages"][:8]] == [page["id"] for page in before["pages"][:8]]


def test_a_decision_never_passes_to_a_page_that_was_already_there(server, cli):
    server.images["copy"] = drawn("miniature").image
    cli("ingest", server.book("miniature copy"))
    cli("exclude", cli.book()["id"], 1)
    cli("ingest", server.book("copy"))
    assert chosen_labels(cli.book()) == ["copy"]
