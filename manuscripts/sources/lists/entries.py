"""From a list's rows to its entries: finding the header, and what each cell says."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from manuscripts.domain.errors import Cause, FrontispieceError, ReadError
from manuscripts.domain.provenance.facts import FIELDS, TIES, Facts, checked_fact
from manuscripts.domain.provenance.references import is_url
from manuscripts.sources.lists.headings import HEADER_WITHIN, SOURCE, Row, columns_in
from manuscripts.sources.lists.workbooks import DateCell, Links

ADDRESS_LIKE = re.compile(r"^\S+/\S+$|^www\.|://")
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
FORMULA_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)|#{4,}")
SEVERAL_COLUMNS = 'several columns hold URLs; head the one to ingest "url"'

IsSource = Callable[[str], bool]


@dataclass(frozen=True)
class ListEntry:
    line: int
    source: str  # not always a valid one: the caller reports those by line
    facts: Facts = field(default_factory=dict)
    fault: str | None = None


@dataclass(frozen=True)
class SourceList:
    entries: list[ListEntry]
    notes: list[str] = field(default_factory=list)  # of what was not used


class NoSources(ReadError):
    def __init__(self) -> None:
        message = "this is not a manifest, and it lists no URL that starts with http:// or https://, folder or PDF"
        super().__init__(Cause.NOT_IIIF, message)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and len(cells[0]) > 1


def _fact(name: str, cell: str) -> str:
    called = FIELDS.get(name, name)
    if FORMULA_ERROR.fullmatch(cell):
        raise FrontispieceError(f"the {called} is {cell}, which is a spreadsheet's error")
    if name in TIES and (ROUNDED.fullmatch(cell) or isinstance(cell, DateCell)):
        done = "made a date of" if isinstance(cell, DateCell) else "rounded"
        raise FrontispieceError(
            f"a spreadsheet has {done} the {called}, now {cell}; format that column as text and fill it again"
        )
    return checked_fact(name, cell)


def _entry(line: int, cells: Mapping[str, str]) -> ListEntry:
    source = " ".join(cells.get(SOURCE, "").splitlines())
    try:
        return ListEntry(
            line, source, {name: _fact(name, cell) for name, cell in cells.items() if cell and name != SOURCE}
        )
    except FrontispieceError as error:
        return ListEntry(line, source, fault=str(error))


def _without_header(rows: list[Row], is_source: IsSource, pasted: bool) -> SourceList:
    """Words at the top of a file are a title."""
    rows = [row for row in rows if not _is_comment(row[1])]
    first = next((place for place, (_, cells) in enumerate(rows) if any(map(is_source, cells))), None)
    if first is None and not pasted:
        raise NoSources
    if first is not None and all(sum(map(is_url, cells)) > 1 for _, cells in rows[first:]):
        raise ReadError(Cause.UNREADABLE, SEVERAL_COLUMNS)

    def source_in(cells: list[str]) -> str:
        """Several, or none, make a bad line."""
        return " ".join(list(filter(is_url, cells)) or list(filter(is_source, cells)) or filter(None, cells))

    above = [row for row in rows[: first or 0] if pasted or any(ADDRESS_LIKE.search(cell) for cell in row[1])]
    has_more = any(sum(map(bool, cells)) > 1 for _, cells in rows[first:])
    entries = [_entry(line, {SOURCE: source_in(cells)}) for line, cells in above + rows[first:]]
    return SourceList(entries, ["it has no header, so only its sources were read"] * has_more)


def _header_of(rows: list[Row], is_source: IsSource) -> int | None:
    """Its place. Whatever stands above it is a title."""
    best, most = None, 0
    for place, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
        named = columns_in(cells)
        is_header = (SOURCE in named or sum(map(bool, cells)) > 1) and not any(map(is_url, cells))
        if is_header and len(named) > most and not cells[0].startswith("# "):
            best, most = place, len(named)
        elif any(map(is_source, cells)) and not _is_comment(cells):
            break
    return best


class _Table:
    def __init__(self, header: list[str], body: list[Row], is_source: IsSource, links: Links | None) -> None:
        self.header, self.is_source, self.links = header, is_source, links
        self.body = [row for row in body if row[1] != header]
        self.filled = {column for _, cells in self.body for column, text in enumerate(cells) if text}
        named = columns_in(header)
        self.columns = {name: numbers[0] for name, numbers in named.items() if name != SOURCE}
        self.source_columns = self._source_columns(named.get(SOURCE, []))

    def cell(self, row: Row, column: int, name: str = SOURCE) -> str:
        text = row[1][column] if column < len(row[1]) else ""
        may_link = self.links and name in (SOURCE, "record_url") and not self.is_source(text)
        return (self.links or {}).get((row[0], column), text) if may_link else text

    def _source_columns(self, headed: list[int]) -> list[int]:
        """Several where a list has URLs in one and folders in another. A row's first that is filled counts."""

        def holds_sources(column: int) -> bool:
            return any(self.is_source(self.cell(row, column)) for row in self.body)

        if found := list(filter(holds_sources, headed)):
            return found
        found = list(filter(holds_sources, sorted(self.filled - set(self.columns.values()))))
        if found[1:]:
            raise ReadError(Cause.UNREADABLE, SEVERAL_COLUMNS)
        if not (found or (headed and self.body)):
            raise NoSources
        return found or headed[:1]

    def read(self) -> SourceList:
        entries, used = [], set(self.columns.values())
        for row in self.body:
            column = next((one for one in self.source_columns if self.cell(row, one)), self.source_columns[0])
            if _is_comment(row[1]) and (column == 0 or not self.is_source(self.cell(row, column))):
                continue
            if self.columns and self.links is None and any(row[1][len(self.header) :]):
                message = f"line {row[0]} has more cells than the header; quote values with commas"
                raise ReadError(Cause.UNREADABLE, message)
            used.add(column)
            cells = {name: self.cell(row, one, name) for name, one in (self.columns | {SOURCE: column}).items()}
            entries.append(_entry(row[0], cells))
        names = dict(enumerate(self.header))
        ignored = [
            repr(names[one][:40]) if names.get(one) else f"number {one + 1}" for one in sorted(self.filled - used)
        ]
        note = f"ignored the column{'s' if ignored[1:] else ''} {', '.join(ignored[:30])}"
        return SourceList(entries, [note] if ignored else [])


def entries_of(
    rows: list[Row], is_source: IsSource = is_url, pasted: bool = False, links: Links | None = None
) -> SourceList:
    """`links` are given for a workbook alone."""
    if (place := _header_of(rows, is_source)) is None:
        return _without_header(rows, is_source, pasted)
    return _Table(rows[place][1], rows[place + 1 :], is_source, links).read()
