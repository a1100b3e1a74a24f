"""One book has one record, whatever it comes by. Two books have two."""

import json
import shutil

import pytest

from tests.support.documents import collection
from tests.support.leaves import leaf, public_leaves, publish
from tests.support.server import Answer

pytestmark = pytest.mark.both_databases

LEAVES = [1, 2, 3, 4, 5]
REVISIONS = {
    "credit": (LEAVES, "A book"),
    "reordered": (LEAVES[::-1], "A book"),
    "page dropped": (LEAVES[1:], "A book"),
    "title and page": (LEAVES[1:], "A corrected title"),
}


def credited(name):
    return {"requiredStatement": {"label": "Credit", "value": name}}


def write_leaves(folder, numbers):
    folder.mkdir(parents=True)
    for number in numbers:
        leaf(number).save(folder / f"{number}.png")
    return folder


@pytest.mark.parametrize("upload_first", [False, True])
@pytest.mark.parametrize("revision", REVISIONS)
def test_the_latest_reading_updates_the_book(server, cli, trusting, revision, upload_first):
    leaves, label = REVISIONS[revision]
    ways = [lambda: cli("ingest", f"{server.url}/book"), lambda: trusting.upload(server.documents["/book"])]
    url = publish(server, LEAVES, **credited("Old"))
    ways[upload_first]()
    cli("hide", book_id := cli.book()["id"])
    publish(server, leaves, label=label, **credited("New"))
    ways[not upload_first]()
    book = cli.book()
    assert (book["id"], book["label"], book["hidden"], len(book["pages"])) == (book_id, label, True, len(leaves))
    assert (book["required_statement"]["value"], book["source"], len(book["sources"])) == ("New", url, 2)


def test_an_upload_with_new_image_addresses_is_the_book_at_its_id(server, cli, trusting):
    cli("ingest", publish(server, LEAVES))
    document = json.dumps(server.documents["/book"]).replace("/image/", "/moved/")
    trusting.upload(json.loads(document))
    assert len(cli.book()["sources"]) == 2


def test_different_books_that_share_an_id_a_title_and_a_notice_stay_apart(server, cli, trusting, site):
    cli("ingest", publish(server, [1, 2, 99], "/a"))
    cli("hide", cli.book()["id"], 1)
    cli("ingest", publish(server, [3, 4, 99], "/b", id=f"{server.url}/a", label="Another"))
    publish(server, [5, 6, 99], "/c", id=f"{server.url}/a", label="A third")
    trusting.upload(server.documents["/c"])
    cli("ingest", publish(server, [7, 8, 99], "/d", id=f"{server.url}/a", label="Another"))
    cli("retry")
    assert sorted(public_leaves(site, book["id"]) for book in cli.books()) == [
        [2, 99],
        [3, 4, 99],
        [5, 6, 99],
        [7, 8, 99],
    ]


def test_downloads_of_one_name_are_different_books(server, cli, tmp_path):
    for path, leaves in (("/a", [1, 2]), ("/b", [3, 4]), ("/a", [1, 2, 5])):
        publish(server, leaves, path, label=path)
        (tmp_path / "manifest.json").write_text(json.dumps(server.documents[path]))
        cli("ingest", tmp_path / "manifest.json", "--allow-host", "127.0.0.1")
    assert [(book["label"], len(book["pages"])) for book in cli.books()] == [("/a", 3), ("/b", 2)]


def test_a_renamed_folder_is_its_book_and_a_copy_beside_it_keeps_what_is_hidden(cli, site, tmp_path):
    cli("ingest", write_leaves(tmp_path / "MS 1", LEAVES))
    cli("hide", book_id := cli.book()["id"], 2)
    cli("ingest", renamed := (tmp_path / "MS 1").rename(tmp_path / "MS 01"))
    assert (cli.book()["id"], cli.book()["label"]) == (book_id, "MS 01")
    cli("ingest", shutil.copytree(renamed, tmp_path / "For the exhibition"))
    assert [public_leaves(site, book["id"]) for book in cli.books()] == [[1, 3, 4, 5]] * 2


def test_two_readings_in_one_run_leave_no_page_pending(server, cli):
    first = publish(server, LEAVES, "/a")
    cli("ingest", first, publish(server, [*LEAVES, 6], "/mirror", id=first))
    assert cli.book()["complete"]


def test_the_old_source_of_a_relinked_book_is_still_that_book(server, cli):
    cli("ingest", old := publish(server, LEAVES))
    cli("relink", book_id := cli.book()["id"], publish(server, LEAVES, "/new", prefix="new"))
    cli("ingest", old)
    assert cli.book()["id"] == book_id


@pytest.mark.parametrize("page", [[], [2]])
def test_what_was_hidden_in_a_removed_book_comes_back_hidden(server, cli, site, page):
    url = server.publish("/collection", collection(publish(server, LEAVES, by_position=True)))
    cli("ingest", url)
    cli("hide", old_id := cli.book()["id"], *page)
    assert "hidden again" in cli("remove", old_id, "--yes").stdout
    assert cli.books() == []
    publish(server, [7, *LEAVES], by_position=True)
    cli("ingest", url)
    new_id = cli.book()["id"]
    assert public_leaves(site, new_id) == ([7, 1, 3, 4, 5] if page else None)
    assert f"in book {old_id}" in cli("log").stdout

    cli("release", new_id, *[3] * bool(page))
    cli("remove", new_id, "--yes")
    cli("ingest", url)
    assert public_leaves(site, cli.book()["id"]) == [7, *LEAVES]


def test_an_address_longer_than_an_index_takes_is_a_source_like_any_other(server, cli):
    long = "".join(f"{number * 7919 % 10007:x}" for number in range(1500))
    members = publish(server, [1], f"/book/{long}"), server.publish(f"/gone/{long}", Answer(404))
    for _ in range(2):
        cli("ingest", server.publish(f"/collection/{long}", collection(*members)), exits=1)
    assert (cli.book()["complete"], len(cli.book()["collections"]), len(cli.json("status")["failures"])) == (True, 1, 1)


def test_volumes_that_differ_only_in_address_and_images_stay_apart(server, cli):
    described = {"id": f"{server.url}/1", "metadata": [{"label": "Author", "value": "Anonymous"}]}
    for volume, leaves in ((1, [1, 2]), (2, [3, 4])):
        url = publish(server, leaves, f"/{volume}", **described)
        for place, canvas in enumerate(server.documents[f"/{volume}"]["items"]):
            canvas["id"] = f"{server.url}/canvas/{place}"
        cli("ingest", url)
    assert len(cli.books()) == 2
