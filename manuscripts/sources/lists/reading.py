"""From a list to the sources that it names."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.references import Reference, is_url
from manuscripts.sources.lists.entries import ListEntry, NoSources, SourceList, entries_of
from manuscripts.sources.lists.text_tables import decoded, text_rows
from manuscripts.sources.lists.workbooks import workbook_sheets
from manuscripts.sources.naming import named_by_operator

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
BOOK_SUFFIXES = (".pdf", ".json", ".jsonld")
SEVERAL_URLS = re.compile(r"\s+https?://|^[^?]*[,;|]https?://", re.IGNORECASE)

Fault = tuple[int, ReadError]  # with its line


def _local_path(folder: Path, cell: str) -> Path | None:
    """A folder, PDF or manifest. Lists that were made on Windows have backslashes, and their links are escaped."""
    for name in dict.fromkeys([cell, unquote(cell.replace("\\", "/"))]) if cell.strip("./\\~ ") else ():
        with suppress(OSError, RuntimeError, ValueError):
            path = folder / Path(name).expanduser()
            if path.is_dir() or (path.suffix.lower() in BOOK_SUFFIXES and path.is_file()):
                return path.resolve()
    return None


def _is_source(folder: Path, cell: str) -> bool:
    return is_url(cell) or _local_path(folder, cell) is not None


def pasted_list(text: str) -> SourceList:
    return entries_of(text_rows(text, spreadsheet=False), pasted=True)


def list_in_file(path: Path, content: bytes) -> SourceList:
    is_source = partial(_is_source, path.parent)
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        text, notes = decoded(content)
        found = entries_of(text_rows(text, spreadsheet=path.suffix.lower() != ".txt"), is_source)
        return replace(found, notes=notes + found.notes)
    sheets = {name: sheet for name, sheet in workbook_sheets(content).items() if sheet[0]}
    for name, (rows, links) in sheets.items():
        with suppress(NoSources):
            found, others = entries_of(rows, is_source, links=links), [repr(one) for one in sheets if one != name]
            return replace(
                found, notes=found.notes + [f"read the sheet {name!r}, and not {', '.join(others)}"] * bool(others)
            )
    raise NoSources


def _reference(entry: ListEntry, folder: Path | None) -> Reference:
    if entry.fault:
        raise ReadError(Cause.UNREADABLE, entry.fault)
    if is_url(entry.source) and not SEVERAL_URLS.search(entry.source):
        return named_by_operator(" ".join(entry.source.split()))
    if folder and (path := _local_path(folder, entry.source)):
        return Reference(path)
    or_local = ", or a folder or PDF that exists" if folder else ""
    message = f"expected one URL that starts with http:// or https://{or_local}, found {entry.source[:200]!r}"
    raise ReadError(Cause.NOT_IIIF, message)


def listed_sources(
    entries: list[ListEntry], folder: Path | None, check: Callable[[str], None] = lambda url: None
) -> tuple[list[Reference], list[Fault]]:
    """Only a list in a `folder` may name local files. `check` may refuse a URL. A bad line holds up no other."""
    limits.check_row_count(len(entries))
    found: dict[str, Reference] = {}
    faults = []
    for entry in entries:
        try:
            row = _reference(entry, folder)
            check(row.source)
            earlier = found.get(row.source, row).facts
            if differing := [name for name, value in entry.facts.items() if earlier.get(name, value) != value]:
                raise ReadError(
                    Cause.UNREADABLE, f"an earlier line gives this source another {differing[0]}, which is kept"
                )
            found[row.source] = replace(row, facts={**earlier, **entry.facts})
        except ReadError as error:
            faults.append((entry.line, error))
    return list(found.values()), faults
