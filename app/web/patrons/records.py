"""For catalogues and other sites: books by record id, a strip to embed, and the sitemap."""

import re
from urllib.parse import unquote

from flask import Blueprint, Response, abort, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.web import images
from app.web.current import base_url, current_library, number_argument
from app.web.documents import kept_document
from manuscripts.domain.limits import SMALLEST_SIDE
from manuscripts.domain.text import without_markup
from manuscripts.library.patrons.feeds import shelf_version
from manuscripts.library.patrons.records import book_of_record, highlights_screen, sitemap

STRIP = {"width": 720, "height": 260}
THUMBNAIL_SIDE = 400

blueprint = Blueprint("records", __name__)


@blueprint.get("/records/<path:name>", merge_slashes=False)
def record(name: str) -> ResponseReturnValue:
    """Both paths come here, since only the end of one tells it from a record id with slashes."""
    if name.endswith("/thumbnail.jpg"):
        return images.cover(book_of_record(current_library(), name.removesuffix("/thumbnail.jpg")))
    return redirect(url_for("books.book", book_id=book_of_record(current_library(), name)))


@blueprint.get("/books/<book_id>/embed")
def strip(book_id: str) -> str:
    page = render_template("embed.html", **highlights_screen(current_library(), book_id))
    g.may_be_framed = True
    return page


@blueprint.get("/oembed")
def oembed() -> Response:
    if request.args.get("format", "json") != "json":
        abort(501, "Only the format json is offered.")
    ours = re.escape(base_url().partition("://")[2])
    named = re.fullmatch(rf"https?://{ours}(?:books/(\w+)|records/([^?#]+))/?(?:[?#].*)?", request.args.get("url", ""))
    if named is None:
        abort(404, "“url” must be the address of a book on this site.")
    library = current_library()
    screen = highlights_screen(library, named[1] or book_of_record(library, unquote(named[2])))
    size = {name: min(most, number_argument(f"max{name}") or most) for name, most in STRIP.items()}
    side, book = max(SMALLEST_SIDE, min(THUMBNAIL_SIDE, *size.values())), screen["book"]
    answer = jsonify(
        version="1.0",
        type="rich",
        title=without_markup(book.label),
        provider_name=library.settings["site_title"],
        provider_url=base_url(),
        html=render_template("parts/iframe.html", book=book, **size),
        thumbnail_url=url_for("images.cover", book_id=book.id, size=side, aspect="1:1", _external=True),
        thumbnail_width=side,
        thumbnail_height=side,
        **size,
    )
    answer.access_control_allow_origin = "*"
    return answer


@blueprint.get("/sitemap.xml")
def site_map() -> Response:
    library, page = current_library(), number_argument("page")

    def build() -> str:
        entries, pager = sitemap(library, page, base_url())
        parts = range(1, pager.last + 1) if not page and pager.last > 1 else ()
        return render_template("sitemap.xml", entries=entries, parts=parts)

    return kept_document(lambda: (shelf_version(library), page), build, "application/xml; charset=utf-8")


@blueprint.get("/robots.txt")
def robots() -> Response:
    """Crawlers are kept from what needs a model, and from endless lists."""
    paths = "/staff/", "/*?*q=", "/*/similar", "/*/region", "/*/beside/"
    lines = ["User-agent: *", *(f"Disallow: {request.script_root}{path}" for path in paths)]
    return Response("\n".join([*lines, f"Sitemap: {url_for('.site_map', _external=True)}", ""]), mimetype="text/plain")
