from playwright.sync_api import expect

from tests.support.pages import write_book
from tests.support.server import Answer

VIEWER = """<!doctype html><link rel="stylesheet" href="/tify.css"><div id="tify" style="height: 780px"></div>
<script type="module">
  import Tify from "/tify.js";
  window.tify = new Tify({container: "#tify", manifestUrl: location.hash.slice(1), view: "toc"});
</script>"""
TYPES = {".js": "text/javascript", ".css": "text/css", ".json": "application/json", ".jpg": "image/jpeg"}


def publish_folder(server, folder):
    for path in folder.rglob("*.*"):
        answer = Answer(body=path.read_bytes(), headers={"Content-Type": TYPES.get(path.suffix, "text/plain")})
        server.publish(f"/{path.relative_to(folder).as_posix()}", answer)


def test_tify_opens_the_served_and_the_exported_manifests_at_the_cover(open_tab, packages, start_server, cli, tmp_path):
    holder, viewer, static = start_server(level=2), start_server(), start_server()
    publish_folder(viewer, packages / "tify/dist")
    viewer.publish("/", Answer(body=VIEWER.encode(), headers={"Content-Type": "text/html"}))
    credit = {"label": "Credit", "value": "A library"}
    cli(
        "ingest",
        holder.book("text miniature", requiredStatement=credit),
        write_book(tmp_path / "Scans", "text miniature"),
    )
    remote, local = cli.books()
    cli("export", "--format", "iiif", "--out", tmp_path / "out", "--base-url", static.url)
    publish_folder(static, tmp_path / "out")
    with cli.serving("--no-worker") as site:
        for base, book, cover in (
            (site, remote, "/image/miniature/"),
            (static.url, local, f"/{local['pages'][1]['id']}/page"),
        ):
            tab = open_tab()
            with tab.expect_response(
                lambda reply, cover=cover: cover in reply.url and reply.url.endswith(".jpg") and reply.ok
            ):
                tab.goto(f"{viewer.url}/#{base}/books/{book['id']}/manifest.json")
            expect(tab.get_by_role("heading", name=book["label"])).to_be_visible()
            expect(tab.get_by_role("link", name="Highlights")).to_be_visible()
            assert tab.evaluate("tify.options.pages") == [2]
        tab = open_tab()
        tab.goto(f"{viewer.url}/#{static.url}/collection.json")
        expect(tab.get_by_role("link", name="Scans")).to_be_visible()
