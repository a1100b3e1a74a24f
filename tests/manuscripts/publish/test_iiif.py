import io
import json
import re
from pathlib import Path

import jsonschema
import pytest
from PIL import Image

from cropping.boxes import Box
from manuscripts.domain.provenance.references import Reference
from manuscripts.iiif.documents import parse_json, read_document
from manuscripts.imaging.cutting import cut
from manuscripts.publish.iiif.manifests import manifest
from manuscripts.publish.public_urls import PublicUrls
from manuscripts.store.books import get_book
from manuscripts.store.readings.book_saving import save_book
from tests.support import documents
from tests.support.pages import difference, drawn

ABOUT = {
    "requiredStatement": {
        "label": "Credit",
        "value": "© <a href='https://example.org/'>A library</a><script>x()</script>",
    },
    "rights": "https://creativecommons.org/licenses/by/4.0/",
    "provider": [{"label": "A library", "homepage": "https://example.org/é|", "logo": "https://example.org/logo.png"}],
    "metadata": [{"label": "Note", "value": "<svg onload=x()>"}],
    "viewingDirection": "right-to-left",
}


@pytest.fixture(scope="session")
def validate(shared):
    schema = json.loads((shared / "iiif/presentation-3.schema.json").read_text("utf-8"))
    validator = jsonschema.Draft7Validator(schema, format_checker=jsonschema.FormatChecker())

    def validate(document):
        error = jsonschema.exceptions.best_match(validator.iter_errors(document))
        assert not error, f"{error.json_path}: {error.message[-300:]}"

    return validate


@pytest.mark.parametrize("version", [2, 3])
def test_a_manifest_has_the_cover_the_highlights_the_pictures_and_the_credit(start_server, cli, site, version):
    server = start_server(version=version)
    cli("ingest", server.book("text miniature text-2 miniature-2", **ABOUT))
    book_id = cli.book()["id"]
    cli("pin", book_id, 4)
    cli("hide", book_id, 1)
    cli("redraw", book_id, 4, "0.1,0.2,0.6,0.5")
    cli("alt-text", book_id, 4, "A king")
    reply = site.get(f"/books/{book_id}/manifest.json")
    made, canvases = reply.json, reply.json["items"]
    assert (reply.headers["Access-Control-Allow-Origin"], reply.mimetype) == ("*", "application/ld+json")
    assert [canvas["label"]["none"][0] for canvas in canvases] == ["miniature", "text-2", "miniature-2"]
    assert made["start"] == {"id": f"{server.url}/canvas/miniature-2", "type": "Canvas"}
    assert made["structures"][0]["label"] == {"none": ["Highlights"]}
    assert [item["id"] for item in made["structures"][0]["items"]] == [canvases[2]["id"], canvases[0]["id"]]
    assert ["annotations" in canvas for canvas in canvases] == [True, False, True]
    [picture], width, height = canvases[2]["annotations"][0]["items"], canvases[2]["width"], canvases[2]["height"]
    assert width == 3 * drawn("miniature-2").image.width
    region = [int(number) for number in picture["target"].removeprefix(f"{canvases[2]['id']}#xywh=").split(",")]
    assert region == pytest.approx([0.1 * width, 0.2 * height, 0.5 * width, 0.3 * height], abs=1)
    assert picture["body"]["value"] == "A king"
    thumbnail = Image.open(io.BytesIO(site.get(made["thumbnail"][0]["id"]).data))
    assert difference(thumbnail, cut(drawn("miniature-2").image, Box(0.1, 0.2, 0.6, 0.5))) < 4
    assert (made["rights"], made["viewingDirection"]) == (
        "http://creativecommons.org/licenses/by/4.0/",
        "right-to-left",
    )
    assert "A library" in made["requiredStatement"]["value"]["none"][0]
    assert not re.search("<script|<svg", reply.text)
    assert [page.main_image.service.id for page in read_document(made).pages] == [
        f"{server.url}/image/{name}" for name in ("miniature", "text-2", "miniature-2")
    ]
    [member] = site.get("/collection.json").json["items"]
    assert all(member[name] == made[name] for name in ("id", "thumbnail", "requiredStatement", "rights", "provider"))


def test_a_password_in_an_images_address_is_not_published(server, cli, site):
    address = f"{server.url}/image/text/full/max/0/default.jpg".replace("//", "//me:s3cret@")
    server.body("text")
    cli("ingest", server.publish("/m", documents.manifest(documents.canvas(documents.image(address)))))
    book = cli.book()
    reply = site.get(f"/books/{book['id']}/manifest.json")
    assert "s3cret" not in reply.text + site.get(f"/books/{book['id']}/pages/{book['pages'][0]['id']}").text
    assert site.get(reply.json["items"][0]["items"][0]["items"][0]["body"]["id"]).mimetype == "image/jpeg"


@pytest.mark.corpus
def test_exported_documents_follow_the_schema(shelf, server, validate, tmp_path):
    half = {"type": "SpecificResource", "source": server.body("miniature")}
    half["selector"] = {"type": "ImageApiSelector", "region": "pct:0,0,100,50", "rotation": "90"}
    odd = documents.manifest(documents.canvas(half), documents.canvas(), documents.canvas(server.body("text")), **ABOUT)
    shelf("ingest", server.publish("/odd", odd))
    shelf("export", "--format", "iiif", "--out", tmp_path / "out", "--base-url", "https://example.org/our iiif")
    paths = list(tmp_path.glob("out/**/*.json"))
    assert len(paths) == 9
    for path in paths:
        validate(json.loads(path.read_bytes()))


@pytest.mark.corpus
def test_every_real_manifest_is_republished_validly(shared, catalogue, validate):
    for path in sorted(Path(shared, "iiif/manifests").glob("*.json")):
        described = read_document(parse_json(path.read_bytes()))
        del described.pages[6:]
        with catalogue.writing() as connection:
            book = get_book(connection, save_book(connection, Reference(path), described))
            made = json.loads(manifest(connection, book, PublicUrls("https://example.org/")))
        validate(made)
        assert len(made["items"]) == len(described.pages)
        assert ("requiredStatement" in made) == bool(described.about.required_statement)
