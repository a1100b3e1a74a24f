"""Every picture at display size, for as few requests as its host allows."""

import io

import pytest
from PIL import Image

from tests.support.pages import difference, drawn, write_book
from tests.support.server import Server

BOXES = "0.1,0.66,0.6,0.9", "0.65,0.66,0.9,0.86"


def sizes(site):
    pictures = sorted(site.get("/api/pictures").json["pictures"], key=lambda picture: picture["id"])
    return [max(Image.open(io.BytesIO(site.get(picture["image_url"]).data)).size) for picture in pictures]


def enlarged(name):
    return drawn(name).image.resize((2286, 3200))


def with_two_more_pictures(cli, server: Server):
    """The image requests that they cost."""
    server.images["miniature"] = enlarged("miniature")
    cli("ingest", server.book("miniature"))
    for box in BOXES:
        cli("add-picture", cli.book()["id"], 1, box)
    asked = len(server.image_requests)
    cli("retry")
    return server.image_requests[asked:]


@pytest.mark.parametrize("level", [0, 1])
def test_the_pictures_of_a_page_come_in_one_request(cli, site, start_server, level):
    server = start_server(level=level)
    assert len(with_two_more_pictures(cli, server)) == 1
    assert sizes(site) == pytest.approx([1000, 1000, 640], abs=2)
    for picture in site.get("/api/pictures").json["pictures"]:
        left, top, right, bottom = picture["box"]
        true = server.images["miniature"].crop((left * 2286, top * 3200, right * 2286, bottom * 3200))
        assert difference(Image.open(io.BytesIO(site.get(picture["image_url"]).data)), true) < 3


@pytest.mark.parametrize("limited_by", ["server", "settings"])
def test_a_host_with_a_size_limit_is_asked_for_each_picture(cli, site, server, limited_by):
    if limited_by == "server":
        server.max_width = 1000
    else:
        cli.settings('[hosts."127.0.0.1"]\nmax_side = 1000')
    requests = with_two_more_pictures(cli, server)
    assert [int(path.split("/")[4].split(",")[0]) <= 1000 for path in requests] == [True, True]
    assert sizes(site) == pytest.approx([1000, 1000, 640], abs=2)


def test_unchosen_pictures_are_sharp_and_come_after_the_chosen(cli, site, server):
    names = [f"miniature-{number}" for number in range(8)]
    server.images |= {name: enlarged(name) for name in names}
    cli("ingest", server.book(" ".join(names)), "--connections", 1)
    assert sizes(site) == pytest.approx([1000] * 8, abs=2)
    crops = [path.split("/")[2] for path in server.image_requests if "/full/" not in path]
    assert crops[:5] == [names[index] for index in cli.book()["representative"]]


def test_a_folders_pictures_and_its_zoom_come_from_the_scans_while_those_are_unchanged(cli, site, tmp_path):
    scan = write_book(tmp_path / "book", "text text-2") / "1.jpg"
    enlarged("miniature").save(scan)
    cli("ingest", scan.parent)
    assert sizes(site) == pytest.approx([1000], abs=2)
    page = site.get("/api/pictures").json["pictures"][0]["page_url"]
    assert Image.open(io.BytesIO(site.get(f"{page}/scan.jpg").data)).size == (2286, 3200)
    scan.with_name("2.jpg").replace(scan)
    assert site.get(f"{page}/scan.jpg").status_code == 404
    assert "scan.jpg" not in site.get(page).text
