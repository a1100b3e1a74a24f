"""The rows of a workbook's sheets, as they are shown."""

import io
import re
import warnings
import zipfile
from datetime import date, datetime
from typing import Any

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.sources.lists.headings import Row
from manuscripts.sources.lists.text_tables import bare_cell

EXACT_DIGITS = 15  # A spreadsheet rounds a longer number.
MOST_MERGED = 100_000

Links = dict[tuple[int, int], str]  # those behind cells, by line and column


class DateCell(str):
    """One that the spreadsheet took for a date."""


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date):
        return DateCell(value.date() if isinstance(value, datetime) and not value.hour + value.minute else value)
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        padding = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return f"{int(value):0{padding}}" if abs(value) < 10**EXACT_DIGITS else f"{value:E}"
    return "" if value is None else bare_cell(str(value))


def _rows(sheet: Any) -> tuple[list[Row], Links]:
    # Not `iter_rows`, which would make every empty cell up to one that is merely coloured.
    filled = {place: cell for place, cell in sheet._cells.items() if cell.value is not None}
    texts = {place: _text(cell) for place, cell in filled.items()}
    for merged in sheet.merged_cells.ranges:  # A value that is merged down holds for each of its rows.
        for line in range(merged.min_row, min(merged.max_row, merged.min_row + MOST_MERGED) + 1):
            texts[line, merged.min_col] = texts.get((merged.min_row, merged.min_col), "")
    rows: dict[int, list[str]] = {}
    for (line, column), text in sorted(texts.items()):
        if text:
            cells = rows.setdefault(line, [])
            cells += [*[""] * (column - 1 - len(cells)), text]
    links = {(line, column - 1): cell.hyperlink.target for (line, column), cell in filled.items() if cell.hyperlink}
    return list(rows.items()), {place: target for place, target in links.items() if target}


def workbook_sheets(content: bytes) -> dict[str, tuple[list[Row], Links]]:
    """By name, those that are visible."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > limits.WORKBOOK_BYTES:
            message = f"the workbook unpacks to more than {limits.WORKBOOK_BYTES:,} bytes; save the list as CSV"
            raise ReadError(Cause.TOO_LARGE, message)
        with warnings.catch_warnings(action="ignore"):  # of features that it would lose if it saved the file
            workbook = load_workbook(io.BytesIO(content), data_only=True)
        return {sheet.title: _rows(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"}
    except ReadError:
        raise
    except Exception as error:  # Those of zipfile, of the XML parser and of openpyxl.
        raise ReadError(
            Cause.UNREADABLE, "the workbook is damaged or has a password; save it again as .xlsx"
        ) from error
