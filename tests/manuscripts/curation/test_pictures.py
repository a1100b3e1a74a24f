"""Pictures as records: their ids, what curators decide about them, and that every list agrees."""

import csv
import io
import re

import pytest
from PIL import Image

from cropping.boxes import Box
from tests.support import stand_in
from tests.support.leaves import number_of, publish
from tests.support.site import crawl

pytestmark = pytest.mark.both_databases
TWO, OTHER_TWO = 201, 203  # leaves with two pictures each
LOW = "0.55,0.7,0.9,0.9"


@pytest.fixture
def book(cli, server):
    cli("ingest", publish(server, [2, TWO, 3, OTHER_TWO]))
    return cli.book()["id"]


def ids(cli):
    return [[picture["id"] for picture in page["pictures"]] for page in cli.book()["pages"]]


def image_of(site, url):
    return Image.open(io.BytesIO(site.get(url).data))


def listed(cli, site, book):
    """The ids of the public pictures, once every way of listing them has been found to agree."""
    wall = {picture["id"] for picture in site.get("/api/pictures").json["pictures"]}
    screen = site.get(f"/books/{book}").text
    strip = "".join(re.findall(r'<svg class="strip".*?</svg>', screen, re.DOTALL))
    lists = site.get("/pictures").text, strip, screen.partition('id="pictures"')[2].partition("</section>")[0]
    for text in lists:
        assert {int(number) for number in re.findall(r'href="/pictures/(\d+)"', text)} == wall
    assert site.get(f"/api/books/{book}").json["picture_count"] == site.get("/api/pictures").json["total"] == len(wall)
    exported = [picture for page in cli.book()["pages"] for picture in page["pictures"]]
    assert {picture["id"] for picture in exported if picture["listed"]} == wall
    out = cli.library.parent / "dataset"
    cli("export", "--format", "pictures", "--out", out)
    rows = csv.DictReader((out / "pictures.csv").read_text("utf-8").splitlines())
    assert {int(row["id"]) for row in rows} == {int(path.stem) for path in out.glob("*/*.jpg")} == wall
    on_public_pages = {one for page in site.get(f"/api/books/{book}").json["pages"] for one in page["picture_ids"]}
    manifest = site.get(f"/books/{book}/manifest.json").text
    assert {int(number) for number in re.findall(r"/pictures/(\d+)", manifest)} == on_public_pages <= wall
    return wall


def test_a_page_has_several_pictures_and_is_shown_by_its_main_one(cli, site, book):
    _, (first, second), [single], others = ids(cli)
    assert listed(cli, site, book) == {first, second, single, *others}
    page = cli.book()["pages"][1]
    assert (page["picture_id"], page["crop"]) == (first, list(stand_in.PICTURE))
    assert "5 pictures in 4 pages" in site.open("/").text
    similar = site.get(f"/api/pictures/{first}/similar").json["pictures"]
    assert {picture["id"] for picture in similar} == {second, single, *others}


@pytest.mark.parametrize("change", [{}, {"prefix": "moved"}, {"by_position": True}])
def test_ids_outlive_a_source_that_gains_a_leaf_or_moves_its_images(cli, server, change):
    cli("ingest", publish(server, [2, TWO, 3], by_position="by_position" in change))
    before = ids(cli)
    cli("ingest", publish(server, [5, 2, TWO, 3], **change))
    assert ids(cli)[1:] == before
    assert ids(cli)[0][0] > before[-1][0]


def test_ids_and_decisions_outlive_a_new_model_and_return_with_the_old_one(cli, site, book, monkeypatch):
    before = ids(cli)
    cli("alt-text", book, f"picture:{before[1][1]}", "A hare")
    cli("reject", book, 3)
    with monkeypatch.context() as newer:
        newer.setattr(stand_in, "PICTURE", Box(0.15, 0.12, 0.85, 0.62))
        newer.setattr(stand_in, "SECOND_PICTURE", Box(0.6, 0.7, 0.9, 0.9))
        cli("rescore", "--map", "sam")
    after = ids(cli)
    assert (after[1][:2], after[2], after[3][0]) == (before[1], [], before[3][0])
    assert site.get(f"/api/pictures/{before[1][1]}").json["alt_text"] == "A hare"
    assert site.get(f"/api/pictures/{before[1][0]}").json["box"] == [0.15, 0.12, 0.85, 0.62]
    assert site.get(f"/pictures/{before[3][1]}").status_code == 404
    cli("rescore", "--map", "unet")
    assert listed(cli, site, book) == {*before[1], *before[3]}


