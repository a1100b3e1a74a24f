import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")

pytestmark = pytest.mark.skipif(
    not (CHROMIUM or os.environ.get("CI")), reason="needs chromium on PATH, or CHROMIUM set"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def all_images_loaded(page):
    for image in page.locator("img").all():
        image.scroll_into_view_if_needed()
        image.evaluate("image => image.decode()")
    return page.locator("img").count()


@pytest.mark.parametrize("width", [1280, 360])
def test_a_patron_finds_a_book_and_opens_it(browser, shelf, width):
    with shelf.serving() as site, browser.new_page(viewport={"width": width, "height": 800}) as page:
        page.goto(site)
        assert all_images_loaded(page) > 6
        assert page.evaluate("document.documentElement.scrollWidth") == width
        page.get_by_role("searchbox").fill("herbal")
        page.keyboard.press("Enter")
        expect(page.get_by_role("listitem")).to_have_count(1)
        page.get_by_role("link", name="A drawn herbal").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("A drawn herbal")
        assert all_images_loaded(page) >= 3
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_manifests_markup_is_shown_safely_with_its_credit(browser, server, cli):
    hostile = "<p><b>Vellum</b><script>document.title='x'</script>"
    hostile += f"<img src='{server.url}/spy'><a href='javascript:x()'>more</a></p>"
    url = server.book(
        "miniature",
        label="Hours <of> Anne & Co",
        metadata=[{"label": "<u>Support", "value": hostile}, {"label": "Size", "value": "width < 20 cm"}],
        requiredStatement={"label": "Credit", "value": "<span>© <a href='https://example.org/'>A library</a></span>"},
    )
    cli("ingest", url)
    asked = len(server.requests)
    with cli.serving() as site, browser.new_page() as page:
        page.goto(site)
        expect(page.get_by_text("© A library")).to_be_visible()
        page.get_by_role("link", name="Hours <of> Anne & Co").click()
        expect(page.locator("dd b")).to_have_text("Vellum")
        expect(page.get_by_text("width < 20 cm")).to_be_visible()
        expect(page.get_by_role("link", name="A library")).to_have_attribute("href", "https://example.org/")
        assert page.locator("script, dd img, u, a[href^=javascript]").count() == 0
    assert len(server.requests) == asked
