"""The rows of a text file, or of a spreadsheet's CSV."""

import csv
import io
import re
from typing import Any

from charset_normalizer import from_bytes

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.references import is_url
from manuscripts.domain.text import storable
from manuscripts.sources.lists.headings import HEADER_WITHIN, Row, columns_in

DELIMITERS = "\t;,"
# What spreadsheets write. A free guess takes a short list in French for Czech, and its è for č.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Where a URL plainly ends, or begins, at a comma or semicolon.
CELL_BORDER = re.compile(
    r"(\.json|/manifest)[,;]|^[^:]*[,;]\s*https?://|^\s*https?://\S*[,;]\S*[^\S\r\n]+\S", re.IGNORECASE
)


def decoded(content: bytes) -> tuple[str, list[str]]:
    """The text, and a note if its encoding was a guess."""
    if (best := from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()) is None:
        raise ReadError(Cause.UNREADABLE, 'this is no text that we can read; save the list as "CSV UTF-8" or .xlsx')
    example = re.search(r"[^\s,;]*[^\x00-\x7f][^\s,;]*", text := str(best))
    if example is None or best.encoding.startswith("utf"):
        return text, []
    return text, [f'read as Windows-1252; if {example[0][:40]!r} is wrong, save it as "CSV UTF-8" and ingest it again']


def text_rows(text: str, spreadsheet: bool) -> list[Row]:
    try:
        delimiters = DELIMITERS if '"' in text else ","  # Only a quoted cell can span lines.
        limits.check_row_count(min(_fewest_entries(text, delimiter) for delimiter in delimiters))
        rows = _table(text, spreadsheet)
    except csv.Error as error:
        raise ReadError(Cause.UNREADABLE, f"this is not a manifest, and not a well-formed CSV file: {error}") from error
    if text.count('"') % 2 and (unclosed := [line for line, cells in rows if any("\n" in cell for cell in cells)]):
        raise ReadError(Cause.UNREADABLE, f"a quotation mark before line {unclosed[-1]} is never closed")
    return rows


def bare_cell(text: str) -> str:
    """Without what people and spreadsheets put round a value, such as the ="0042" that keeps its zeros."""
    bare = storable(text).replace("\u200b", "").replace("\ufeff", "").strip()
    bare = bare[1:] if re.fullmatch(r'="[^"]*"|\'[\d=+@-][^\']*', bare) else bare
    return bare[1:-1] if bare[:1] + bare[-1:] in ("<>", '""') and bare[0] not in bare[1:-1] else bare


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _fewest_entries(text: str, delimiter: str) -> int:
    """A quick count, without blanks, comments, and early rows that may be a title or the header."""
    rows = (row for cells in _reader(text, delimiter) if (row := "".join(cells).strip(DELIMITERS + " ")))
    return sum(row[0] != "#" and (place >= HEADER_WITHIN or "/" in row) for place, row in enumerate(rows))


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = _reader(text, delimiter)
    return [(reader.line_num, found) for cells in reader if any(found := list(map(bare_cell, cells)))]


def _table(text: str, spreadsheet: bool) -> list[Row]:
    """URLs hold commas and semicolons of their own, so a delimiter counts only if a header or every row shows it."""
    tables = [_rows(text, delimiter) for delimiter in DELIMITERS]
    for rows in tables:
        if any(
            len(cells) > 1 and columns_in(cells) and not cells[0].startswith("# ") and not any(map(is_url, cells))
            for _, cells in rows[:HEADER_WITHIN]
        ):
            return rows
    with_urls = [line for line in text.splitlines() if "://" in line and not line.startswith("#")]
    for rows in tables if spreadsheet or all(map(CELL_BORDER.search, with_urls)) else []:
        widths = {len(cells) for _, cells in rows if any(map(is_url, cells)) and not cells[0].startswith("#")}
        if widths and min(widths) > 1:
            return rows
    return [
        (line, [bare_cell(cell.rstrip(",; ")) for cell in cells])
        for line, cells in tables[0]
        if "".join(cells).strip(",;")
    ]
