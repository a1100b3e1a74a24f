"""The web site."""

from pathlib import Path

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException

from app.web import books, markup, pictures, shelf
from manuscripts.store.database.library import Library

PACKAGE = Path(__file__).parent.parent
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; img-src 'self'; style-src 'self'; form-action 'self'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(library: Library, site_title: str = "Frontispiece") -> Flask:
    site = Flask(__name__, template_folder=PACKAGE.parent / "templates", static_folder=PACKAGE / "static")
    site.extensions["library"] = library
    site.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    site.jinja_env.globals["site_title"] = site_title
    site.jinja_env.filters.update(markup.FILTERS)
    for module in (shelf, books, pictures):
        site.register_blueprint(module.blueprint)

    @site.after_request
    def secure(response: Response) -> Response:
        response.headers.update(SECURITY_HEADERS)
        return response

    @site.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[str, int]:
        return render_template("error.html", error=error), error.code or 500

    return site
