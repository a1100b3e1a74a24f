"""Text and links from other people's manifests, in the forms that version 3 allows."""

import html
import json
import re
from typing import Any
from urllib.parse import quote

from pydantic import AnyUrl, ValidationError

from manuscripts.domain.provenance.descriptions import About
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.text import is_markup, safe_markup, without_markup
from manuscripts.iiif.values import as_lines
from manuscripts.publish.links import public_url
from manuscripts.publish.public_urls import PublicUrls

Node = dict[str, Any]

NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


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


def canonical(urls: PublicUrls) -> PublicUrls:
    return PublicUrls(uri(urls.base) or urls.base)


def label(text: str) -> Node:
    return {"none": [without_markup(text)]}


def _as_xml(markup: str) -> str:
    """IIIF's HTML must be well-formed XML."""
    markup = re.sub(r'href="[^"]*"', lambda link: link[0].replace("<", "&lt;").replace(">", "&gt;"), markup)
    return NOT_XML.sub("", markup.replace("<br>", "<br/>").replace("&nbsp;", "\u00a0"))


def rich_value(text: str) -> Node:
    """Viewers differ on what they take for HTML, so anything that could be is sent as harmless HTML."""
    if not (is_markup(text) or "<" in text):
        return {"none": [text]}
    return {
        "none": [_as_xml(f"<span>{safe_markup(text) if is_markup(text) else html.escape(text, quote=False)}</span>")]
    }


def pair(entry: dict[str, str]) -> Node:
    return {"label": label(entry["label"]), "value": rich_value(entry["value"])}


def link(address: str | None, name: str, kind: str = "Text", media_type: str | None = "text/html") -> list[Node]:
    media_type = media_type if re.fullmatch(r"[a-z]+/[a-z0-9.+-]+", media_type or "") else None
    return [present(id=found, type=kind, label=label(name), format=media_type)] if (found := uri(address)) else []


def jpeg(address: str) -> Node:
    return {"id": address, "type": "Image", "format": "image/jpeg"}


def credit(about: About, terms: Terms, document: str) -> Node:
    """What must go wherever an image with these terms goes."""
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
    return terms_properties(terms, about) | present(provider=providers)


def terms_properties(terms: Terms, about: About) -> Node:
    """A licence that is no standard URI joins the statement, where it is not among the manifest's own metadata."""
    standard = re.match(
        r"http://(creativecommons\.org/(licenses|publicdomain)|rightsstatements\.org/vocab)/", terms.rights or ""
    )
    lines = as_lines([*terms.credits, *(text for text in terms.licences if text not in about.terms.licences)])
    heading = about.required_statement["label"] if about.required_statement else "Attribution"
    return present(
        requiredStatement=lines and pair({"label": heading, "value": lines}), rights=standard and terms.rights
    )


def present(**properties: Any) -> Node:
    return {name: value for name, value in properties.items() if value}


def checked(kind: str, **properties: Any) -> Node:
    """A document's own properties, by way of iiif-prezi3. Its items are left out, since checking them takes seconds."""
    import iiif_prezi3  # It is slow to load, and an unchanged export never needs it.

    return dict(json.loads(getattr(iiif_prezi3, kind)(items=[], **properties).json()))
