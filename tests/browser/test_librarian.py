import json
import threading

import pytest
from playwright.sync_api import expect

from tests.support.cli import NAME, PASSWORD, chosen_labels
from tests.support.documents import collection
from tests.support.server import Answer


def said(tab):
    return expect(tab.locator(".message"))


def press(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("button", name=name, exact=True).first.click()


def test_a_librarian_adds_books_watches_them_and_retries_what_failed(open_tab, sign_in, server, cli, tmp_path):
    cli.settings('allow_hosts = ["127.0.0.1"]\nhold_for_review = true')
    books = server.book("text miniature", "/a", label="Hours"), server.book("text-2", "/b", label="Letters")
    let_go = threading.Event()
    server.intercept = lambda request: Answer(404) if "text-2" in request.path and let_go.wait(60) else None
    with cli.serving() as site:
        tab = sign_in(open_tab(), site)
        tab.get_by_label("Manifest or collection URLs").fill(server.publish("/collection", collection(*books)))
        press(tab, "Add")
        state = tab.locator("p > .badge")
        expect(state).to_have_text("running")
        let_go.set()
        expect(state).to_have_text("failed")
        expect(tab.get_by_text("2 of 3 pages scored, 1 failed")).to_be_visible()
        expect(tab.get_by_text("the server does not have it")).to_be_visible()
        server.intercept = lambda request: None
        press(tab, "Retry what is unfinished")
        expect(state).to_have_text("done")

        server.book("miniature-3", "/c", label="Psalter")
        (tmp_path / "manifest.json").write_text(json.dumps(server.documents.pop("/c")), "utf-8-sig")
        tab.get_by_role("link", name="Add books").click()
        tab.get_by_label("Or upload a manifest").set_input_files(tmp_path / "manifest.json")
        press(tab, "Add")
        expect(state).to_have_text("done")

        patron = open_tab()
        patron.goto(site)
        expect(patron.get_by_text("The shelf is empty")).to_be_visible()
        tab.get_by_role("link", name="Review the covers").click()
        expect(tab.locator("legend")).to_have_text("Letters")
        press(tab, "Pin and publish")
        patron.reload()
        expect(patron.get_by_role("heading", level=2)).to_have_text(["Letters"])


def test_the_review_queue_is_cleared_from_the_keyboard(open_tab, sign_in, shelf):
    waiting = shelf.json("review")
    assert [book["certainty"] for book in waiting] == sorted(book["certainty"] for book in waiting)
    with shelf.serving("--no-worker") as site:
        tab = sign_in(open_tab(), site)
        tab.get_by_role("link", name="Review").click()

        def keys(book, *pressed):
            expect(tab.locator("legend")).to_have_text(waiting[book]["label"])
            expect(tab.get_by_role("radio").first).to_be_focused()
            with tab.expect_navigation():
                for key in pressed:
                    tab.keyboard.press(key)

        keys(0, "Enter")
        keys(1, "2")
        keys(2, "u")
        keys(1, "ArrowRight", "Enter")
        keys(2, "s")
        for book in (3, 4, 5):
            keys(book, "Enter")
        tab.get_by_role("link", name="Go through them again").click()
        keys(2, "1")
        expect(tab.get_by_text("Every cover has been reviewed")).to_be_visible()
    pinned = {book["id"]: page["index"] + 1 for book in shelf.books() for page in book["pages"] if page["pinned"]}
    assert [pinned[book["id"]] == book["cover"] for book in waiting] == [True, False, True, True, True, True]


def test_a_librarian_curates_a_book_behind_a_proxys_prefix(open_tab, sign_in, shelf, sample, proxy):
    before = chosen_labels(sample("herbal"))
    with proxy(shelf) as site:
        tab = sign_in(open_tab(), site)
        tab.get_by_role("link", name="Shelf", exact=True).click()
        tab.get_by_role("link", name="A drawn herbal").click()
        tab.get_by_role("link", name="Curate this book").click()
        with tab.expect_navigation():
            tab.get_by_role("button", name="Later").first.click()
        assert chosen_labels(sample("herbal"))[:2] == [before[1], before[0]]
        with tab.expect_navigation():
            tab.get_by_role("button", name="Exclude").first.click()
        assert before[1] not in chosen_labels(sample("herbal"))
        press(tab, "Undo")
        said(tab).to_contain_text("Undone. Excluded")
        press(tab, "Show uncropped")
        tab.get_by_role("link", name="Edit").first.click()
        tab.get_by_label("What the picture shows").fill("A mandrake & <its> root")
        press(tab, "Save")
        tab.goto(site)
        expect(tab.get_by_role("img", name="A mandrake & <its> root")).to_be_visible()
        tab.go_back()
        press(tab, "Hide the page")
        assert before[1] not in chosen_labels(sample("herbal"))
        tab.get_by_role("link", name="A drawn herbal").click()
        press(tab, "Hide the book")
        assert tab.locator(".chosen img").first.evaluate("image => image.decode().then(() => image.naturalWidth)")
        tab.get_by_role("link", name="Log", exact=True).click()
        expect(tab.get_by_role("listitem")).to_have_count(6)
        expect(tab.get_by_role("listitem").first).to_contain_text("curator")
        with tab.expect_navigation():
            tab.get_by_role("button", name="Sign out").click()
        assert tab.url == site
        expect(tab.get_by_role("listitem")).to_have_count(5)
    assert sample("herbal")["uncropped"]


def by_mouse(tab, start, end):
    tab.mouse.move(*start)
    tab.mouse.down()
    tab.mouse.move(*end, steps=3)
    tab.mouse.up()


def by_touch(tab, start, end):
    screen = tab.context.new_cdp_session(tab)
    middle = [(one + other) / 2 for one, other in zip(start, end, strict=True)]
    for kind, points in (("touchStart", [start]), ("touchMove", [middle]), ("touchMove", [end]), ("touchEnd", [])):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})


