import csv
import io
from pathlib import Path

import pytest

from manuscripts.domain.errors import ReadError
from manuscripts.sources.lists.reading import list_in_file, pasted_list

A, B = "https://example.org/a,1;x/manifest", "https://example.org/b"


def read(text, spreadsheet=True):
    entries = list_in_file(Path("/none/list.csv" if spreadsheet else "/none/list.txt"), text.encode()).entries
    return [(entry.source, entry.facts.get("record_id"), entry.facts.get("shelfmark")) for entry in entries]


@pytest.mark.parametrize("spreadsheet", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff{A}\r\n\r\n  {B}  \r\n",
        f"{A}\r{B}\r",
        f"# for Monday\n{A}\n# https://example.org/no\n{B}\n",
        f'URL\n"{A}"\n{B}\n',
    ],
)
def test_plain_lists(text, spreadsheet):
    assert read(text, spreadsheet) == [(A, None, None), (B, None, None)]


@pytest.mark.parametrize(
    "text",
    [
        f'url,record_id,shelfmark\n"{A}",007,"Français 1, vol. 2"\n{B},,\n',
        f'\ufeffShelfmark;Record ID;Manifest URL\r\nFrançais 1, vol. 2;007;"{A}"\r\n;;\r\n;;{B}\r\n',
        f"Books to add\n\nrecord_id\tshelfmark\tnote\twhere\n007\tFrançais 1, vol. 2\tfine\t{A}\n\t\t\t{B}\n",
        f'sep=;\nrecord_id;shelfmark;link;manifest\n007;Français 1, vol. 2;https://example.org/r;"{A}"\n;;;{B}\n',
    ],
)
def test_spreadsheets(text):
    assert read(text) == [(A, "007", "Français 1, vol. 2"), (B, None, None)]


def test_a_table_without_a_header():
    assert read(f"{B};first\n{B}2;second\n") == [(B, None, None), (f"{B}2", None, None)]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"one,two\n{B},{B}".encode(), "several columns"),
        (f"url,shelfmark\n{B},MS 1, vol. 2".encode(), "line 2 has more cells"),
        (f'url,shelfmark\n{B},"MS 1\n{B}2,MS 2\n'.encode(), "quot"),
        (b"nothing here", "lists no URL"),
    ],
)
def test_an_ambiguous_list_says_what_to_mend(content, words):
    with pytest.raises(ReadError, match=words):
        list_in_file(Path("/none/list.csv"), content)


def test_catalogue_ties_name_the_book_everywhere(server, cli, tmp_path):
    url, listing = server.book("text"), tmp_path / "books.csv"
    listing.write_text(f"url;record_id;shelfmark\n{url};0042;Français 159\nwww.example.org;1;x\n", "utf-8")
    assert "line 3" in cli("ingest", listing, exits=1).stderr
    cli("ingest", url)  # says nothing of the ties, so they stay
    book = cli.book()
    assert cli.json("show", "0042") == cli.json("show", "Français 159")
    assert cli.json("show", "0042") | {"changed_at": None} == book
    assert [row["id"] for row in cli.json("list", "--search", "francais 159")] == [book["id"]]
    assert cli.json("list", "--search", "0043") == []
    [row] = csv.DictReader(io.StringIO(cli("export", "--format", "csv").stdout))
    assert (row["record_id"], row["shelfmark"]) == (book["record_id"], book["shelfmark"]) == ("0042", "Français 159")


def test_a_record_of_several_volumes_is_no_name_for_one(server, cli, tmp_path):
    listing = tmp_path / "books.csv"
    listing.write_text(f"url,record_id\n{server.book('text', '/1')},7\n{server.book('text', '/2')},7\n")
    cli("ingest", listing)
    assert "names 2 books" in cli("hide", "7", exits=1).stderr


@pytest.mark.parametrize(
    "text", [f"{B},\n", f"\u3000{B}\u00a0", f"<{B}>", f"MS 1\t{B}\t12", f"{B},MS 1", f"MS 1;{B}", f'"{B}",']
)
def test_a_pasted_row_gives_its_url(text):
    assert [entry.source for entry in pasted_list(text).entries] == [B]


def test_a_mistyped_first_line_is_no_title():
    assert read(f"Books\nhtp:/example.org/a\n{B}") == [("htp:/example.org/a", None, None), (B, None, None)]


@pytest.mark.parametrize("header, row", [("", "{}\n\n# a note\n"), ("Our list\nurl;title\n", '{};"two\nlines"\n;\n')])
def test_too_long_a_list_is_refused_before_its_cells_are_read(monkeypatch, header, row):
    def listed(count):
        return header + "".join(row.format(f"https://example.org/{number}") for number in range(count))

    monkeypatch.setattr("manuscripts.domain.limits.DOCUMENTS_PER_RUN", 30)
    assert len(pasted_list(listed(30)).entries) == 30
    monkeypatch.delattr("manuscripts.sources.lists.text_tables.bare_cell")
    with pytest.raises(ReadError, match="has 31 rows; the limit is 30"):
        pasted_list(listed(31))
