import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import documents
from tests.support.server import Answer

BOXES = "[...document.querySelectorAll('main li')].map(item => Object.values(item.getBoundingClientRect().toJSON()))"


def all_images_loaded(tab):
    return tab.evaluate(
        "Promise.all([...document.images].map(one => (one.loading = 'eager', one.decode()))).then(all => all.length)"
    )


def heading(tab):
    return expect(tab.get_by_role("heading", level=1))


@pytest.mark.parametrize("width", [1280, 360])
def test_a_patron_goes_from_the_shelf_to_a_page_without_javascript(open_tab, shelf, width):
    with shelf.serving("--no-worker") as site:
        tab, asked = open_tab(width, java_script_enabled=False), []
        tab.on("request", lambda request: asked.append(request.url))
        tab.goto(site)
        tab.get_by_role("link", name="Most illustrated").click()
        tab.get_by_text("Filter").click()
        tab.get_by_label("Content").select_option("With pictures")
        tab.get_by_role("button", name="Apply").click()
        assert "sort=illustrated" in tab.url
        assert 1 < tab.get_by_role("listitem").count() < 6
        tab.get_by_role("searchbox").fill("HÉRBAL")
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("listitem")).to_have_count(1)
        tab.get_by_role("link", name="A drawn herbal").click()
        heading(tab).to_have_text("A drawn herbal")
        tab.locator(".strip rect.picture").first.click()
        expect(tab.get_by_text("The model takes this for a picture.")).to_be_visible()
        tab.get_by_role("link", name="Zoom in on the page").click()
        expect(tab.get_by_role("img", name="The whole page")).to_be_visible()
        tab.get_by_role("link", name="More like this").click()
        tab.locator(".wall a").first.click()
        tab.locator(".turns a").first.click()
        tab.get_by_role("link", name="Collections").click()
        tab.get_by_role("link", name="Drawn books").click()
        tab.get_by_role("link", name="Its pictures").click()
        heading(tab).to_have_text("Pictures in Drawn books")
        assert all(url.startswith(site) for url in asked)


def test_nothing_moves_when_the_images_arrive(open_tab, shelf, sample):
    with shelf.serving("--no-worker") as site:
        for path in ("/", "/pictures", f"/books/{sample('herbal')['id']}"):
            tab = open_tab()
            tab.route("**/*.jpg*", lambda route: None)  # left waiting
            tab.goto(site + path, wait_until="domcontentloaded")
            tab.wait_for_function("() => document.styleSheets.length == 2")
            before = tab.evaluate(BOXES)
            tab.unroute_all(behavior="ignoreErrors")
            tab = open_tab()
            tab.goto(site + path)
            assert all_images_loaded(tab) > 3
            assert tab.evaluate(BOXES) == before


def test_zoom_uses_the_holders_service_and_falls_back_on_the_stored_image(open_tab, server, cli):
    cli("ingest", server.book("miniature text"))
    book = cli.book()
    with cli.serving("--no-worker") as site:
        tab, asked = open_tab(), len(server.requests)
        tab.goto(f"{site}/books/{book['id']}")
        all_images_loaded(tab)
        assert len(server.requests) == asked
        tab.locator(".leaves a").first.click()
        expect(tab.locator(".viewer.drawn")).to_have_attribute("data-source", "service")
        assert any(request.path.endswith(".jpg") for request in server.requests[asked:])
        tab.get_by_role("button", name="Zoom in").click()
        tab.get_by_role("application").press("ArrowRight")  # zoomed in, so it pans
        tab.get_by_role("button", name="Fit").click()
        heading(tab).to_have_text("miniature")
        server.intercept = lambda request: Answer(503)
        tab.keyboard.press("ArrowRight")
        heading(tab).to_have_text("text")
        expect(tab.locator(".viewer.drawn")).to_have_attribute("data-source", "stored")


