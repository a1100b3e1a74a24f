from playwright.sync_api import expect

from tests.support.leaves import publish
from tests.support.server import Answer


def test_a_librarian_describes_a_book_gathers_a_collection_and_hides_it_in_one_step(open_tab, sign_in, cli, server):
    cli("ingest", *(publish(server, [number], f"/{number}", label=f"Volume {number}") for number in (1, 2, 3)))
    with cli.serving("--no-worker") as site:
        tab = sign_in(open_tab(), site)
        tab.goto(f"{site}/staff/books/{cli.books()[0]['id']}")
        tab.get_by_text("Edit its title").click()
        tab.get_by_label("Title", exact=True).fill("A herbal")
        tab.get_by_role("button", name="Save the description").click()
        expect(tab.get_by_role("heading", level=1)).to_have_text("A herbal")

        tab.get_by_role("link", name="Arrange").click()
        tab.get_by_text("A new collection").click()
        tab.get_by_label("Name").fill("Loans")
        tab.get_by_role("button", name="Make the collection").click()
        tab.get_by_role("link", name="Curate").click()
        for title in ("A herbal", "Volume 3"):
            tab.get_by_label(f"Tick {title}").check()
        with tab.expect_navigation():
            tab.get_by_role("button", name="Put in").click()

        tab.goto(f"{site}/staff/books?collection=1")
        tab.get_by_label("All 2 books").check()
        tab.get_by_role("button", name="Hide", exact=True).click()
        expect(tab.get_by_text("Hid 2 books.")).to_be_visible()
        assert [book["hidden"] for book in cli.books()] == [True, False, True]
        with tab.expect_navigation():
            tab.get_by_role("button", name="Undo").click()
        assert not any(book["hidden"] for book in cli.books())


def test_another_site_embeds_a_books_highlights(open_tab, cli, server):
    cli("ingest", server.book("miniature plant", label="Hours"))
    with cli.serving("--no-worker") as site:
        tab = open_tab()
        strip = tab.request.get(f"{site}/oembed", params={"url": f"{site}/books/{cli.book()['id']}"}).json()["html"]
        tab.goto(server.publish("/blog", Answer(body=strip.encode(), headers={"Content-Type": "text/html"})))
        image = tab.frame_locator("iframe").locator("img").first
        expect(image).to_be_visible()
        expect(image).to_have_js_property("complete", True)
        assert image.evaluate("image => image.naturalWidth") > 0
