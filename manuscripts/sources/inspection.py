"""What `inspect` says of one source."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from manuscripts.domain.provenance.descriptions import BookDescription, CollectionDescription, PageDescription
from manuscripts.domain.provenance.facts import COLLECTION, FIELDS
from manuscripts.iiif.documents import Document
from manuscripts.sources.naming import named_by_operator
from manuscripts.sources.reader import SourceReader


def inspect_source(reader: SourceReader, source: str) -> dict[str, Any]:
    reference = named_by_operator(source)
    if isinstance(reference.location, Path) and not reader.is_document(reference.location):
        contents = reader.read(reference)
        if contents.book:
            return summary(contents.book)
        members = [
            {"type": "manifest", "id": member.source, "label": member.facts.get("title")}
            | {name: member.facts.get(name) for name in (*FIELDS, COLLECTION)}
            for member in contents.members
        ]
        faults = [f"{where}: {error}" for where, error in contents.faults]
        return {"type": "collection", "label": contents.collection_label, "members": members, "faults": faults}
    return summary(reader.document(reference)[0])


def summary(document: Document) -> dict[str, Any]:
    if isinstance(document, CollectionDescription):
        members = [{"type": one.type, "id": one.id, "label": one.label} for one in document.members]
        return {"type": "collection", **vars(document), "members": members}
    if isinstance(document, BookDescription):
        head = {"type": "manifest", "label": document.label, "access_controlled": document.access_controlled}
        return {**head, **asdict(document.about), "pages": [_page(page) for page in document.pages]}
    width, height = document.size
    return {"type": "image", "width": width, "height": height, "level": document.level, "version": document.version}


def _page(page: PageDescription) -> dict[str, Any]:
    image = page.images[0] if page.images else None
    return {
        "label": page.label,
        "image_service": image.service.id if image and image.service else None,
        "image_url": image.url if image else None,
        "region": image.region if image else None,
        "rotation": image.rotation if image else 0,
        "images": len(page.images),
    }
