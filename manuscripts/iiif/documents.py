"""Reading a IIIF document of any version into a description."""

import json
import re
from collections.abc import Iterator

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import BookDescription, CollectionDescription, Member
from manuscripts.iiif.about import read_about, texts_in_every_language
from manuscripts.iiif.canvases import read_canvas
from manuscripts.iiif.image_info import ImageInfo, read_info
from manuscripts.iiif.terms import read_terms
from manuscripts.iiif.values import (
    Node,
    best_text,
    declares_login,
    first_node,
    first_text,
    id_of,
    listed,
    nodes,
    resolve_addresses,
    size_of,
    tagged_texts,
    type_of,
    walk,
    web_link,
)
from manuscripts.iiif.viewer_links import manifest_in_state

Document = BookDescription | CollectionDescription | ImageInfo

TOO_DEEP = f"the document is nested more than {limits.DOCUMENT_DEPTH} levels deep"


OTHER_FORMATS = {
    rb"\A\W{0,10}(<[\s\S]*)?<(\w+:)?mets[\s>]": "this is a METS file, not a IIIF manifest; ingest the folder that "
    "holds its images, or the manifest that its repository makes of it",
    rb"\APK\x03\x04": "this is a ZIP archive; unpack it, and ingest the folder on the command line",
    rb"\A%PDF-": "this is a PDF; save it with a name that ends in .pdf, and ingest that file on the command line",
}


def other_format(content: bytes) -> str | None:
    """What to do with a file that is neither IIIF nor a list."""
    return next((advice for mark, advice in OTHER_FORMATS.items() if re.search(mark, content[:4096])), None)


def parse_json(body: bytes) -> Node:
    try:
        # Catalogue text often holds raw tabs and line breaks.
        document = json.loads(body, strict=False)
    except RecursionError as error:
        raise ReadError(Cause.TOO_LARGE, TOO_DEEP) from error
    except ValueError as error:
        if advice := other_format(body):
            raise ReadError(Cause.UNREADABLE, advice) from error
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
    """`base` is the URL that the document came from, for relative ids. Without it, its own id serves."""
    if base := base or web_link(document):
        resolve_addresses(document, base)
    kind = type_of(document)
    if kind == "manifest" or (not kind and "sequences" in document):
        return _manifest(document)
    if kind in ("collection", "collectionpage") or (not kind and document.keys() & {"manifests", "collections"}):
        return _collection(document)
    if kind == "annotation" and (address := manifest_in_state(document)):
        return CollectionDescription(None, [Member("manifest", address, None)], is_pointer=True)
    if kind not in ("canvas", "image") and size_of(document):
        return read_info(document)
    raise ReadError(Cause.NOT_IIIF, "this is JSON, but not a manifest or a collection")


def canvases_in(manifest: Node) -> tuple[Node, list[Node]]:
    """Its first sequence, if its version has any, and its canvases."""
    sequence = first_node(manifest.get("sequences"))
    if type_of(first_node(manifest.get("items"))) == "sequence":  # a draft of version 3
        sequence = first_node(manifest["items"])
    return sequence, nodes(sequence.get("canvases") or sequence.get("items") if sequence else manifest.get("items"))


def _manifest(manifest: Node) -> BookDescription:
    sequence, canvases = canvases_in(manifest)
    limits.check_page_count(len(canvases))
    placeholder = bool(manifest.get("mediaSequences")) and (len(canvases) == 1 or "compatibilityHint" in sequence)
    pages = [read_canvas(canvas, placeholder, read_terms(sequence)) for canvas in canvases]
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


def _members(collection: Node) -> Iterator[Member]:
    lists = (("members", "manifest"), ("items", "manifest"), ("collections", "collection"), ("manifests", "manifest"))
    for key, usual_type in lists:
        for entry in listed(collection.get(key)):
            node = first_node(entry)
            kind = type_of(node) or usual_type
            is_whole = any(node.get(part) for part in ("sequences", *dict(lists)))
            if (address := id_of(entry)) and kind in ("manifest", "collection"):
                yield Member(kind, address, first_text(node.get("label")), {"type": kind} | node if is_whole else None)
            elif kind == "collection":
                yield from _members(node)


def _collection(collection: Node) -> CollectionDescription:
    members: dict[str, Member] = {}
    for member in _members(collection):
        members.setdefault(member.id, member)
    next_page = id_of(collection.get("next") or collection.get("first"))
    summary = best_text(collection.get("summary") or collection.get("description"))
    return CollectionDescription(
        first_text(collection.get("label")), list(members.values()), next_page, summary=summary
    )
