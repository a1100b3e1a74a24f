"""The site before its library is there. It makes none: the disk may be unmounted, and an empty shelf would be a lie."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from flask import Flask
from werkzeug.exceptions import ServiceUnavailable

from manuscripts.domain.errors import NoLibrary

NO_LIBRARY = (
    "There is no library here yet, or its disk is not mounted. On the server, frontispiece add-account or "
    "frontispiece ingest makes one; the exact command was printed when the site started."
)


class WaitingSite:
    def __init__(self, open_site: Callable[[], Flask]) -> None:
        self.open_site, self.lock = open_site, threading.Lock()
        self.site: Flask | None = None

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        with self.lock, suppress(NoLibrary):
            self.site = self.site or self.open_site()
        return (self.site or ServiceUnavailable(NO_LIBRARY))(environ, start_response)
