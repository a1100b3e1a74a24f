import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support import documents
from tests.support.cli import wait_for
from tests.support.pages import difference, drawn, write_book

BOX = 0.13, 0.32, 0.5, 0.52


def middle_of_viewer(tab, aspect):
    """What a picture of that shape covers, once it is fitted with its margin."""
    shot = Image.open(io.BytesIO(tab.locator(".viewer").screenshot()))
    width = min(shot.width, shot.height * aspect) / 1.08
    across, down = width / 2, width / aspect / 2
    return shot.crop((shot.width / 2 - across, shot.height / 2 - down, shot.width / 2 + across, shot.height / 2 + down))


@pytest.mark.parametrize(
    ("source", "rotation"), [("scan", None), ("service", "0"), ("service", "90"), ("service", "!90")]
)
def test_opening_a_picture_zooms_to_it(open_tab, cli, server, tmp_path, source, rotation):
    if source == "scan":
        cli("ingest", write_book(tmp_path / "book", "miniature"))
    else:
        selector = {"type": "ImageApiSelector", "rotation": rotation}
        body = {"type": "SpecificResource", "source": server.body("miniature"), "selector": selector}
        cli("ingest", server.publish("/m", documents.manifest(documents.canvas(body))))
    cli("add-picture", cli.book()["id"], 1, *BOX)
    picture = cli.book()["pages"][0]["pictures"][-1]["id"]
    cli("turn", cli.book()["id"], f"picture:{picture}", 90)
    cli("retry")
    with cli.serving("--no-worker") as site:
        tab = open_tab(reduced_motion="reduce")
        tab.goto(f"{site}/pictures/{picture}")
        expected = Image.open(io.BytesIO(tab.request.get(f"{site}/pictures/{picture}/image.jpg").body()))
        tab.get_by_role("link", name="Zoom in on the page").click()
        expect(tab.locator(".viewer.drawn.zoomed")).to_have_attribute("data-source", source)
        wait_for(lambda: difference(middle_of_viewer(tab, expected.width / expected.height), expected) < 6, 30)


def test_a_patron_cites_and_downloads_a_picture_and_goes_on_to_the_next(open_tab, cli, server):
    credit = {"label": "Credit", "value": "Town library"}
    cli("ingest", server.book("miniature plant", label="Hours <of> Anne", requiredStatement=credit))
    with cli.serving("--no-worker") as site:
        tab = open_tab(permissions=["clipboard-read", "clipboard-write"])
        tab.goto(f"{site}/books/{cli.book()['id']}")
        tab.get_by_role("link", name="Open miniature").click()
        tab.get_by_role("button", name="Copy the citation").click()
        expect(tab.get_by_role("status")).to_have_text("Copied.")
        assert tab.evaluate("navigator.clipboard.readText()") == f"Hours <of> Anne, miniature. Town library. {tab.url}"
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download").click()
        assert download.value.suggested_filename.startswith("Hours-of-Anne-miniature-")
        true = drawn("miniature")
        region = tab.request.get(tab.get_by_role("link", name="IIIF region").get_attribute("href")).body()
        for file in (download.value.path(), io.BytesIO(region)):
            assert difference(Image.open(file), true.image.crop(true.picture.pixels(true.image.size))) < 3
        tab.get_by_role("link", name="Next").click()
        expect(tab.get_by_role("heading", level=1)).to_have_text("Picture on plant")


def test_a_librarian_draws_a_missed_picture_turns_it_and_makes_it_the_cover(open_tab, sign_in, cli, server):
    cli("ingest", server.book("miniature text"))
    book = cli.book()
    with cli.serving("--no-worker") as site:
        tab = sign_in(open_tab(), site)
        tab.goto(f"{site}/staff/books/{book['id']}/pages/{book['pages'][1]['id']}")
        tab.get_by_role("link", name="Add a picture").click()
        expect(tab.get_by_role("application", name="The crop")).to_be_visible()
        page = tab.locator(".cropper img").bounding_box()
        tab.mouse.move(page["x"] + 0.1 * page["width"], page["y"] + 0.1 * page["height"])
        tab.mouse.down()
        tab.mouse.move(page["x"] + 0.6 * page["width"], page["y"] + 0.25 * page["height"], steps=4)
        tab.mouse.up()
        tab.get_by_label("Turn").select_option("A quarter left")
        tab.get_by_role("button", name="Add the picture").click()
        expect(tab.get_by_role("status")).to_contain_text("Added picture")
        tab.get_by_role("button", name="Make it the cover").click()
        expect(tab.get_by_role("status")).to_contain_text("the cover is text")
    [picture] = cli.book()["pages"][1]["pictures"]
    assert (picture["box"], picture["rotation"]) == (pytest.approx([0.1, 0.1, 0.6, 0.25], abs=0.01), 270)
