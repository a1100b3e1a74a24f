from playwright.sync_api import expect

from manuscripts.imaging.cutting import cut
from manuscripts.imaging.scan_signatures import sketch_of
from tests.support.meanings import depict, picture_book, picture_of
from tests.support.pages import drawn

HERB = "a plant with leaves and roots"


def first_found(tab):
    return tab.locator(".wall li").first


def test_a_patron_searches_by_words_by_image_and_by_region(open_tab, shelf, sample, tmp_path):
    herbal = sample("herbal")
    cover = herbal["pages"][herbal["representative"][0]]
    with shelf.serving("--no-worker") as site:
        tab = open_tab()
        tab.goto(f"{site}/pictures")
        tab.get_by_text("Filter", exact=True).click()
        tab.get_by_label("Collection").select_option("Drawn books")
        tab.get_by_role("button", name="Apply").click()
        for words in ("helicopter", HERB):
            tab.get_by_role("searchbox").fill(words)
            tab.keyboard.press("Enter")
            expect(tab.get_by_role("heading", level=1)).to_have_text(f"Pictures of “{words}” in Drawn books")
            expect(tab.get_by_text("No picture of")).to_have_count(int(words != HERB))
        expect(first_found(tab)).to_contain_text(herbal["label"])

        tab.goto(f"{site}/?q={HERB}")
        expect(first_found(tab)).to_contain_text(herbal["label"])

        (tmp_path / "mine.jpg").write_bytes(
            tab.request.get(f"{site}/pictures/{cover['picture_id']}/image.jpg?size=300").body()
        )
        tab.get_by_role("link", name="Pictures", exact=True).click()
        tab.get_by_role("link", name="Search by image").click()
        tab.get_by_label("Image", exact=True).set_input_files(tmp_path / "mine.jpg")
        tab.get_by_role("button", name="Find pictures like it").click()
        expect(tab.get_by_role("img", name="Your image")).to_be_visible()
        expect(first_found(tab)).to_contain_text("The same block or picture")
        expect(first_found(tab).get_by_role("link")).to_have_attribute("href", f"/pictures/{cover['picture_id']}")

        tab.goto(f"{site}/books/{herbal['id']}/pages/{cover['id']}")
        tab.get_by_role("link", name="Search by a part of it").click()
        expect(tab.get_by_role("application", name="The region")).to_be_visible()
        page, (x0, y0, x1, y1) = tab.locator(".cropper img").bounding_box(), cover["crop"]
        tab.mouse.move(page["x"] + x0 * page["width"], page["y"] + y0 * page["height"])
        tab.mouse.down()
        tab.mouse.move(page["x"] + x1 * page["width"], page["y"] + y1 * page["height"], steps=4)
        tab.mouse.up()
        tab.get_by_role("button", name="Find pictures like it").click()
        expect(first_found(tab).get_by_role("link")).to_have_attribute("href", f"/pictures/{cover['picture_id']}")


def test_a_patron_goes_from_a_subject_to_two_impressions_side_by_side(open_tab, cli, tmp_path):
    book = picture_book(cli, tmp_path / "book", ["ships", "ships", "lion"])
    for picture in book["pictures"][:2]:
        depict(cli, picture, picture_of("ships", 1), sketch_of(cut(drawn("plant").image, drawn("plant").picture)))
    cli.settings('trunk_dir = "none of this needs a model"')
    with cli.serving("--no-worker") as site:
        tab = open_tab(390)
        tab.goto(site)
        tab.get_by_role("link", name="Subjects").click()
        tab.get_by_role("link", name="Ships (2)").click()
        first_found(tab).get_by_role("link").click()
        tab.get_by_role("link", name="More like this").click()
        tab.get_by_role("link", name="Side by side").click()
        expect(tab.get_by_text("The same block or picture")).to_be_visible()
        left, right = (image.bounding_box() for image in tab.locator(".pair img").all())
        assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]


def test_a_librarian_previews_a_taste_and_applies_it(open_tab, sign_in, shelf, sample):
    assert len(sample("herbal")["representative"]) > 1
    with shelf.serving("--no-worker") as site:
        tab = sign_in(open_tab(), site)
        tab.get_by_role("link", name="Taste").click()
        tab.get_by_role("combobox", name="Books").select_option("Drawn books")
        tab.get_by_role("button", name="Show its options").click()
        tab.get_by_label("Avoid pictures of").fill(HERB)
        tab.keyboard.press("Enter")
        change = tab.locator(".before-after", has_text=sample("herbal")["label"])
        expect(change.get_by_text("(dropped)").first).to_be_visible()
        assert change.locator("img").first.evaluate("image => image.naturalWidth") > 0
        assert sample("herbal")["selection"]["avoid"] == ""
        tab.get_by_role("button", name="Apply").click()
        expect(tab.get_by_role("status")).to_contain_text("Ranked")
    assert sample("herbal")["selection"]["avoid"] == HERB
