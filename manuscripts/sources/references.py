"""A source as the operator or a document names it."""

import re
from dataclasses import dataclass
from pathlib import Path

from manuscripts.errors import Cause, ReadError
from manuscripts.iiif.viewer_links import manifest_in_link
from manuscripts.network.addresses import hostname_of
from manuscripts.text import storable


@dataclass(frozen=True)
class Reference:
    """Only the operator can give a Path: whatever a document names stays a string, and is only ever fetched."""

    location: str | Path
    trusted: frozenset[str] = frozenset()  # hosts that the operator named
    collections: tuple[int, ...] = ()  # every collection that it was reached through
    record_id: str | None = None
    shelfmark: str | None = None
    continues: bool = False  # a further page of the last of `collections`

    @property
    def source(self) -> str:
        return storable(str(self.location))


def is_url(text: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+.-]+://", text, re.IGNORECASE))


def named_by_operator(text: str) -> Reference:
    if is_url(text.strip()):
        url = manifest_in_link(text.strip()).partition("#")[0]
        return Reference(url, frozenset({hostname_of(url)}))
    path = Path(text).expanduser().resolve()
    if not text or not path.exists():
        raise ReadError(Cause.NOT_FOUND, "there is no such file or folder, and a URL starts with http:// or https://")
    return Reference(path)
