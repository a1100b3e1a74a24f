"""What a person means by the name of a source."""

from pathlib import Path

from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.references import Reference, is_url
from manuscripts.iiif.viewer_links import manifest_in_link
from manuscripts.network.addresses import hostname_of


def named_by_operator(text: str) -> Reference:
    if is_url(text.strip()):
        url = manifest_in_link(text.strip()).partition("#")[0]
        return Reference(url, frozenset({hostname_of(url)}), typed=True)
    path = Path(text).expanduser().resolve()
    if not text or not path.exists():
        raise ReadError(Cause.NOT_FOUND, "there is no such file or folder, and a URL starts with http:// or https://")
    return Reference(path)
