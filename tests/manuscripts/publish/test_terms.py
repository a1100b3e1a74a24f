"""Rights and credit go wherever their image goes."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
import requests
from PIL import Image

from manuscripts.domain.provenance.rights import is_open, rights_in, rights_name
from manuscripts.iiif.documents import parse_json, read_document
from tests.support.documents import collection
from tests.support.leaves import publish

CC0, IN_COPYRIGHT = "http://creativecommons.org/publicdomain/zero/1.0/", "http://rightsstatements.org/vocab/InC/1.0/"
GENERAL = {"rights": CC0, "requiredStatement": {"label": "Credit", "value": "Town library"}}
OWN = {"rights": IN_COPYRIGHT, "requiredStatement": {"label": "Credit", "value": "Photograph by the estate"}}


def state_terms(server, where, place):
    canvas = server.documents["/book"]["items"][place]
    body = canvas["items"][0]["items"][0]["body"]
    if where == "info.json":
        name = body["service"][0]["id"].rpartition("/")[2]
        server.publish(f"/image/{name}/info.json", server.info(name) | OWN)
    else:
        {"canvas": canvas, "image": body}[where].update(OWN)


@pytest.mark.both_databases
@pytest.mark.parametrize("where", ["canvas", "image", "info.json"])
def test_a_covers_own_terms_reach_every_screen_and_export(server, cli, site, tmp_path, where):
    url = publish(server, [9, 2, 3, 4], **GENERAL)
    state_terms(server, where, 0)
    cli("ingest", server.publish("/collection", collection(url)))
    book = cli.book()
    home, (cover, _, other, _) = f"/books/{book['id']}", book["pages"]
    for path in (
        "/",
        "/collections",
        "/pictures",
        home,
        f"{home}/pages/{cover['id']}",
        f"{home}/pages/{other['id']}/similar",
    ):
        assert all(words in site.open(path).text for words in ("In Copyright", "Photograph by the estate")), path
    assert "In Copyright" not in site.open(f"{home}/pages/{other['id']}").text

    [row] = csv.DictReader(io.StringIO(cli("export", "--format", "csv").stdout))
    record, manifest = site.get(f"/api{home}").json, site.get(f"{home}/manifest.json").json
    for fields in (row, cover, record["representative"][0], record["pages"][0]):
        assert (fields["rights"], fields["credit"]) == (IN_COPYRIGHT, "Photograph by the estate; Town library")
    assert (other["rights"], manifest["rights"], row["representative_urls"]) == (CC0, CC0, row["cover_url"])
    for node in (manifest["items"][0], manifest["thumbnail"][0], site.get("/collection.json").json["items"][-1]):
        assert (node["rights"], "the estate" in json.dumps(node["requiredStatement"])) == (IN_COPYRIGHT, True)
    cli("export", "--format", "covers", "--out", tmp_path / "covers")
    with Image.open(tmp_path / "covers" / row["cover_file"]) as file:
        assert IN_COPYRIGHT in "".join(ElementTree.fromstring(file.info["xmp"]).itertext())

    assert site.get("/api/books?rights=open").json["total"] == 0
    wall = site.open("/pictures?rights=open")
    assert "1 picture" in wall.text
    assert [f'"/pictures/{page["picture_id"]}"' in wall.html for page in (cover, other)] == [False, True]
    assert "Photograph by the estate; Town library. In Copyright." in site.open(f"/pictures/{cover['picture_id']}").text
    with Image.open(io.BytesIO(site.get(f"/pictures/{cover['picture_id']}/download.jpg").data)) as file:
        assert IN_COPYRIGHT.encode() in file.info["xmp"]


def test_every_info_json_is_read_only_where_they_add_to_the_manifest(server, cli):
    def read_after(stated):
        server.more_info, server.requests = stated, []
        cli("ingest", url)
        return sum(request.path.endswith("info.json") for request in server.requests)

    url = publish(server, list(range(2, 22, 2)), **GENERAL)
    read_after(GENERAL)
    assert read_after(GENERAL) == 1
    assert read_after(OWN) == 10
    assert {page["rights"] for page in cli.book()["pages"]} == {IN_COPYRIGHT}
    assert read_after(OWN) == 1
    read_after({})
    assert {page["rights"] for page in cli.book()["pages"]} == {CC0}


def test_each_credit_on_a_collections_card_names_its_book(server, cli, site):
    credits = {f"Book {number}": f"Holder {number}" for number in (1, 3)}
    books = [
        publish(server, [int(label[-1])], f"/{label[-1]}", label=label, requiredStatement={"value": credit})
        for label, credit in credits.items()
    ]
    cli("ingest", server.publish("/collection", collection(*books)))
    assert "Large image, from Book 1 : Holder 1 Small image 1, from Book 3 : Holder 3" in site.open("/collections").text


@pytest.mark.parametrize(
    ("licences", "name", "free"),
    [
        (["https://creativecommons.org/licenses/by-nc/4.0/deed.de"], "CC BY-NC 4.0", False),
        (["Use it under <a href='https://creativecommons.org/licenses/by/3.0/nl/'>this</a>."], "CC BY 3.0 NL", True),
        (["http://creativecommons.org/about/pdm"], "Public Domain Mark 1.0", True),
        (["https://example.org/10107/PublicDomainMark"], "Public Domain Mark 1.0", True),
        ([CC0, "https://rightsstatements.org/page/InC/1.0/?language=en"], "In Copyright", False),
        ([f"Metadata: {CC0}. Images: all rights reserved."], None, False),
    ],
)
def test_a_licence_is_known_by_its_link(licences, name, free):
    rights = rights_in(licences)
    assert (rights and rights_name(rights), is_open(rights)) == (name, free)


@pytest.mark.parametrize(
    ("licence", "shown"),
    [("https://example.org/terms", "https://example.org/terms"), (f'<a href="{CC0}">Free</a>', "CC0 1.0")],
)
def test_any_licence_stands_beside_the_image(server, cli, site, licence, shown):
    metadata = [{"label": f"Note {number}", "value": "Words"} for number in range(12)]
    cli("ingest", publish(server, [1], license=licence, metadata=metadata))
    book = cli.book()
    assert shown in site.open(f"/books/{book['id']}/pages/{book['pages'][0]['id']}").text
    assert shown in site.get(f"/books/{book['id']}").text.partition("<details")[0]


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "free"),
    [
        *((name, True) for name in ("bl-horriblemurders", "nlw-manifest", "nlw-manifest-b", "leiden-130206")),
        *((name, False) for name in ("gallica-bnf-12148-btv1b53243704g-f1", "harvard-drs-48309543")),
    ],
)
def test_real_manifests_have_their_terms(shared, name, free):
    terms = read_document(parse_json((shared / f"iiif/manifests/{name}.json").read_bytes())).about.terms
    assert (bool(terms.rights or terms.licences), is_open(terms.rights)) == (True, free)


@pytest.mark.parametrize("version", [2, 3])
def test_published_image_addresses_keep_within_the_servers_limits(start_server, cli, site, version):
    server = start_server(version=version)
    server.max_width = 600
    cli("ingest", server.book("text miniature"))
    book = cli.book()
    canvases = site.get(f"/books/{book['id']}/manifest.json").json["items"]
    bodies = [canvas["items"][0]["items"][0]["body"] for canvas in canvases]
    assert {max(body["width"], body["height"]) <= 600 for body in bodies} == {True}
    links = [page["crop_url"] for page in book["pages"] if page["crop_url"]] + [
        body["id"] for body in bodies if version == 2
    ]
    assert {requests.get(link).status_code for link in links} == {200}


def test_published_markup_is_well_formed_and_unlisted_ranges_stay_so(server, cli, site):
    def part(label, **more):
        return {
            "type": "Range",
            "label": label,
            "items": [{"id": f"{server.url}/canvas/leaf1.0", "type": "Canvas"}],
            **more,
        }

    summary = '<p>One<br>two&nbsp;&amp; <a href="https://example.org/?a=<b>">three</a>&#1;'
    structures = [part("Chapter"), part("Reading order", behavior=["No-Nav"])]
    cli("ingest", publish(server, [1], summary=summary, structures=structures, viewingDirection="Right-to-Left"))
    manifest = site.get(f"/books/{cli.book()['id']}/manifest.json").json
    assert "".join(ElementTree.fromstring(manifest["summary"]["none"][0]).itertext()) == "Onetwo\u00a0& three"
    assert [entry["label"]["none"] for entry in manifest["structures"]] == [["Highlights"], ["Chapter"]]
    assert manifest["viewingDirection"] == "right-to-left"
