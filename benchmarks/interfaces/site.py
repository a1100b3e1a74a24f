"""Each address of the site, over HTTP, and the librarians' forms. Each is asked for the first time."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import requests

import manuscripts
from app.web import create_app
from benchmarks.figures import command, run, serving, timed
from benchmarks.interfaces.commands import PASSWORD
from benchmarks.large_library import WORDS, Subjects

# A generated library has none of these.
ABSENT = "static", "identity.logo", "identity.accent", "identity.about", "images.scan", "staff.images.scan"
QUERIES = {
    "shelf.shelf": ["", f"?q={WORDS[3]}"],
    "finding.wall": ["", "?q=a+ship", "?subject=ships"],
    "finding.by_region": ["?left=10&top=10&right=60&bottom=60"],
    "feeds.api.pictures": ["", "?q=a+horse"],
    "images.cover": ["", "?size=400", "?aspect=4:5"],
    "records.site_map": ["", "?page=1"],
    "records.oembed": ["?url={site}/books/{book_id}"],
}
FORMS = [
    ("/staff/books/{book_id}/decisions", {"action": "pin", "page": "{page_id}"}),
    ("/staff/decisions/2/undo", {}),
    ("/staff/books/{book_id}/pages/{page_id}", {"alt_text": "Lions"}),
    ("/staff/books", {"action": "uncrop", "book": "{book_id}"}),
    ("/staff/collections", {"label": "Herbals"}),
    ("/staff/collections/1", {"label": "Plants"}),
    ("/staff/taste?collection=1", {"action": "preview", "count": "3"}),
    ("/staff/books/{book_id}/retry", {}),
    ("/staff/ingests/1/cancel", {}),
    ("/staff/ingests/1/retry", {}),
    ("/staff/", {"urls": "https://example.org/only-queued.json"}),
]


def addresses_of(library: Path) -> list[str]:
    with manuscripts.open_library(library) as opened:
        rules = [rule for rule in create_app(opened).url_map.iter_rules() if "GET" in (rule.methods or ())]
    paths = [(re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule), rule.endpoint) for rule in rules]
    return [path + query for path, name in paths if name not in ABSENT for query in QUERIES.get(name, [""])]


def site_times(library: Path, subjects: Subjects, image: Path) -> Iterator[tuple[str, float]]:
    run(command(library, "add-account", "benchmark", "--password-stdin"), PASSWORD)
    run(command(library, "edit", subjects.book, "--record-id", "991"))
    values = {"book_id": subjects.book, "page_id": subjects.page, "picture_id": subjects.picture, "name": "991"}
    values |= {"other_id": subjects.other_picture, "collection_id": 1, "ingest_id": 1}
    with serving(library) as (site, _), requests.Session() as session:

        def ask(method: str, address: str, **more: object) -> requests.Response:
            reply = session.request(method, site + address.format(site=site, **values), allow_redirects=False, **more)
            reply.raise_for_status()
            return reply

        def post(address: str, **fields: str) -> float:
            token = re.findall(r'name="csrf_token" value="(.+?)"', ask("GET", "/staff/sign-in").text)[0]
            filled = {name: value.format(**values) for name, value in fields.items()} | {"csrf_token": token}
            return timed(partial(ask, "POST", address, data=filled))

        upload = {"image": image.read_bytes()}
        yield "The first search by words", timed(partial(ask, "GET", "/pictures?q=lion"))
        yield "The first search by an image", timed(partial(ask, "POST", "/pictures/by-image", files=upload))
        for address in ("/pictures/by-image", "/api/pictures/by-image"):
            yield f"POST {address}", timed(partial(ask, "POST", address, files=upload))
        yield "POST /staff/sign-in", post("/staff/sign-in", name="benchmark", password=PASSWORD)
        addresses = addresses_of(library)
        for address in [one for one in addresses if "{ingest_id}" not in one]:
            yield address, timed(partial(ask, "GET", address))
            if address.endswith(".json"):
                yield f"{address}, again", timed(partial(ask, "GET", address))
                known = {"If-None-Match": ask("GET", address).headers["ETag"]}
                yield f"{address}, 304", timed(partial(ask, "GET", address, headers=known))
        for address, fields in FORMS:
            yield f"POST {address}", post(address, **fields)
        yield "/staff/ingests/{ingest_id}", timed(partial(ask, "GET", "/staff/ingests/1"))
        yield "POST /staff/sign-out", post("/staff/sign-out")
