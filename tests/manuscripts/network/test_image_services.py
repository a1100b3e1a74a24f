import pytest

from cropping.boxes import WHOLE, Box
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.iiif.documents import read_document
from manuscripts.imaging.cutting import cut
from manuscripts.ingest.page_fetcher import PageFetcher
from tests.support.documents import canvas, image, manifest
from tests.support.pages import difference, drawn
from tests.support.server import Answer, jpeg

PAGE = drawn("miniature").image
CROP = Box(0.13, 0.1, 0.87, 0.55)


@pytest.fixture
def fetcher(make_client):
    return PageFetcher(make_client())


def fetch(fetcher, body, box=WHOLE, side=512):
    page = read_document(manifest(canvas(body))).pages[0].main_image
    return fetcher.fetch("book", page, box, side, {"127.0.0.1"}).image


def statuses(server):
    return [request.status for request in server.requests]


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("level", [0, 1, 2])
def test_every_version_and_level_gives_page_and_crop_without_a_refusal(start_server, fetcher, version, level):
    server = start_server(version=version, level=level)
    page, crop = fetch(fetcher, server.body("miniature")), fetch(fetcher, server.body("miniature"), CROP, 1000)
    assert max(page.size) in range(500, 513)
    assert difference(page, PAGE) < 3
    assert crop.size == cut(PAGE, CROP).size
    assert difference(crop, cut(PAGE, CROP)) < 3
    assert set(statuses(server)) == {200}


def test_a_page_takes_one_small_request_and_a_crop_is_a_region(server, fetcher):
    fetch(fetcher, server.body("miniature"))
    assert [request.path for request in server.requests] == ["/image/miniature/full/365,/0/default.jpg"]
    fetch(fetcher, server.body("miniature"), CROP, 400)
    assert server.image_requests[-1] == "/image/miniature/117,126,666,567/400,/0/default.jpg"


def test_a_declared_size_is_only_a_hint(server, fetcher):
    preview = server.body("miniature") | {"width": 90, "height": 126}
    assert max(fetch(fetcher, preview).size) > 500
    assert difference(fetch(fetcher, preview, CROP), cut(PAGE, CROP)) < 3


def test_a_small_image_is_never_enlarged(server, fetcher):
    server.images["small"] = PAGE.resize((200, 280))
    undeclared = server.body("small") | {"width": None}
    assert fetch(fetcher, undeclared).size == (200, 280)
    assert set(statuses(server)) == {200}


@pytest.mark.parametrize(("version", "refusal"), [(2, 403), (3, 400), (3, 404), (2, 501), (2, 500)])
def test_after_a_size_is_refused_info_is_read_and_the_lesson_kept(start_server, fetcher, version, refusal):
    server = start_server(version=version)
    server.max_width, server.size_refusal = 400, refusal
    for name in ("miniature", "text", "plant"):
        assert max(fetch(fetcher, server.body(name)).size) in (399, 400)
    assert statuses(server).count(refusal) == (5 if refusal == 500 else 1)  # a 500 is retried first


@pytest.mark.parametrize("has_info", [True, False])
def test_the_other_quality_name_is_tried_once_and_remembered(start_server, fetcher, has_info):
    server = start_server(version=2)
    server.quality = "native"
    server.intercept = lambda request: Answer(404) if "info.json" in request.path and not has_info else None
    for name in ("miniature", "text", "plant"):
        assert difference(fetch(fetcher, server.body(name)), drawn(name).image) < 3
    assert sum("default.jpg" in path for path in server.image_requests) == 1


@pytest.mark.parametrize("version", [2, 3])
def test_level_0_with_tiles_alone_is_stitched(start_server, fetcher, version):
    server = start_server(version=version, level=0)
    server.listed, server.has_full, server.tile = (), False, 256
    assert difference(fetch(fetcher, server.body("miniature")), PAGE) < 3
    assert difference(fetch(fetcher, server.body("miniature"), CROP), cut(PAGE, CROP)) < 3


def test_level_0_with_neither_sizes_nor_tiles(start_server, fetcher):
    server = start_server(level=0)
    server.listed = ()
    assert difference(fetch(fetcher, server.body("miniature")), PAGE) < 3