def test_a_right_to_left_book_is_laid_out_and_turned_that_way(open_tab, server, cli):
    cli("ingest", server.book("miniature text-1 text-2", viewingDirection="right-to-left"))
    with cli.serving("--no-worker") as site:
        tab = open_tab()
        tab.goto(f"{site}/books/{cli.book()['id']}")
        lefts = [leaf.bounding_box()["x"] for leaf in tab.locator(".leaves li").all()]
        assert lefts == sorted(lefts, reverse=True)
        assert tab.locator(".strip rect.picture").bounding_box()["x"] > 700
        tab.locator(".leaves a").first.click()
        for key, name in (("ArrowLeft", "text-1"), ("ArrowRight", "miniature")):
            tab.wait_for_selector(".viewer.drawn")
            tab.keyboard.press(key)
            heading(tab).to_have_text(name)


def test_a_manifests_markup_is_shown_safely_with_its_credit(open_tab, server, cli):
    hostile = "<p><b>Vellum</b><script>document.title='x'</script>"
    hostile += f"<img src='{server.url}/spy'><a href='javascript:x()'>more</a></p>"
    manifest = documents.manifest(
        documents.canvas(server.body("miniature"), label='"><svg onload=x() class=spy>'),
        label="Hours <of> Anne & Co",
        metadata=[{"label": "<u>Support", "value": hostile}, {"label": "Size", "value": "width < 20 cm"}],
        requiredStatement={"label": "Credit", "value": "<span>© <a href='https://example.org/'>A library</a></span>"},
        homepage=[{"id": "javascript:x()"}],
    )
    cli("ingest", server.publish("/m", manifest))
    asked = len(server.requests)
    with cli.serving("--no-worker") as site:
        tab = open_tab()
        tab.goto(site)
        expect(tab.get_by_text("© A library")).to_be_visible()
        tab.get_by_role("link", name="Hours <of> Anne & Co").click()
        expect(tab.locator("dd b")).to_have_text("Vellum")
        expect(tab.get_by_text("width < 20 cm")).to_be_visible()
        expect(tab.get_by_role("link", name="A library")).to_have_attribute("href", "https://example.org/")
        assert tab.locator("script").evaluate("only => JSON.parse(only.text)['@type']") == "Book"
        assert tab.locator("dd img, u, .spy, a[href^=javascript]").count() == 0
    assert len(server.requests) == asked


def test_the_vendored_viewer_is_the_published_one(packages):
    vendored = Path(__file__).parents[2] / "app/static/vendor/openseadragon/openseadragon.min.js"
    assert vendored.read_bytes() == (packages / "openseadragon/build/openseadragon" / vendored.name).read_bytes()


def swipe_up(tab):
    screen = tab.context.new_cdp_session(tab)
    for kind, heights in [("touchStart", [600]), *(("touchMove", [y]) for y in range(580, 380, -20)), ("touchEnd", [])]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 180, "y": y} for y in heights]})


def test_on_a_phone_the_page_scrolls_over_the_viewer_and_large_text_fits(open_tab, shelf, sample):
    book = sample("herbal")
    with shelf.serving("--no-worker") as site:
        tab = open_tab(360, has_touch=True, is_mobile=True)
        tab.goto(f"{site}/books/{book['id']}/pages/{book['pages'][3]['id']}")
        expect(tab.locator(".viewer.drawn")).to_be_visible()
        tab.get_by_role("button", name="Zoom in").tap()
        expect(tab.locator(".viewer.zoomed")).to_be_visible()
        swipe_up(tab)
        assert tab.evaluate("scrollY") == 0
        tab.get_by_role("button", name="Fit").click()
        expect(tab.locator(".viewer.zoomed")).to_have_count(0)
        swipe_up(tab)
        tab.wait_for_function("() => scrollY > 50")

        tab.goto(site)
        tab.evaluate("document.documentElement.style.fontSize = '200%'")
        button = tab.get_by_role("button", name="Search").bounding_box()
        assert button["x"] + button["width"] <= 360
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_stored_image_is_zoomed_when_the_source_hangs(open_tab, server, cli):
    cli("ingest", server.book("miniature"))
    book, answer = cli.book(), threading.Event()
    server.intercept = lambda request: answer.wait(120) and None
    with cli.serving("--no-worker") as site:
        tab = open_tab()
        tab.goto(f"{site}/books/{book['id']}/pages/{book['pages'][0]['id']}", wait_until="commit")
        expect(tab.locator(".viewer.drawn")).to_have_attribute("data-source", "stored")
    answer.set()