def test_every_decision_on_a_picture_is_logged_once_and_can_be_undone(cli, site, book):
    _, (first, second), _, (third, _) = ids(cli)
    states = []
    for command, *arguments in (
        ("add-picture", 1, LOW),
        ("redraw", f"picture:{second}", "0.1,0.65,0.6,0.95"),
        ("turn", f"picture:{second}", 90),
        ("alt-text", f"picture:{second}", "A hare"),
        ("pin", f"picture:{second}"),
        ("reject", f"picture:{first}"),
        ("set-kind", 3, "binding"),
        ("hide", f"picture:{third}"),
    ):
        states.append(listed(cli, site, book))
        assert "Decision" in cli(command, book, *arguments).stdout
        assert "already so" in cli(command, book, *arguments).stdout
    [cover, *_] = site.get(f"/api/books/{book}").json["representative"]
    assert (cover["picture_id"], cover["alt_text"], cover["crop"]) == (second, "A hare", [0.1, 0.65, 0.6, 0.95])
    width, height = image_of(site, f"/books/{book}/thumbnail.jpg").size
    assert height > width
    assert image_of(site, f"/books/{book}/thumbnail.jpg?aspect=2:1&size=200").size == (200, 100)
    assert "/90/default.jpg" in site.get(f"/api/pictures/{second}").json["region_url"]
    assert [page["kind"] for page in cli.book()["pages"]] == ["picture", "picture", "binding", "picture"]
    for entry in cli.json("log"):
        cli("undo", entry["number"])
        assert listed(cli, site, book) == states.pop()
    assert not states


def test_rejecting_the_main_picture_shows_the_next_and_rejecting_all_leaves_a_plain_page(cli, book):
    first, second = ids(cli)[3]
    cli("pin", book, f"picture:{first}")
    cli("reject", book, f"picture:{first}")
    page = cli.book()["pages"][3]
    assert (page["picture_id"], page["pinned"]) == (second, False)
    cli("reject", book, 4)
    page = cli.book()["pages"][3]
    assert (page["kind"], page["crop"], len(page["rejected_pictures"])) == ("text", [0, 0, 1, 1], 2)
    assert 3 not in cli.book()["representative"]
    cli("restore", book, 4)
    assert ids(cli)[3] == [first, second]


def test_a_page_marked_as_a_picture_gets_one_and_can_be_chosen(cli, site, book):
    cli("set-kind", book, 1, "picture")
    assert set(ids(cli)[0]) < listed(cli, site, book)
    assert (len(ids(cli)[0]), 0 in cli.book()["representative"]) == (1, True)


def test_a_box_drawn_round_two_pieces_makes_them_one(cli, book):
    first, _ = ids(cli)[1]
    cli("redraw", book, 2, "0.05,0.05,0.95,0.95")
    assert ids(cli)[1] == [first]


def test_a_hidden_picture_takes_its_page_and_whatever_overlaps_it_but_not_its_neighbour(cli, site, book):
    hidden, neighbour = ids(cli)[1]
    cli("add-picture", book, 2, "0.7,0.55,0.95,0.8")
    overlapping, page_id = ids(cli)[1][2], cli.book()["pages"][1]["id"]
    assert "withheld for holding a hidden picture" in cli("hide", book, f"picture:{hidden}").stdout
    assert listed(cli, site, book) & {hidden, neighbour, overlapping} == {neighbour}
    for path in ("", "/image.jpg", "/download.jpg", "/similar"):
        assert {site.get(f"/pictures/{one}{path}").status_code for one in (hidden, overlapping)} == {404}
    for path in ("", "/page.jpg", "/crop.jpg", "/saliency.jpg", "/scan.jpg"):
        assert site.get(f"/books/{book}/pages/{page_id}{path}").status_code == 404
    public = "".join(crawl(site).values()) + (cli.library.parent / "dataset/pictures.csv").read_text("utf-8")
    assert f"leaf{TWO}" not in public
    # A taller shape would otherwise grow upwards, into the hidden picture.
    padding = image_of(site, f"/pictures/{neighbour}/image.jpg?aspect=1:4&size=200").crop((0, 0, 50, 60))
    assert max(high - low for low, high in padding.getextrema()) < 5
    assert "hidden picture" in cli("release", book, 2, exits=1).stderr
    assert "hidden picture" in cli("pin", book, f"picture:{neighbour}", exits=1).stderr
    cli("hide", book, 2)
    assert neighbour not in listed(cli, site, book)
    cli("release", book, 2)
    cli("release", book, f"picture:{hidden}")
    assert listed(cli, site, book) > {hidden, neighbour, overlapping}


