"""Headers, the secret key, and the site's public address."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from filelock import FileLock
from flask import Response, g

KEY_FILE = "secret-key"
ZOOM_VIEWER_STYLE = "'sha256-9xTiqzfwFaL2SGb1rmr8gysEwVVjIvqWAgmZgqFqpEE='"  # the one rule that OpenSeadragon injects


def secret_key(folder: Path) -> str:
    """In a file that only its owner can read, and not in the catalogue, whose backups travel."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / KEY_FILE
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_text().strip():
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                file.write(secrets.token_hex(32))
        return path.read_text().strip()


def add_headers(response: Response) -> Response:
    """A page with the zoom viewer may reach its own image service, and no other host."""
    zoom = f" http://{g.zoom_host} https://{g.zoom_host}" if g.get("zoom_host") else ""
    framers = "*" if g.get("may_be_framed") else "'none'"
    inline = " data:" if g.get("inline_images") else ""
    response.headers.setdefault(
        "Content-Security-Policy",
        f"default-src 'none'; img-src 'self'{zoom}{inline}; connect-src 'self'{zoom}; script-src 'self'; "
        f"style-src 'self' {ZOOM_VIEWER_STYLE}; form-action 'self'; base-uri 'none'; frame-ancestors {framers}",
    )
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    # Always revalidated, so that a new cover shows, and what is hidden goes, at once.
    response.headers.setdefault("Cache-Control", "no-cache")
    return response


class PublishedAt:
    """Makes every request look as if it came to `base_url`, whether or not the proxy has stripped the prefix."""

    def __init__(self, site: Any, base_url: str) -> None:
        self.site, self.url = site, urlsplit(base_url)
        self.prefix = self.url.path.rstrip("/")  # still escaped, since Flask puts it in links as it is

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        path, prefix = environ["PATH_INFO"], unquote(self.prefix, "latin-1")
        if f"{path}/".startswith(f"{prefix}/"):
            path = path.removeprefix(prefix)
        public = {"wsgi.url_scheme": self.url.scheme, "HTTP_HOST": self.url.netloc, "SCRIPT_NAME": self.prefix}
        answer: Iterable[bytes] = self.site(environ | public | {"PATH_INFO": path or "/"}, start_response)
        return answer