@pytest.mark.parametrize(("drag", "screen"), [(by_mouse, {}), (by_touch, {"width": 375, "has_touch": True})])
def test_a_crop_is_redrawn_by_pointer_and_keyboard(open_tab, sign_in, shelf, sample, drag, screen):
    book = sample("hours")
    cover = book["representative"][0]
    shelf("redraw", book["id"], cover + 1, "0.6,0.6,0.9,0.9")
    with shelf.serving("--no-worker") as site:
        tab = sign_in(open_tab(**screen), site)
        tab.goto(f"{site}/staff/books/{book['id']}/pages/{book['pages'][cover]['id']}")
        page = tab.locator(".cropper img").bounding_box()

        def at(x, y):
            return page["x"] + x * page["width"], page["y"] + y * page["height"]

        drag(tab, at(0.4, 0.4), at(0.1, 0.1))  # a new box, drawn backwards
        drag(tab, at(0.25, 0.25), at(0.35, 0.3))  # moved
        drag(tab, at(0.5, 0.45), at(0.7, 0.6))  # a corner
        expect(tab.get_by_role("application", name="The crop")).to_be_focused()
        for key in ["ArrowLeft"] * 5 + ["Shift+ArrowDown"] * 10 + ["Enter"]:
            tab.keyboard.press(key)
        said(tab).to_contain_text("Redrew the crop")
    assert sample("hours")["pages"][cover]["crop"] == pytest.approx([0.15, 0.15, 0.65, 0.7], abs=0.01)


def test_u_undoes_after_a_skip_after_a_click_and_after_the_last_book(open_tab, sign_in, shelf):
    for book in shelf.json("review")[2:]:
        shelf("pin", book["id"], book["cover"])
    first = shelf.json("review")[0]["label"]
    with shelf.serving("--no-worker") as site:
        tab = sign_in(open_tab(), site)
        for keys in (["Enter", "s"], ["Enter"], ["s", "Enter", "again", "Enter"]):
            tab.goto(f"{site}/staff/review")
            for key in [*keys, "u"]:
                tab.get_by_role("heading", level=1).click()
                with tab.expect_navigation():
                    tab.goto(f"{site}/staff/review") if key == "again" else tab.keyboard.press(key)
            said(tab).to_contain_text("Undone.")
            expect(tab.locator("legend")).to_have_text(first)


def test_a_box_is_drawn_on_a_whole_page_and_reset_from_an_unfinished_form(open_tab, sign_in, shelf, sample):
    book = sample("sermons")
    with shelf.serving("--no-worker") as site:
        tab = sign_in(open_tab(), site)
        tab.goto(f"{site}/staff/books/{book['id']}/pages/{book['pages'][3]['id']}")
        page = tab.locator(".cropper img").bounding_box()
        by_mouse(tab, *((page["x"] + at * page["width"], page["y"] + at * page["height"]) for at in (0.2, 0.6)))
        tab.get_by_label("What the picture shows").fill("Lines")
        press(tab, "Pin as the cover")
        edited = sample("sermons")["pages"][3]
        assert (edited["crop"], edited["alt_text"]) == (pytest.approx([0.2, 0.2, 0.6, 0.6], abs=0.01), "Lines")
        tab.get_by_label("Left").fill("")
        press(tab, "Use the model\u2019s crop")
    assert not sample("sermons")["pages"][3]["redrawn"]


def test_a_form_is_kept_through_signing_in_again(open_tab, sign_in, shelf, sample, proxy):
    book = sample("herbal")
    with proxy(shelf) as site:
        tab = sign_in(open_tab(), site)
        tab.goto(f"{site}staff/books/{book['id']}/pages/{book['pages'][3]['id']}")
        tab.get_by_label("What the picture shows").fill("A root")
        tab.context.clear_cookies()
        press(tab, "Save")
        tab.get_by_label("Name").fill(NAME)
        tab.get_by_label("Password").fill(PASSWORD)
        press(tab, "Sign in")
        expect(tab.get_by_label("Alt text")).to_have_value("A root")
        press(tab, "Send it now")
    assert sample("herbal")["pages"][3]["alt_text"] == "A root"
