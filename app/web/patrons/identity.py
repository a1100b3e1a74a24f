"""The library's own logo, colour and About page. The files are read when the site starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, current_app, render_template, request
from markdown_it import MarkdownIt
from markupsafe import Markup

from manuscripts.domain.errors import FrontispieceError

LOGO_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp", ".svg": "svg+xml"}
# Its hue stays. Where the browser can, its lightness is bounded so that text in it can be read in either scheme.
ACCENT = """:root {{ --accent: {0}; }}
@supports (color: oklch(from red l c h)) {{
  :root {{ --accent: oklch(from {0} min(l, 0.46) min(c, 0.16) h); }}
  @media (prefers-color-scheme: dark) {{ :root {{ --accent: oklch(from {0} max(l, 0.8) min(c, 0.11) h); }} }}
}}
"""

blueprint = Blueprint("identity", __name__)


@dataclass(frozen=True)
class Identity:
    logo: tuple[bytes, str] | None  # with its media type
    accent: str | None
    about: Markup | None


def _content(setting: str, path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FrontispieceError(f"{setting}: {path} cannot be read: {error.strerror}.") from error


def identity_of(settings: Mapping[str, Any]) -> Identity:
    logo, about = settings["site_logo"], settings["about_page"]
    if logo and logo.suffix.lower() not in LOGO_TYPES:
        raise FrontispieceError(f"site_logo: {logo} is not a PNG, JPEG, WebP or SVG file.")
    try:
        text = about and _content("about_page", about).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FrontispieceError(f"about_page: {about} is not UTF-8 text. Save it so.") from error
    return Identity(
        logo and (_content("site_logo", logo), f"image/{LOGO_TYPES[logo.suffix.lower()]}"),
        settings["accent_colour"],
        Markup(MarkdownIt("js-default").render(text)) if text else None,  # That preset takes no raw HTML.
    )


def _identity() -> Identity:
    identity: Identity = current_app.extensions["identity"]
    return identity


def _file(content: bytes, media_type: str) -> Response:
    response = Response(content, mimetype=media_type)
    response.add_etag()
    response.make_conditional(request)
    return response


@blueprint.get("/logo")
def logo() -> Response:
    return _file(*_identity().logo or abort(404))


@blueprint.get("/accent.css")
def accent() -> Response:
    return _file(ACCENT.format(_identity().accent or abort(404)).encode(), "text/css")


@blueprint.get("/about")
def about() -> str:
    return render_template("about.html", text=_identity().about or abort(404))
