"""Reading a IIIF document of any version into a description."""

import json

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import BookDescription, CollectionDescription, Member
from manuscripts.iiif.about import read_about, texts_in_every_language
from manuscripts.iiif.canvases import read_canvas
from manuscripts.iiif.image_info import ImageInfo, read_info
from manuscripts.iiif.terms import read_terms
from manuscripts.iiif.values import (
    Node,
    address_of,
    declares_login,
    first_node,
    first_text,
    id_of,
    listed,
    nodes,
    size_of,
    tagged_texts,
    type_of,
    walk,
)
from manuscripts.iiif.viewer_links import manifest_in_state

Document = BookDescription | CollectionDescription | ImageInfo

TOO_DEEP = f"the document is nested more than {limits.DOCUMENT_DEPTH} levels deep"


def parse_json(body: bytes) -> Node:
    try:
        # Catalogue text often holds raw tabs and line breaks.
        document = json.loads(body, strict=False)
    except RecursionError as error:
        raise ReadError(Cause.TOO_LARGE, TOO_DEEP) from error
    except ValueError as error:
        if body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            message = "this is a web page, not a manifest; look on it for the IIIF logo or a link to the manifest"
            raise ReadError(Cause.NOT_IIIF, message) from error
        raise ReadError(Cause.NOT_IIIF, f"this is not a manifest: it is not valid JSON ({error})") from error
    if not isinstance(document, dict):
        raise ReadError(Cause.NOT_IIIF, "this is JSON, but not a manifest or a collection")
    if any(depth > limits.DOCUMENT_DEPTH for _, depth in walk(document)):
        raise ReadError(Cause.TOO_LARGE, TOO_DEEP)
    return document


def read_document(document: Node, base: str | None = None) -> Document:
    """`base` is the URL that the document came from, for relative ids."""
    kind = type_of(document)
    if kind == "manifest" or (not kind and "sequences" in document):
        return _manifest(document, base)
    if kind in ("collection", "collectionpage") or (not kind and document.keys() & {"manifests", "collections"}):
        return _collection(document, base)
    if kind == "annotation" and (address := manifest_in_state(document)):
        return CollectionDescription(None, [Member("manifest", address, None)], is_pointer=True)
    if kind not in ("canvas", "image") and size_of(document):
        return read_info(document)
    raise ReadError(Cause.NOT_IIIF, "this is JSON, but not a manifest or a collection")


def _manifest(manifest: Node, base: str | None) -> BookDescription:
    sequence = first_node(manifest.get("sequences"))
    if type_of(first_node(manifest.get("items"))) == "sequence":  # a draft of version 3
        sequence = first_node(manifest["items"])
    canvases = nodes(sequence.get("canvases") or sequence.get("items") if sequence else manifest.get("items"))
    limits.check_page_count(len(canvases))
    placeholder = bool(manifest.get("mediaSequences")) and (len(canvases) == 1 or "compatibilityHint" in sequence)
    pages = [read_canvas(canvas, base, placeholder, read_terms(sequence)) for canvas in canvases]
    label, *other_labels = [text for _, text in tagged_texts(manifest.get("label"))] or [""]
    return BookDescription(
        label or None,
        pages,
        read_about(manifest, sequence, pages),
        id_of(manifest),
        declares_login(manifest),
        tuple(other_labels),
        texts_in_every_language(manifest),
    )


def _collection(collection: Node, base: str | None) -> CollectionDescription:
    members: dict[str, Member] = {}
    lists = (("members", "manifest"), ("items", "manifest"), ("collections", "collection"), ("manifests", "manifest"))
    for key, usual_type in lists:
        for entry in listed(collection.get(key)):
            node = first_node(entry)
            kind = type_of(node) or usual_type
            if (address := address_of(entry, base)) and kind in ("manifest", "collection"):
                members.setdefault(address, Member(kind, address, first_text(node.get("label"))))
    next_page = address_of(collection.get("next") or collection.get("first"), base)
    return CollectionDescription(first_text(collection.get("label")), list(members.values()), next_page)
