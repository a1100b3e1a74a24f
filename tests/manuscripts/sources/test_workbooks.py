"""Lists with local books and descriptive columns, however they are saved."""

import csv
from datetime import date

import pytest
from openpyxl import Workbook

from tests.support.leaves import leaf, publish

HEADER = ["Folder", "Record ID", "Title", "Collection", "Credit", "Rights", "Date", "Catalogue URL", "Scanned by"]
ROW = [
    "scans\\MS 1",
    "0042/a",
    "Très riches heures",
    "Hours",
    "Musée",
    "CC BY 4.0",
    "c. 1410",
    "https://example.org/42",
    "x",
]


def save_workbook(path, rows, change=lambda sheet: None):
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    change(workbook.active)
    workbook.save(path)
    return path


def save_csv(encoding, delimiter):
    def save(path, rows):
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)

    return save


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("list.xlsx", save_workbook),
        ("titled.xlsx", lambda path, rows: save_workbook(path, [["Our manuscripts"], [], *rows])),
        ("list.csv", save_csv("utf-8-sig", ",")),
        ("western.csv", save_csv("cp1252", ";")),
        ("unicode.txt", save_csv("utf-16", "\t")),
    ],
)
def test_a_list_names_local_books_and_describes_them(cli, site, tmp_path, name, save):
    (tmp_path / "scans/MS 1").mkdir(parents=True)
    leaf(1).save(tmp_path / "scans/MS 1/1.png")
    save(tmp_path / name, [HEADER, ROW])
    assert "ignored the column 'Scanned by'" in cli("ingest", tmp_path / name).stderr
    [book] = site.get("/api/books").json["books"]
    assert [book[field] for field in ("record_id", "label", "credit", "date", "record_url")] == [
        ROW[column] for column in (1, 2, 4, 6, 7)
    ]
    assert "creativecommons.org/licenses/by/4.0" in book["rights"]
    assert [one["label"] for one in site.get("/api/collections").json["collections"]] == ["Hours"]


def test_numbers_and_links_are_read_as_they_are_shown(cli, server, tmp_path):
    def dress(sheet):
        sheet["A2"].hyperlink, sheet["B2"].number_format = publish(server, [1]), "00000"

    cli("ingest", save_workbook(tmp_path / "list.xlsx", [["url", "record_id", "date"], ["open", 42, 1450.0]], dress))
    assert (cli.book()["record_id"], cli.book()["date"]) == ("00042", "1450")


@pytest.mark.parametrize(
    ("cell", "words"),
    [(991004567890123456, "rounded"), (date(2001, 3, 4), "made a date of"), ("#N/A", "spreadsheet's error")],
)
def test_an_id_that_the_spreadsheet_has_spoilt_is_reported(cli, server, tmp_path, cell, words):
    rows = [["url", "record_id"], [publish(server, [1], "/a"), cell], [publish(server, [2], "/b"), "good"]]
    said = cli("ingest", save_workbook(tmp_path / "list.xlsx", rows), exits=1).stderr
    assert "line 2" in said
    assert words in said
    assert cli.book()["record_id"] == "good"


@pytest.mark.parametrize(("name", "words"), [("list.xlsx", "damaged"), ("list.xls", "save it as .xlsx")])
def test_a_workbook_that_cannot_be_read_says_what_to_do(cli, tmp_path, name, words):
    (tmp_path / name).write_bytes(b"PK\x03\x04 and no more")
    assert words in cli("ingest", tmp_path / name, exits=1).stderr


def test_a_list_on_the_site_names_no_local_book(cli, trusting, tmp_path):
    leaf(1).save(tmp_path / "1.png")
    assert "Line 2" in trusting.open("/staff/").press("Add", urls=f"folder,title\n{tmp_path},Mine").text
    assert cli.idle()
    assert cli.books() == []
