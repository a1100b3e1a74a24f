"""The web site."""

from pathlib import Path

from flask import Flask
from flask_wtf.csrf import CSRFProtect

from app.web import errors, feeds, images, markup, staff
from app.web.current import NumberConverter, this_url
from app.web.lines import add_lines
from app.web.patrons import books, finding, identity, pages, pictures, records, shelf
from app.web.security import PublishedAt, add_headers, secret_key
from app.web.staff import sign_in
from manuscripts.library.api import Library
from manuscripts.library.staff.ingests import open_submissions

PACKAGE = Path(__file__).parent.parent
FORM_BYTES = 1_000_000


def create_app(library: Library) -> Flask:
    settings = library.settings
    site = Flask(__name__, template_folder=PACKAGE.parent / "templates", static_folder=PACKAGE / "static")
    base_url = settings["base_url"]
    site.config.update(
        SITE_TITLE=settings["site_title"],
        SECRET_KEY=secret_key(library.folder),
        SESSION_COOKIE_NAME=f"frontispiece-{library.id}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=bool(base_url and base_url.startswith("https:")),
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=FORM_BYTES,
        MAX_FORM_MEMORY_SIZE=FORM_BYTES,
    )
    if base_url:
        site.wsgi_app = published = PublishedAt(site.wsgi_app, base_url)  # type: ignore[method-assign]
        site.config["SESSION_COOKIE_PATH"] = published.prefix or "/"
    site.extensions["library"] = library
    site.extensions["submissions"] = open_submissions(library)
    site.extensions["identity"] = identity.identity_of(settings)
    site.url_map.converters["int"] = NumberConverter
    site.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    site.jinja_env.globals.update(
        site_title=settings["site_title"], this_url=this_url, identity=site.extensions["identity"]
    )
    site.jinja_env.filters.update(markup.FILTERS)

    sign_in.logins.init_app(site)
    add_lines(site)
    site.before_request(staff.guard)  # before the CSRF check reads the form: it says how large that may be
    protection = CSRFProtect(site)
    for view in (sign_in.keep_form, finding.by_image, feeds.api.by_image):  # They change nothing.
        protection.exempt(view)
    site.after_request(add_headers)
    for module in (shelf, books, pages, pictures, finding, records, identity, images, feeds, sign_in, staff, errors):
        site.register_blueprint(module.blueprint)
    return site
