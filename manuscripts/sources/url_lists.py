"""Lists of URLs: a text file, or a spreadsheet's CSV."""

import csv
import io
import re
from dataclasses import dataclass

from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.references import is_url
from manuscripts.domain.text import storable

DELIMITERS = "\t;,"
HEADINGS = {
    "url": re.compile(r"(iiif)?(manifest)?(url|uri|link)s?|(iiif)?manifests?|iiif|source"),
    "record_id": re.compile(r"recordid"),
    "shelfmark": re.compile(r"shelfmark"),
}
ADDRESS_LIKE = re.compile(r"^\S+/\S+$|^www\.|://")
# Where a URL plainly ends, or begins, at a comma or semicolon.
CELL_BORDER = re.compile(
    r"(\.json|/manifest)[,;]|^[^:]*[,;]\s*https?://|^\s*https?://\S*[,;]\S*[^\S\r\n]+\S", re.IGNORECASE
)
SEVERAL_COLUMNS = 'several columns hold URLs; head the one to ingest "url"'

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class ListEntry:
    line: int
    url: str  # not always a valid one: the caller reports those by line
    record_id: str | None = None
    shelfmark: str | None = None


def read_url_list(content: bytes, spreadsheet: bool, pasted: bool = False) -> list[ListEntry]:
    try:
        text = content.decode("utf-8-sig")
        rows = _table(text, spreadsheet)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        message = f'line {line} is not UTF-8 text; save a list of URLs as UTF-8 ("CSV UTF-8" in a spreadsheet)'
        raise ReadError(Cause.UNREADABLE, message) from error
    except csv.Error as error:
        raise ReadError(Cause.UNREADABLE, f"this is not a manifest, and not a well-formed CSV file: {error}") from error
    if text.count('"') % 2 and (unclosed := [line for line, cells in rows if any("\n" in cell for cell in cells)]):
        raise ReadError(Cause.UNREADABLE, f"a quotation mark before line {unclosed[-1]} is never closed")
    first = next((number for number, (_, cells) in enumerate(rows) if any(map(is_url, cells))), None)
    if first is None and pasted:
        return [ListEntry(line, _urls_in(cells)) for line, cells in rows]
    if first is None:
        raise ReadError(
            Cause.NOT_IIIF, "this is not a manifest, and it lists no URL that starts with http:// or https://"
        )
    # Whatever stands above the header is a title. Without a header, so are words at the top of a file.
    header = max(range(first), key=lambda number: (len(_columns(rows[number][1])), number), default=None)
    columns = _columns(rows[header][1]) if header is not None else {}
    if header is None or not columns:
        above = [row for row in rows[:first] if pasted or any(ADDRESS_LIKE.search(cell) for cell in row[1])]
        if all(sum(map(is_url, cells)) > 1 for _, cells in rows[first:]):
            raise ReadError(Cause.UNREADABLE, SEVERAL_COLUMNS)
        return [ListEntry(line, _urls_in(cells)) for line, cells in above + rows[first:]]
    body = rows[header + 1 :]
    with_urls = {column for _, cells in body for column, cell in enumerate(cells) if is_url(cell)}
    if columns.get("url") not in with_urls:
        if len(with_urls) > 1:
            raise ReadError(Cause.UNREADABLE, SEVERAL_COLUMNS)
        columns["url"] = with_urls.pop()

    def cell(cells: list[str], name: str) -> str | None:
        column = columns.get(name, len(cells))
        return " ".join(cells[column].split()) or None if column < len(cells) else None

    entries = []
    for line, cells in body:
        if cells == rows[header][1]:
            continue
        if columns.keys() > {"url"} and any(cells[len(rows[header][1]) :]):
            raise ReadError(Cause.UNREADABLE, f"line {line} has more cells than the header; quote values with commas")
        entries.append(ListEntry(line, cell(cells, "url") or "", cell(cells, "record_id"), cell(cells, "shelfmark")))
    return entries


def _urls_in(cells: list[str]) -> str:
    """Several, or none, make a bad line."""
    return " ".join(" ".join(list(filter(is_url, cells)) or cells).split())


def _columns(cells: list[str]) -> dict[str, int]:
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    found = {key: [n for n, name in enumerate(names) if pattern.fullmatch(name)] for key, pattern in HEADINGS.items()}
    return {key: min(numbers, key=lambda n: "manifest" not in names[n]) for key, numbers in found.items() if numbers}


def _cell(text: str) -> str:
    bare = storable(text).replace("\u200b", "").replace("\ufeff", "").strip()
    return bare[1:-1] if bare[:1] + bare[-1:] in ("<>", '""') else bare


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, list(map(_cell, cells))) for cells in reader]
    return [
        (line, cells) for line, cells in rows if any(cells) and not (cells[0].startswith("#") and len(cells[0]) > 1)
    ]


def _table(text: str, spreadsheet: bool) -> list[Row]:
    """URLs hold commas and semicolons of their own, so a delimiter counts only if a header or every row shows it."""
    tables = [_rows(text, delimiter) for delimiter in DELIMITERS]
    for rows in tables:
        if any(len(cells) > 1 and _columns(cells) and not any(map(is_url, cells)) for _, cells in rows[:20]):
            return rows
    with_urls = [line for line in text.splitlines() if "://" in line and not line.startswith("#")]
    for rows in tables if spreadsheet or all(map(CELL_BORDER.search, with_urls)) else []:
        widths = {len(cells) for _, cells in rows if any(map(is_url, cells))}
        if widths and min(widths) > 1:
            return rows
    return [
        (line, [_cell(cell.rstrip(",; ")) for cell in cells]) for line, cells in tables[0] if "".join(cells).strip(",;")
    ]
