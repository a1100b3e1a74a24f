"""Large documents are built once for each change, kept compressed, and not even read for a client that has them."""

import gzip
from collections.abc import Callable
from hashlib import sha256

from cachetools import LRUCache
from flask import Response, current_app, request

from app.web.current import base_url
from app.web.lines import line
from app.web.second_site import answer_apart

KEPT_BYTES = 50_000_000


def kept_document(version: Callable[[], object], build: Callable[[], str], content_type: str) -> Response:
    """`version` changes whenever the document would, and raises if it may not be shown."""

    def tag() -> str:
        return sha256(repr((base_url(), request.path, version())).encode()).hexdigest()[:32]

    if request.if_none_match:
        with line("pages").turn():
            current = tag()
        if request.if_none_match.contains_weak(current):
            return _tagged(Response(status=304), current)
    with line("documents").turn():  # It lets one in at a time, so no document is built twice.
        if answer := answer_apart():
            return answer
        kept = current_app.extensions.setdefault("documents", LRUCache(KEPT_BYTES, len))
        if (packed := kept.get(current := tag())) is None:
            packed = gzip.compress(build().encode(), 4)
            if len(packed) <= KEPT_BYTES:
                kept[current] = packed
        if request.accept_encodings["gzip"]:
            return _tagged(Response(packed, headers={"Content-Encoding": "gzip"}, content_type=content_type), current)
        return _tagged(Response(gzip.decompress(packed), content_type=content_type), current)


def _tagged(response: Response, tag: str) -> Response:
    response.set_etag(tag, weak=True)
    response.vary.add("Accept-Encoding")
    return response
