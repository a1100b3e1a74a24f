"""Text and links from other people's manifests, in the forms that version 3 allows."""

import html
import re
from typing import Any
from urllib.parse import quote

from pydantic import AnyUrl, ValidationError

from manuscripts.descriptions import About
from manuscripts.publish.links import public_url
from manuscripts.text import is_markup, safe_markup, without_markup

Node = dict[str, Any]


def uri(address: str | None) -> str | None:
    """None unless it is an http(s) URL that a validator will take."""
    try:
        link = str(AnyUrl(public_url(address) or ""))
    except ValidationError:
        return None
    origin, path, fragment = re.split(r"(?<=[^/:])(/[^#]*)#?", link, maxsplit=1)
    path, fragment = (
        re.sub("%(?![0-9a-fA-F]{2})", "%25", quote(part, "%/:?@!$&'()*+,;=")) for part in (path, fragment)
    )
    return f"{origin}{path}{'#' if fragment else ''}{fragment}"


def open_uri(address: str | None) -> str | None:
    """None too if it works only with the password that it holds."""
    return uri(address) if address and not re.match(r"\w+://[^/?#]*@", address) else None


def label(text: str) -> Node:
    return {"none": [without_markup(text)]}


def rich_value(text: str) -> Node:
    """Viewers differ on what they take for HTML, so anything that could be is sent as harmless HTML."""
    if is_markup(text):
        return {"none": [f"<span>{safe_markup(text)}</span>"]}
    return {"none": [f"<span>{html.escape(text, quote=False)}</span>" if "<" in text else text]}


def pair(entry: dict[str, str]) -> Node:
    return {"label": label(entry["label"]), "value": rich_value(entry["value"])}


def link(address: str | None, name: str, kind: str = "Text", media_type: str = "text/html") -> list[Node]:
    return [{"id": found, "type": kind, "label": label(name), "format": media_type}] if (found := uri(address)) else []


def jpeg(address: str) -> Node:
    return {"id": address, "type": "Image", "format": "image/jpeg"}


def credit(about: About, document: str) -> Node:
    """What must go wherever the book's images go."""
    providers = [
        present(
            id=uri(provider["homepage"]) or f"{document}#provider-{number}",
            type="Agent",
            label=label(name := provider["label"] or "The holding institution"),
            homepage=link(provider["homepage"], name),
            logo=[{"id": logo, "type": "Image"}] if (logo := uri(provider["logo"])) else None,
        )
        for number, provider in enumerate(about.providers, 1)
    ]
    rights = uri((about.rights or "").replace("//www.", "//"))
    standard = re.match(
        r"http://(creativecommons\.org/(licenses|publicdomain)|rightsstatements\.org/vocab)/", rights or ""
    )
    return present(
        requiredStatement=about.required_statement and pair(about.required_statement),
        rights=standard and rights,
        provider=providers,
    )


def present(**properties: Any) -> Node:
    return {name: value for name, value in properties.items() if value}