@pytest.mark.parametrize("removed", [False, True])
def test_a_picture_stays_hidden_when_its_image_moves_or_its_book_returns(cli, site, server, book, removed):
    cli("hide", book, f"picture:{ids(cli)[1][0]}")
    if removed:
        cli("remove", book, "--yes")
    cli("ingest", publish(server, [2, TWO, 3, OTHER_TWO], prefix="" if removed else "moved"))
    public = site.get("/api/pictures").json["pictures"]
    on_the_leaf = [one["box"] for one in public if number_of(site.get(one["image_url"]).data) == TWO]
    assert on_the_leaf == ([] if removed else [list(stand_in.SECOND_PICTURE)])
    assert len(public) - len(on_the_leaf) == 3


def test_a_hidden_books_pictures_are_nowhere(cli, site, book):
    [picture] = ids(cli)[2]
    cli("hide", book)
    for url in (
        f"/pictures/{picture}",
        f"/pictures/{picture}/image.jpg",
        f"/api/pictures/{picture}",
        f"/pictures?book={book}",
    ):
        assert site.get(url).status_code == 404
    assert site.get("/api/pictures").json == {"total": 0, "next": None, "pictures": [], "weaker": []}


def test_initials_are_off_the_wall_unless_asked_for(cli, site, server, tmp_path):
    cli("ingest", server.book("initial miniature"))
    [initial], [miniature] = ids(cli)
    assert [one["id"] for one in site.get("/api/pictures").json["pictures"]] == [miniature]
    assert [one["id"] for one in site.get("/api/pictures?type=initial").json["pictures"]] == [initial]
    assert "1 initial" in site.open("/pictures?type=initial").text
    assert "2 files written" in cli("export", "--format", "pictures", "--out", tmp_path / "out").stdout
    assert "1 unchanged" in cli("export", "--format", "pictures", "--out", tmp_path / "out", "--initials").stdout
    cli("set-kind", cli.book()["id"], f"picture:{initial}", "picture")
    assert site.get("/api/pictures").json["total"] == 2


def test_the_editor_adds_a_picture_once_and_keeps_what_was_typed(cli, librarian, book):
    screen = librarian.open(f"/staff/books/{book}/pages/{cli.book()['pages'][0]['id']}?picture=new")
    refused = screen.press("Add the picture", right="20", alt_text="A hare", rotation="90")
    assert (refused.status, ids(cli)[0]) == (409, [])
    for _ in range(2):
        saved = refused.press("Add the picture", right="80")
    [picture] = cli.book()["pages"][0]["pictures"]
    assert (picture["box"], picture["alt_text"], picture["rotation"]) == ([0.3, 0.3, 0.8, 0.7], "A hare", 90)
    saved.press("Make it the cover").press("Hide the picture").press("Show the picture").press("Reject")
    assert [entry["decision"].split()[0] for entry in cli.json("log")[:4]] == ["Rejected", "Showed", "Hid", "Pinned"]


def test_a_wrong_picture_or_kind_is_explained(cli, server, book):
    [picture] = ids(cli)[2]
    assert "no picture 999" in cli("reject", book, "picture:999", exits=1).stderr
    assert "has no picture" in cli("turn", book, 1, 90, exits=1).stderr
    assert "kind of a page" in cli("set-kind", book, 1, "initial", exits=1).stderr
    assert "within the page" in cli("add-picture", book, 1, "0,0,2,2", exits=1).stderr
    cli("ingest", other := publish(server, [7], "/other", label="Other"))
    assert f"is in book {book}" in cli("hide", other, f"picture:{picture}", exits=1).stderr
    assert cli.json("log") == []
