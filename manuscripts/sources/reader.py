"""Reading one reference: into a book, or into the further references that it holds."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, Missing, ReadError
from manuscripts.domain.provenance.credentials import Redaction
from manuscripts.domain.provenance.descriptions import BookDescription, CollectionDescription, LocalFile, RawDocument
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.text import counted, storable
from manuscripts.iiif.documents import Document, other_format, parse_json, read_document
from manuscripts.network.addresses import host_of
from manuscripts.network.circuit_breaker import CircuitBreaker
from manuscripts.network.client import Client
from manuscripts.network.replies import StatusError
from manuscripts.sources import folders
from manuscripts.sources.copies import lesser_trees, scans_of
from manuscripts.sources.lists.reading import WORKBOOK_SUFFIXES, list_in_file, listed_sources
from manuscripts.sources.roles import book_name, is_copy_as_pdf


class Memory:
    """What earlier readings found, so that what is unchanged is not read again. This one knows nothing."""

    def files(self, source: str) -> Mapping[str, list[LocalFile]]:
        return {}

    def document(self, source: str) -> RawDocument | None:
        return None


@dataclass(frozen=True)
class Contents:
    book: BookDescription | None = None
    collection_label: str | None = None  # set if the members form a collection
    members: list[Reference] = field(default_factory=list)
    faults: list[tuple[str, ReadError]] = field(default_factory=list)  # rows of a list that name no source
    summary: str | None = None
    raw: RawDocument | None = None
    is_list: bool = False


class SourceReader:
    def __init__(self, client: Client, memory: Memory | None = None) -> None:
        self.client, self.memory = client, memory or Memory()
        self.circuit_breaker = CircuitBreaker(client)

    def document(self, reference: Reference) -> tuple[Document, RawDocument]:
        location = reference.location
        if isinstance(location, Path):
            raw = RawDocument(_file_content(location))
            return read_document(parse_json(raw.body)), raw
        known = self.memory.document(reference.source)
        try:
            node, raw = self.circuit_breaker.attempt(
                host_of(location),
                location,
                lambda: self.client.document(location, reference.trusted, reference.typed, known),
            )
        except StatusError as error:
            if error.status == 404 and reference.in_full:
                node, raw = reference.in_full, RawDocument(json.dumps(reference.in_full).encode(), location)
            elif error.status in (404, 410):
                raise Missing(str(error), for_good=error.status == 410) from error
            else:
                raise
        return read_document(node, raw.url), raw

    @staticmethod
    def is_document(path: Path) -> bool:
        return not (path.is_dir() or folders.is_pdf(path) or _is_list(path))

    def read(self, reference: Reference, top_level: bool = True) -> Contents:
        if isinstance(location := reference.location, Path):
            if not location.exists():
                raise Missing("there is no such file or folder")
            if location.is_dir():
                return self._folder(reference, location, top_level)
            if folders.is_pdf(location):
                return Contents(folders.read_pdf(location, self.memory.files(reference.source)))
            if _is_list(location):
                return self._list(reference, location)
        document, raw = self.document(reference)
        if isinstance(document, CollectionDescription):
            return replace(_collection(reference, document), raw=raw)
        if not isinstance(document, BookDescription):
            raise ReadError(Cause.NOT_IIIF, "this describes a single image; it is not a manifest")
        if not document.pages:
            raise ReadError(Cause.NOT_IIIF, "the manifest lists no pages")
        return Contents(document, raw=raw)

    def _list(self, reference: Reference, path: Path) -> Contents:
        listed = list_in_file(path, _file_content(path))
        for note in listed.notes:
            self.client.notify(f"{reference.source}: {note}.")
        members, faults = listed_sources(listed.entries, path.parent)
        members = [replace(member, trusted=member.trusted | reference.trusted) for member in members]
        named = [(f"{reference.source}, line {line}", error) for line, error in faults]
        return Contents(members=members, faults=named, is_list=True)

    def _folder(self, reference: Reference, folder: Path, top_level: bool) -> Contents:
        listing, known = folders.entries(folder), self.memory.files(reference.source)
        files, copy_folders, left_out = scans_of(folder, listing)
        copies = [*copy_folders, *(path for path in listing if files and is_copy_as_pdf(path, folder))]
        inner = [path for path in listing if (path.is_dir() or folders.is_pdf(path)) and path not in copies]
        for tree in lesser_trees(folder, inner):
            inner.remove(tree)
            self.client.notify(f"{tree}: left out, since a better copy of each of its books lies beside it.")
        if left_out or copies[len(copy_folders) :]:
            self.client.notify(f"{folder}: read {counted(len(files), 'scan')} from the best copy, and left the others.")
        if others := [path for path in listing if path.suffix.lower() in folders.UNSUPPORTED_SUFFIXES]:
            advice = " Unpack a ZIP archive to ingest what it holds." * any(
                one.suffix.lower() == ".zip" for one in others
            )
            skipped = f"skipped {counted(len(others), 'file')} of a format such as {others[0].suffix}"
            self.client.notify(f"{folder}: {skipped}.{advice}")
        if not files and (known or (top_level and not folders.holds_books(folder))):
            raise ReadError(
                Cause.NOT_FOUND, "the folder holds no JPEG, PNG, TIFF, JPEG 2000 or WebP images, and no PDF"
            )
        book = folders.read_folder(book_name(folder), files, known) if files else None
        members = [replace(reference.leading_to(path.resolve()), is_leaf=folders.is_pdf(path)) for path in inner]
        return Contents(book, storable(folder.name) if members and not book else None, members)


def _collection(reference: Reference, document: CollectionDescription) -> Contents:
    members = [
        replace(reference.leading_to(member.id), is_leaf=member.type == "manifest", in_full=member.in_full)
        for member in document.members
    ]
    if document.is_pointer:
        return Contents(members=[replace(members[0], facts=reference.facts)])
    # Version 3 has no paging, so servers end each page with the next one as a child collection.
    if members and document.members[-1].type == "collection":
        address, _, query = members[-1].source.partition("?")
        if address == reference.source.partition("?")[0] and "page" in query.lower():
            members[-1] = replace(members[-1], continues=True)
    members += [replace(reference.leading_to(document.next_page), continues=True)] if document.next_page else []
    redaction = Redaction(reference.all_secrets)
    summary = document.summary and redaction.text(document.summary)
    return Contents(None, redaction.text(document.label or "Untitled collection"), members, summary=summary)


def _file_content(path: Path, most: int | None = None) -> bytes:
    try:
        if most is None and path.stat().st_size > limits.DOCUMENT_BYTES:
            raise ReadError(Cause.TOO_LARGE, f"the file is larger than the limit of {limits.DOCUMENT_BYTES:,} bytes")
        with path.open("rb") as file:
            return file.read(most or limits.DOCUMENT_BYTES)
    except OSError as error:
        raise ReadError(Cause.UNREADABLE, f"the file cannot be read: {error.strerror}") from error


def _is_list(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in folders.SUFFIXES:
        raise ReadError(Cause.NOT_IIIF, "this is a single image; ingest the folder that holds the book's pages")
    if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise ReadError(Cause.UNREADABLE, 'this kind of workbook cannot be read; save it as .xlsx or "CSV UTF-8"')
    if suffix in WORKBOOK_SUFFIXES:
        return True
    if advice := other_format(start := _file_content(path, 4096)):
        raise ReadError(Cause.UNREADABLE, advice)
    return suffix not in (".json", ".jsonld") and not re.match(rb"(\xef\xbb\xbf)?\s*(\{|<(?!https?:))", start)
