import io
import json
import threading

import pytest
from PIL import Image

from cropping.boxes import Box
from manuscripts.imaging.cutting import cut
from tests.support.cli import causes, chosen_labels, wait_for
from tests.support.documents import canvas, collection, manifest
from tests.support.pages import difference, drawn
from tests.support.server import CANVAS_SCALE, Answer


@pytest.mark.parametrize("version", [2, 3])
def test_a_manifest_is_scored_and_its_picture_becomes_the_cover(start_server, cli, version):
    url = start_server(version=version).book("binding blank text miniature")
    assert cli("ingest", url).stdout == "1 book: 4 pages scored, 0 unchanged, 0 failed.\n"
    book = cli.book()
    assert (book["source"], book["label"], book["representative"]) == (url, "A book", [3])
    assert [page["kind"] for page in book["pages"]] == ["binding", "blank", "text", "picture"]
    assert Box(*book["pages"][3]["crop"]).iou(drawn("miniature").picture) > 0.8
    assert book["awaiting_display_crop"] == []


def test_published_boxes_frame_the_same_thing(server, cli, make_client):
    cli("ingest", server.book("miniature"))
    [page] = cli.book()["pages"]
    picture = cut(drawn("miniature").image, Box(*page["crop"]))
    x, y, width, height = (int(n) / CANVAS_SCALE for n in page["crop_on_canvas"].partition("#xywh=")[2].split(","))
    assert difference(drawn("miniature").image.crop((x, y, x + width, y + height)), picture) < 3
    region = server.answer(page["crop_url"].removeprefix(server.url)).body
    assert difference(Image.open(io.BytesIO(region)), picture) < 3


def test_ingesting_again_fetches_no_image_and_makes_no_duplicate(server, cli, tmp_path):
    url = server.book("text miniature")
    cli("ingest", url)
    before, asked = cli.book(), len(server.image_requests)
    saved_copy = tmp_path / "manifest.json"
    saved_copy.write_text(json.dumps(server.documents["/manifest.json"]))
    result = cli("ingest", url, url, f"https://viewer.example.org/?manifest={url}", saved_copy)
    assert "1 book: 0 pages scored, 2 unchanged" in result.stdout
    assert cli.book() == before | {"sources": [str(saved_copy), url]}
    assert len(server.image_requests) == asked


def test_a_failed_page_is_recorded_and_retried_alone(server, cli):
    url = server.book("text miniature plant")
    server.intercept = lambda request: Answer(403) if "/miniature/" in request.path else None
    assert "2 pages scored, 0 unchanged, 1 failed" in cli("ingest", url, exits=1).stdout
    book = cli.book()
    assert (causes(book), chosen_labels(book), book["complete"]) == ([None, "restricted", None], ["plant"], False)
    assert book["pages"][1]["score"] is None
    assert "restricted: 1\n" in cli("status").stdout
    assert "partly scored" in cli("list").stdout

    server.intercept, asked = lambda request: None, len(server.page_requests)
    cli("retry")
    assert len(server.page_requests) == asked + 1
    assert cli.book()["complete"]
    assert cli.json("status")["failures"] == []


def test_repeated_canvases_and_pages_without_images_keep_their_places(server, cli):
    twice = canvas(server.body("text"))
    cli("ingest", server.publish("/m", manifest(twice, canvas(), twice, canvas(server.body("plant")))))
    book = cli.book()
    assert [page["status"] for page in book["pages"]] == ["scored", "no image", "scored", "scored"]
    assert (book["representative"], book["complete"]) == ([3], True)


def test_nested_paged_and_cyclic_collections(server, cli):
    first, second, third = (server.book("text", f"/{name}", label=name) for name in ("first", "second", "third"))
    top = f"{server.url}/collection"
    inner = server.publish("/collection-inner", collection(first, second, top, label="Inner"))
    last_page = server.publish(
        "/page-2", {"@type": "sc:Collection", "manifests": [{"@id": third}], "next": f"{server.url}/page-1"}
    )
    first_page = server.publish("/page-1", {"@type": "sc:Collection", "next": last_page})
    paged = server.publish("/collection-paged", {"@type": "sc:Collection", "label": "Paged", "first": first_page})
    server.publish("/collection", collection(first, inner, f"{server.url}/collection-gone", paged, label="Top"))

    assert "1 source could not be read" in cli("ingest", top, exits=1).stdout
    assert [book["label"] for book in cli.books()] == ["first", "second", "third"]
    assert [row["label"] for row in cli.json("list", "--collection", "Paged")] == ["third"]
    assert {row["label"]: row["books"] for row in cli.json("list", "--collections")} == {
        "Top": 3,
        "Inner": 3,
        "Paged": 1,
    }
    assert [request.path for request in server.requests].count("/first") == 1

    server.publish("/collection-gone", collection(server.book("text", "/fourth", label="fourth")))
    cli("retry")
    assert len(cli.json("list", "--collection", "Top")) == 4


def test_paging_by_a_trailing_child_collection_goes_to_the_end(server, cli):
    link = server.book("text")
    for page in range(150, 0, -1):
        link = server.publish(f"/collection?page={page}", collection(link, label=f"Page {page}"))
    cli("ingest", link)
    assert [one["label"] for one in cli.book()["collections"]] == ["Page 1"]


def test_a_web_page_is_named_as_such(server, cli):
    url = server.publish("/record", Answer(body=b"<!DOCTYPE html><title>A record</title>"))
    assert "not a manifest" in cli("ingest", url, exits=1).stderr
    assert "not a manifest" in cli("inspect", url, exits=1).stderr
    assert cli.books() == []
    assert "not a manifest: 1" in cli("status").stdout
    assert "not a manifest" not in cli("status", "--forget-sources").stdout


def test_a_book_that_declares_access_control_waits_for_a_curator(server, cli):
    url = server.book("miniature", service=[{"id": f"{server.url}/login", "type": "AuthCookieService1"}])
    assert "frontispiece release" in cli("ingest", url).stdout
    cli("ingest", server.book("miniature"))  # a manifest that forgets its login releases nothing
    assert cli.book()["hidden"]
    cli("release", cli.book()["id"])
    cli("ingest", url)
    assert not cli.book()["hidden"]


def test_a_slow_host_does_not_hold_up_another(start_server, cli):
    slow, quick, carry_on = start_server(), start_server(), threading.Event()
    slow.intercept = lambda request: "/image/" in request.path and carry_on.wait(120) and None
    with cli.process(
        "ingest", slow.book("text text-2 text-3", label="Slow"), quick.book("plant", label="Quick")
    ) as process:
        wait_for(lambda: len(quick.image_requests) == 2)  # its page, and its crop
        assert [book["complete"] for book in cli.books()] == [True, False]
        carry_on.set()
        assert process.wait(120) == 0


def test_a_dry_run_reads_manifests_only(server, cli):
    cli.settings('[hosts."127.0.0.1"]\ninterval = 2')
    url = server.long_book(1000)
    lines = cli("ingest", "--dry-run", url).stdout.splitlines()
    assert lines[1].split() == [
        server.url.removeprefix("http://"),
        "1",
        "1000",
        "1000",
        "1011",
        "46.0",
        "MB",
        "0:33:42",
    ]
    assert len(server.requests) == 1
    assert "no library at" in cli("status", exits=1).stderr


def test_a_dry_run_counts_only_what_is_new(server, cli):
    cli("ingest", server.book("text"))
    assert "1 book, 1 page to fetch" in cli("ingest", "--dry-run", server.book("text plant")).stdout
    assert len(cli.book()["pages"]) == 1
