import pytest

from tests.support.server import Answer

WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
VIOLATIONS = """tags => axe.run({runOnly: tags, resultTypes: ["violations"]})
    .then(found => found.violations.map(one => [one.id, one.nodes[0].html]))"""


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (320, "dark")])
def test_no_page_breaks_wcag_aa_or_scrolls_sideways(open_tab, sign_in, packages, shelf, sample, server, width, scheme):
    metadata = [{"label": "العنوان", "value": "<p>كتاب <a href='https://example.org/'>الحيوان</a></p>"}]
    about = {
        "metadata": metadata * 9,
        "summary": "كتاب " * 200,
        "requiredStatement": {"label": "Credit", "value": "A library"},
    }
    url = server.book("miniature text", label="كتاب الحيوان " + "x" * 60, viewingDirection="right-to-left", **about)
    server.intercept = lambda request: Answer(404) if "text" in request.path else None
    shelf.settings('about_page = "about.md"\naccent_colour = "#ffcc00"')
    (shelf.library / "about.md").write_text("# About us\n\nSee [our hours](https://example.org/).")
    shelf("ingest", url, exits=1)
    shelf("ingest", "--queue", url)
    book, arabic = sample("herbal"), sample("كتاب")
    for decision in (["hide", book["id"], 1], ["exclude", book["id"], 2], ["undo", 2], ["hide", sample("hours")["id"]]):
        shelf(*decision)
    shelf("rank", "-k", 1, "--dry-run", "--sheet", shelf.library / "sheet.html")
    page = f"/books/{book['id']}/pages/{book['pages'][book['representative'][0]]['id']}"
    books = [f"/books/{book['id']}", f"/books/{arabic['id']}", page]
    books += [f"/books/{arabic['id']}/pages/{one['id']}" for one in arabic["pages"]]
    cover, beside = book["pages"][book["representative"][0]]["picture_id"], arabic["pages"][0]["picture_id"]
    editors = [f"{page}?picture={cover}", f"{page}?picture=new"]
    public = [
        f"/pictures/{cover}",
        f"/pictures/{cover}/similar",
        f"/pictures/{beside}",
        "/pictures?type=initial",
        editors[0],
        "/?has=pictures",
        "/?q=nothing",
        "/collections",
        "/pictures",
        "/pictures?q=a+plant+with+roots",
        "/?q=a+plant+with+roots",
        "/subjects",
        "/pictures/by-image",
        f"/pictures/{cover}/beside/{beside}",
        f"{page}/region?left=10&top=10&right=90&bottom=70",
        f"{page}/similar",
        f"/books/{book['id']}/embed",
        "/about",
        "/none",
        "/staff/sign-in",
    ]
    staff = [
        f"/staff{path}"
        for path in ("/", "/ingests/1", "/books", "/review", "/taste", "/collections", "/log", *editors, *books)
    ]
    axe, tab, found = (packages / "axe-core/axe.min.js").read_text("utf-8"), open_tab(width, color_scheme=scheme), {}

    def check(name):
        if tab.locator(".viewer").count():
            tab.wait_for_selector(".viewer.drawn")
        tab.evaluate(axe)
        sideways = [["scrolls sideways"]] * (tab.evaluate("document.documentElement.scrollWidth") > width)
        found[name] = tab.evaluate(VIOLATIONS, WCAG_AA) + sideways

    with shelf.serving("--no-worker") as site:
        for path in public + books + staff:
            if path == staff[0]:
                sign_in(tab, site)
            assert tab.goto(site + path).status == (404 if path == "/none" else 200)
            check(path)
        with tab.expect_navigation():
            tab.get_by_role("button", name="Exclude").click()
        check("a message")
        tab.context.clear_cookies()
        for name, address in (("the form", f"{site}/staff/"), ("the sheet", (shelf.library / "sheet.html").as_uri())):
            tab.goto(address)
            check(name)
    assert {name: faults for name, faults in found.items() if faults} == {}
