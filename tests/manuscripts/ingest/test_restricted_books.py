"""A login that only info.json declares, and keys in a source's address."""

import pytest

from manuscripts.domain.provenance.credentials import Redaction, secrets_in
from tests.support import documents
from tests.support.leaves import public_leaves, publish
from tests.support.server import Answer
from tests.support.site import crawl

KEY = "k3y-Zq81xTT"


@pytest.mark.both_databases
@pytest.mark.parametrize("declared_later", [False, True])
def test_a_login_in_info_json_alone_keeps_the_book_off_the_shelf(server, cli, site, declared_later):
    url, on_shelf = publish(server, [1, 2, 3]), []
    if declared_later:
        cli("ingest", url)
    else:
        server.intercept = lambda request: on_shelf.extend(site.get("/api/books").json["books"])
    server.more_info = {"service": [{"id": f"{server.url}/probe", "type": "AuthProbeService2"}]}
    assert "restricts access" in cli("ingest", url).stdout
    book = cli.book()
    assert (book["access_controlled"], public_leaves(site, book["id"]), on_shelf) == (True, None, [])
    assert book["id"] not in cli("export", "--format", "csv").stdout
    cli("release", book["id"])
    assert public_leaves(site, book["id"]) == [1, 2, 3]


@pytest.mark.parametrize(("status", "shown"), [(404, [1, 2]), (401, None), (403, None), (500, None)])
def test_a_book_is_withheld_unless_info_json_is_read_or_known_to_be_absent(server, cli, site, librarian, status, shown):
    server.intercept = lambda request: Answer(status) if request.path.endswith("info.json") else None
    url = publish(server, [1, 2])
    for canvas in server.documents["/book"]["items"]:
        canvas["items"][0]["items"][0]["body"] |= {"width": 96, "height": 512}
    cli("ingest", url, exits=1)
    book = cli.book()
    assert (book["complete"], public_leaves(site, book["id"])) == (True, shown)
    if status in (403, 500):
        assert all(
            "withheld until an image's info.json" in text
            for text in (cli("status").stdout, librarian.open("/staff/").text)
        )
        server.intercept = lambda request: None
        cli("retry")
        assert public_leaves(site, book["id"]) == [1, 2]


def test_releasing_an_unchecked_book_is_no_consent_to_a_restricted_one(server, cli, site):
    cli("ingest", "--queue", publish(server, [1]))
    assert public_leaves(site, book_id := cli.book()["id"]) is None
    assert "public" in cli("release", book_id).stdout
    server.more_info = {"service": {"profile": "http://iiif.io/api/auth/1/login"}}
    cli("retry")
    assert public_leaves(site, book_id) is None


def test_the_public_tier_of_a_restricted_image_is_used(server, cli):
    url = publish(server, [1], prefix="closed")
    server.images["open"] = server.images["closedleaf1.0"]
    server.more_info = {"service": {"profile": "http://iiif.io/api/auth/1/login"}}
    degraded = Answer(302, headers={"Location": f"{server.url}/image/open/info.json"})
    server.intercept = lambda request: (
        (degraded if request.path.endswith("info.json") else Answer(401)) if "closed" in request.path else None
    )
    cli("ingest", url)
    assert (cli.book()["complete"], cli.book()["hidden"]) == (True, True)


@pytest.mark.parametrize("place", ["query", "odd query", "collection's query", "password"])
def test_nothing_of_a_key_or_a_password_is_published(server, cli, site, tmp_path, place):
    query = {"odd query": f"?k={KEY}", "password": ""}.get(place, f"?key={KEY}")
    origin = server.url.replace("//", f"//reader:{KEY}@") if place == "password" else server.url
    publish(server, [1, 2])
    server.publish("/keyed.jpg" + query, server.answer("/image/leaf1.0/full/max/0/default.jpg"))
    server.images[KEY] = server.images["leaf2.0"]
    keyed, in_path = documents.image(f"{origin}/keyed.jpg{query}"), server.body(KEY)
    canvases = [documents.canvas(body, id=f"{origin}/canvas/{n}{query}") for n, body in enumerate((keyed, in_path))]
    own_address = f"{origin}/book{query}"
    links = {"homepage": [{"id": own_address}], "summary": f'<p>See <a href="{own_address}&amp;x=1">this</a></p>'}
    links["provider"] = [{"label": "Holder", "logo": [{"id": own_address}]}]
    document = documents.manifest(
        *canvases, id=own_address, metadata=[{"label": "From", "value": own_address}], **links
    )
    source = own_address
    server.publish(f"/book{query}", document)
    if place == "collection's query":
        source = server.publish(f"/collection{query}", documents.collection(server.publish("/book", document)))
    cli("ingest", source)
    cli("export", "--format", "iiif", "--out", tmp_path / "out", "--base-url", "https://example.org")
    exported = [path.read_text() for path in (tmp_path / "out").rglob("*.json")]
    assert KEY not in "".join([*crawl(site).values(), *exported, cli("export", "--format", "csv").stdout])
    assert site.get(f"/api/books?q={KEY}").json["total"] == 0
    assert public_leaves(site, cli.book()["id"]) == [1, 2]


def test_staff_are_shown_no_password(server, cli):
    origin = server.url.replace("//", f"//reader:{KEY}@")
    members = [url.replace(server.url, origin) for url in (publish(server, [1]), f"{server.url}/gone")]
    server.publish("/collection", documents.collection(*members))
    said = [cli("ingest", f"{origin}/collection", exits=1), cli("inspect", members[1], exits=1)]
    said += [
        cli("export"),
        cli("status"),
        cli("status", "--json"),
        cli("show", members[0]),
        cli("list", "--collections"),
    ]
    assert KEY not in "".join(result.output for result in said)
    assert cli.book()["source"] == members[0].replace(KEY, "***")


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/iipsrv.fcgi?IIIF=ms12/1.tif",
        "https://example.org/ms12/1.jpg?page=1&v=2",
        "https://example.org/a%2Fb",
    ],
)
def test_harmless_queries_are_kept(address):
    redaction = Redaction(secrets_in(f"https://example.org/manifest.php?book=ms12&raw=1&key={KEY}"))
    assert (redaction.link(address), redaction.text(f"MS 1 at {address}")) == (address, f"MS 1 at {address}")


def test_a_book_whose_images_are_mostly_new_is_checked_before_it_is_shown_again(server, cli, site):
    cli("ingest", publish(server, [1, 2, 3]))
    cli("ingest", "--queue", publish(server, [1, 2, 3, 4]))
    book_id = cli.book()["id"]
    assert public_leaves(site, book_id) == [1, 2, 3]
    cli("ingest", "--queue", publish(server, [1, 5, 6, 7]))
    assert public_leaves(site, book_id) is None