def test_a_server_that_claims_more_than_it_has(start_server, fetcher):
    server = start_server(level=0)
    for name in ("miniature", "text"):
        body = server.body(name)
        body["service"][0]["profile"] = "level2"
        assert difference(fetch(fetcher, body), drawn(name).image) < 3
    assert statuses(server).count(404) == 1


def test_a_server_that_ignores_the_region_does_not_pass_off_the_page_as_the_crop(server, fetcher):
    server.intercept = lambda request: jpeg(PAGE) if "/117,126," in request.path else None
    assert difference(fetch(fetcher, server.body("miniature"), CROP), cut(PAGE, CROP)) < 3


def test_an_image_without_a_service_is_cut_here(server, fetcher):
    body = image(server.publish("/page.jpg", jpeg(PAGE)))
    assert difference(fetch(fetcher, body, CROP), cut(PAGE, CROP)) < 3


def test_a_dead_service_falls_back_on_the_image_itself(server, fetcher):
    body = image(server.publish("/page.jpg", jpeg(PAGE)), service=[server.service("gone")])
    assert difference(fetch(fetcher, body), PAGE) < 3


def test_a_host_with_a_size_limit_is_never_asked_for_more(start_server, make_client):
    server = start_server(version=1)
    fetcher = PageFetcher(make_client(hosts={"127.0.0.1": {"max_side": 600}}))
    assert max(fetch(fetcher, server.body("miniature"), WHOLE, 1000).size) <= 600
    server.intercept = lambda request: Answer(400) if request.path.endswith(".jpg") else None
    with pytest.raises(ReadError):
        fetch(fetcher, server.body("miniature"))
    assert not [request for request in server.requests if "/full/full/" in request.path or "/preview/" in request.path]


@pytest.mark.parametrize("service", [True, False])
def test_a_turned_region_is_the_page(server, fetcher, service):
    source = server.body("miniature") if service else image(server.publish("/page.jpg", jpeg(PAGE)))
    body = {"type": "SpecificResource", "source": source, "selector": {"region": "0,0,900,700", "rotation": "90"}}
    shown = PAGE.crop((0, 0, 900, 700)).rotate(-90, expand=True)
    assert difference(fetch(fetcher, body), shown) < 3
    assert difference(fetch(fetcher, body, CROP), cut(shown, CROP)) < 3


@pytest.mark.parametrize(
    ("published", "asked"),
    [
        ("/a%2fb%2Fc%7E+d", "/a%2fb%2Fc%7E+d"),
        ("/Add MS é/", "/Add%20MS%20%C3%A9"),
        ("/fcgi?IIIF=/x/../y.tif", "/fcgi?IIIF=/x/../y.tif"),
    ],
)
def test_ids_reach_the_server_as_published(server, fetcher, published, asked):
    server.intercept = lambda request: jpeg(PAGE)
    body = server.body("miniature")
    body["service"][0]["id"] = server.url + published
    fetch(fetcher, body)
    assert server.image_requests == [f"{asked}/full/365,/0/default.jpg"]


def test_the_id_inside_info_json_is_not_followed(start_server, fetcher):
    server, other = start_server(level=0), start_server()
    body = server.body("miniature")
    server.publish("/image/miniature/info.json", server.info("miniature") | {"id": f"{other.url}/image/miniature"})
    fetch(fetcher, body)
    assert not other.requests


@pytest.mark.parametrize(
    ("answer", "declared", "cause"),
    [
        (Answer(401), False, Cause.LOGIN),
        (Answer(403), True, Cause.LOGIN),
        (Answer(200, b"<html><input type='password'></html>"), False, Cause.LOGIN),
        (Answer(403), False, Cause.RESTRICTED),
        (Answer(200, b"<html>Try later</html>", {"Content-Type": "image/jpeg"}), False, Cause.NOT_IMAGE),
        (Answer(200, jpeg(PAGE).body[:9000]), False, Cause.NOT_IMAGE),
    ],
)
def test_a_refusal_is_reported_by_its_cause(server, fetcher, answer, declared, cause):
    body = server.body("miniature")
    body["service"] += [{"id": f"{server.url}/login", "type": "AuthCookieService1"}] * declared
    server.intercept = lambda request: answer if request.path.endswith(".jpg") else None
    with pytest.raises(ReadError) as raised:
        fetch(fetcher, body)
    assert raised.value.cause == cause
    assert len(server.requests) <= 5
