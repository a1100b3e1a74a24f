"""What a catalogue, a search engine or another site asks of us."""

import json
import re
from urllib.parse import quote

import pytest
from defusedxml import ElementTree
from PIL import Image

from tests.support.leaves import publish
from tests.support.site import Site

TITLE = '"Hours" & <script>alert(1)</script> a < b'


@pytest.fixture
def books(cli, server, tmp_path):
    ties = ["ark:/12148/btv1b,MS 1/2", "twin,Français 159", "twin,MS 3", "50% #4?,MS 4"]
    rows = [f"{publish(server, [n], f'/{n}', label=str(n))},{tie}" for n, tie in enumerate(ties, 1)]
    (tmp_path / "list.csv").write_text("\n".join(["url,record_id,shelfmark", *rows]), "utf-8")
    cli("ingest", tmp_path / "list.csv")
    return [book["id"] for book in cli.books()]


@pytest.mark.both_databases
def test_one_url_template_gives_every_cover_and_never_a_guess(cli, site, books):
    for name, place in {"ark:/12148/btv1b": 0, "MS 1/2": 0, "Franc\u0327ais 159": 1, "50% #4?": 3}.items():
        cover = site.get(f"/books/{books[place]}/thumbnail.jpg?size=40").data
        for spelt in (quote(name), quote(name, safe="")):
            assert site.get(f"/records/{spelt}/thumbnail.jpg?size=40").data == cover
            assert site.get(f"/records/{spelt}").location == f"/books/{books[place]}"
    assert [site.get(f"/records/{name}/thumbnail.jpg").status_code for name in ("twin", "MS")] == [409, 404]
    cli("hide", books[0])
    assert site.get("/records/MS 1/2").status_code == 404


@pytest.mark.both_databases
def test_the_api_filters_exactly_and_refuses_what_it_does_not_know(site, server, books):
    def found(**query):
        return [book["id"] for book in site.get("/api/books", query_string=query).json["books"]]

    assert found(record_id="twin") == books[1:3]
    assert found(record_id="twi") == found(record_id="") == found(shelfmark="twin") == []
    assert found(shelfmark="MS 3") == found(manifest=f"{server.url}/3") == [books[2]]
    assert "recordid" in site.get("/api/books?recordid=twin").json["error"]


def test_cover_files_are_named_by_record_id(cli, books, tmp_path):
    said = cli("export", "--format", "covers", "--name-by", "record-id", "--out", tmp_path / "out", exits=1).stderr
    assert "other books have its record id" in said
    assert {path.name for path in (tmp_path / "out").glob("*.jpg")} == {
        "ark%3A%2F12148%2Fbtv1b.jpg",
        "50%25%20%234%3F.jpg",
    }


def test_the_sitemap_and_structured_data_hold_only_what_is_public(cli, site, books):
    cli("edit", books[0], "--title", TITLE)
    cli("hide", books[1])
    listed = [element.text for element in ElementTree.fromstring(site.get("/sitemap.xml").data).iterfind(".//{*}loc")]
    assert {url.rpartition("/")[2] for url in listed if "/books/" in url} == {books[0], *books[2:]}
    for url in filter(re.compile("/books/|/pictures/").search, listed):
        page = site.get(url).text
        assert "<script>alert" not in page
        assert json.loads(re.search(r'application/ld\+json">(.*?)</script>', page, re.DOTALL)[1])["url"] == url
        assert site.get(re.search(r'og:image" content="(.+?)"', page)[1]).mimetype == "image/jpeg"


def test_only_the_strip_may_be_framed(cli, site, books):
    answer = site.get("/oembed", query_string={"url": f"http://localhost/books/{books[0]}", "maxwidth": 300}).json
    assert (answer["type"], answer["width"]) == ("rich", 300)
    strip = re.search(r'src="(.+?)"', answer["html"])[1]
    for url in (strip, "/", f"/books/{books[0]}", "/staff/sign-in", "/books/none/embed"):
        assert ("frame-ancestors 'none'" in site.get(url).headers["Content-Security-Policy"]) == (url != strip)
    cli("hide", books[0])
    for url in (strip, f"/oembed?url=http://localhost/books/{books[0]}", f"/oembed?url=http://other/books/{books[1]}"):
        assert site.get(url).status_code == 404


def test_a_library_gives_the_site_its_own_face(cli, catalogue, books):
    Image.new("RGB", (60, 20)).save(cli.library / "logo.png")
    (cli.library / "about.md").write_text("# Who we are\n\n[Write](mailto:a@example.org) <script>", "utf-8-sig")
    cli.settings(
        'site_logo = "logo.png"\nabout_page = "about.md"\naccent_colour = "#005a9c"\n'
        'record_url = "https://example.org/record/{record_id}"'
    )
    site = Site(catalogue)
    assert site.get("/logo").mimetype == "image/png"
    assert "#005a9c" in site.get("/accent.css").text
    about = site.get("/about").text
    assert all(part in about for part in ("<h1>Who we are</h1>", 'href="mailto:', "&lt;script&gt;", 'src="/logo"'))
    assert 'href="https://example.org/record/50%25%20%234%3F"' in site.get(f"/books/{books[3]}").text
