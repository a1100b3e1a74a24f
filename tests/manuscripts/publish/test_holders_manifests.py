"""What a holder's manifest says is carried over: into ours, and whole into an export of its own."""

import json

import pytest

from tests.support import documents
from tests.support.leaves import leaf, public_leaves, publish
from tests.support.server import Answer, jpeg

PDF = {"id": "https://example.org/book.pdf", "type": "Text", "label": {"en": ["PDF"]}, "format": "application/pdf"}
SEARCH = [{"@id": "https://example.org/search", "profile": "http://iiif.io/api/search/1/search"}]


def exported(cli, *options, exits=0):
    out = cli.library.parent / "manifests"
    said = cli("export", "--format", "manifests", "--out", out, *options, exits=exits).stderr
    return [json.loads(path.read_bytes()) for path in out.rglob("manifest.json")], said


@pytest.mark.parametrize("version", [2, 3])
def test_only_the_thumbnail_and_the_start_change(cli, start_server, version):
    server = start_server(version=version)
    cli("ingest", server.book("text miniature", rendering=[PDF], service=SEARCH, unheard_of={"é": [1.5, None]}))
    cli("pin", cli.book()["id"], 2)
    [written], _ = exported(cli)
    thumbnail = written.pop("thumbnail")
    start = written.pop("start")["id"] if version == 3 else written["sequences"][0].pop("startCanvas")
    assert written == server.documents["/manifest.json"]
    assert start == f"{server.url}/canvas/miniature"
    assert (thumbnail[0]["id"] if version == 3 else thumbnail["@id"]) == cli.book()["pages"][1]["crop_url"]


def test_a_manifest_that_would_show_a_hidden_page_or_a_key_is_left_out(cli, server):
    cli("ingest", publish(server, [1, 2]))
    assert exported(cli)[0]
    cli("hide", cli.book()["id"], 2)
    keyed = "/other?key=s3cr3tk3y"
    cli("ingest", publish(server, [3], keyed))
    manifests, said = exported(cli, exits=1)
    assert manifests == []
    assert all(words in said for words in ("hidden here", "a key"))


def test_our_manifest_keeps_paging_renderings_and_every_image(cli, site, server):
    publish(server, [1, 2, 3])
    main, x_ray, flap = (server.body(f"leaf{number}.0") for number in (1, 2, 3))
    home = f"{server.url}/canvas"
    choice = {"type": "Choice", "items": [main, x_ray]}
    canvas = documents.canvas(choice, flap, id=home, targets=[home, f"{home}#xywh=0,0,100,140"])
    manifest = documents.manifest(canvas | {"behavior": ["non-paged"]}, behavior=["paged"], rendering=[PDF])
    cli("ingest", server.publish("/layers", manifest))
    ours = site.get(f"/books/{cli.book()['id']}/manifest.json").json
    assert (ours["behavior"], ours["items"][0]["behavior"]) == (["paged"], ["non-paged"])
    assert ours["rendering"][0]["id"] == PDF["id"]
    whole, part = ours["items"][0]["items"][0]["items"]
    assert len(whole["body"]["items"]) == 2
    assert "xywh=0,0,100,140" in json.dumps(part["target"])


def test_relative_ids_are_resolved_against_where_the_manifest_was_found(cli, site, server):
    server.documents["/new/images/1.jpg"] = jpeg(leaf(7))
    server.publish("/new/manifest", documents.manifest(documents.canvas(documents.image("images/1.jpg"), id="c1")))
    cli("ingest", server.publish("/old", Answer(302, headers={"Location": "/new/manifest"})))
    assert public_leaves(site, cli.book()["id"]) == [7]
