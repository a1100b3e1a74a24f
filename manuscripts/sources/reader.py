"""Reading one reference: into a book, or into the further references that it holds."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.credentials import Redaction
from manuscripts.domain.provenance.descriptions import BookDescription, CollectionDescription, LocalFile
from manuscripts.domain.provenance.references import Reference, is_url
from manuscripts.domain.text import counted, storable
from manuscripts.iiif.documents import Document, parse_json, read_document
from manuscripts.network.addresses import host_of
from manuscripts.network.circuit_breaker import CircuitBreaker
from manuscripts.network.client import Client
from manuscripts.sources import folders
from manuscripts.sources.naming import named_by_operator
from manuscripts.sources.url_lists import ListEntry, read_url_list

KnownFiles = Callable[[str], Mapping[str, list[LocalFile]]]


@dataclass(frozen=True)
class Contents:
    book: BookDescription | None = None
    collection_label: str | None = None  # set if the members form a collection
    members: list[Reference] = field(default_factory=list)
    faults: list[tuple[str, ReadError]] = field(default_factory=list)  # rows of a list that name no source


class SourceReader:
    def __init__(self, client: Client, known_files: KnownFiles = lambda source: {}) -> None:
        self.client, self.known_files = client, known_files
        self.circuit_breaker = CircuitBreaker(client)

    def document(self, reference: Reference) -> Document:
        location = reference.location
        if isinstance(location, Path):
            return read_document(parse_json(_file_content(location)))
        fetched = self.circuit_breaker.attempt(
            host_of(location), location, lambda: self.client.json(location, reference.trusted, reference.typed)
        )
        return read_document(*fetched)

    @staticmethod
    def is_document(path: Path) -> bool:
        return not path.is_dir() and not _is_list(path)

    def read(self, reference: Reference, top_level: bool = True) -> Contents:
        location = reference.location
        if isinstance(location, Path) and location.is_dir():
            return self._folder(reference, location, top_level)
        if isinstance(location, Path) and _is_list(location):
            entries = read_url_list(_file_content(location), spreadsheet=location.suffix.lower() != ".txt")
            return listed_sources(entries, f"{reference.source}, line", reference.trusted)
        document = self.document(reference)
        if isinstance(document, CollectionDescription):
            members = [reference.leading_to(member.id) for member in document.members]
            if document.is_pointer:
                return Contents(
                    members=[replace(members[0], record_id=reference.record_id, shelfmark=reference.shelfmark)]
                )
            # Version 3 has no paging, so servers end each page with the next one as a child collection.
            if (
                members
                and members[-1].source.partition("?")[0] == reference.source.partition("?")[0]
                and (
                    "page" in members[-1].source.partition("?")[2].lower() and document.members[-1].type == "collection"
                )
            ):
                members[-1] = replace(members[-1], continues=True)
            members += [replace(reference.leading_to(document.next_page), continues=True)] if document.next_page else []
            label = Redaction(reference.all_secrets).text(document.label or "Untitled collection")
            return Contents(None, label, members)
        if not isinstance(document, BookDescription):
            raise ReadError(Cause.NOT_IIIF, "this describes a single image; it is not a manifest")
        if not document.pages:
            raise ReadError(Cause.NOT_IIIF, "the manifest lists no pages")
        return Contents(document)

    def _folder(self, reference: Reference, folder: Path, top_level: bool) -> Contents:
        listing = folders.entries(folder)
        files = folders.page_files(listing)
        members = [Reference(path.resolve(), reference.trusted) for path in listing if path.is_dir()]
        if others := [path for path in listing if path.suffix.lower() in folders.UNSUPPORTED_SUFFIXES]:
            self.client.notify(
                f"{folder}: skipped {counted(len(others), 'file')} of a format such as {others[0].suffix}."
            )
        if not files and (self.known_files(reference.source) or (top_level and not folders.holds_images(folder))):
            raise ReadError(Cause.NOT_FOUND, "the folder holds no JPEG, PNG, TIFF, JPEG 2000 or WebP images")
        book = folders.read_folder(folder, files, self.known_files(reference.source)) if files else None
        return Contents(book, storable(folder.name) if members and not book else None, members)


def _file_content(path: Path, most: int = limits.DOCUMENT_BYTES) -> bytes:
    try:
        if path.stat().st_size > limits.DOCUMENT_BYTES:
            raise ReadError(Cause.TOO_LARGE, f"the file is larger than the limit of {limits.DOCUMENT_BYTES:,} bytes")
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise ReadError(Cause.UNREADABLE, f"the file cannot be read: {error.strerror}") from error


def _is_list(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in folders.SUFFIXES:
        raise ReadError(Cause.NOT_IIIF, "this is a single image; ingest the folder that holds the book's pages")
    if suffix in (".xlsx", ".xls", ".ods"):
        raise ReadError(Cause.UNREADABLE, 'this is a workbook; save the list from the spreadsheet as "CSV UTF-8"')
    return suffix not in (".json", ".jsonld") and not re.match(rb"(\xef\xbb\xbf)?\s*[{<]", _file_content(path, 4096))


def listed_sources(
    entries: list[ListEntry], where: str, trusted: frozenset[str], check: Callable[[str], None] = lambda url: None
) -> Contents:
    """A bad line is a fault of its own, named by `where` and its number. `check` may refuse a URL."""
    contents = Contents()
    for entry in entries:
        try:
            if not is_url(entry.url) or re.search(r"\s+https?://", entry.url):
                message = f"expected one URL that starts with http:// or https://, found {entry.url[:200]!r}"
                raise ReadError(Cause.NOT_IIIF, message)
            if max(len(entry.record_id or ""), len(entry.shelfmark or "")) > limits.CATALOGUE_TIE_CHARACTERS:
                message = f"a record id or shelfmark has at most {limits.CATALOGUE_TIE_CHARACTERS} characters"
                raise ReadError(Cause.TOO_LARGE, message)
            row = named_by_operator(entry.url)
            check(row.source)
        except ReadError as error:
            contents.faults.append((f"{where} {entry.line}", error))
            continue
        contents.members.append(
            replace(row, trusted=row.trusted | trusted, record_id=entry.record_id, shelfmark=entry.shelfmark)
        )
    return contents
